#include "render/cache/lease.hpp"

#include <algorithm>

#include "render/bricks/brick_field.hpp"

namespace pitchlight {

const LeasedField* Lease::find(FieldName name) const {
  const auto found = std::ranges::find(fields_, name, &LeasedField::name);
  return found == fields_.end() ? nullptr : &*found;
}

const LeasedField* Lease::labels() const {
  return fields_.back().name.labels ? &fields_.back() : nullptr;
}

std::span<const LabelId> Lease::label_ids() const {
  return labels() != nullptr ? std::span(*labels()->ids) : std::span<const LabelId>();
}

bool Lease::complete() const {
  return std::ranges::all_of(fields_,
                             [](const LeasedField& leased) { return leased.entry->contents() != nullptr; });
}

void Lease::release() {
  pins_.reset();
}

void Lease::refresh_ids(bool all) {
  if (fields_.empty() || labels() == nullptr) return;
  LeasedField& leased = fields_.back();
  const std::size_t listed = leased.ids ? leased.ids->size() : 0;
  if (leased.ids && leased.entry->numbers->count() <= listed + (all ? 0 : listed / 8)) return;
  std::vector<LabelId> ids = leased.entry->numbers->ids_from(0);
  std::ranges::sort(ids);
  leased.ids = std::make_shared<std::vector<LabelId>>(std::move(ids));
}

void Lease::survey(const Progress& progress) {
  const std::vector<BrickField*> streamed = brick_fields();
  for (std::size_t i = 0; i < streamed.size() && streamed[i]->shape().surveys; ++i) {
    fields_[i].surveyed = streamed[i]->survey(progress.share(i, streamed.size()));
    refresh_ids(true);
  }
}

std::vector<BrickField*> Lease::brick_fields() const {
  std::vector<BrickField*> streamed;
  if (!plan_.streams() || !pinned() || !complete()) return streamed;
  for (const LeasedField& leased : fields_) streamed.push_back(field(leased)->bricks());
  return streamed;
}

std::uint64_t Lease::arrivals() const {
  std::uint64_t count = 0;
  for (const BrickField* own : brick_fields())
    count += own->loader().read_table(std::mem_fn(&BrickTable::arrivals));
  return count;
}

bool Lease::is_reading() const {
  return std::ranges::any_of(brick_fields(), [](const BrickField* own) {
    return own->loader().read_table(std::mem_fn(&BrickTable::busy));
  });
}

void Lease::await_bricks(double ms, const std::stop_token& stop) const {
  const std::vector<BrickField*> streamed = brick_fields();
  for (const BrickField* own : streamed)
    own->loader().wait(std::chrono::duration<double, std::milli>(ms) / streamed.size(), stop);
}

std::vector<std::uint64_t> Lease::revision() const {
  std::vector<std::uint64_t> parts;
  for (const LeasedField& leased : fields_) {
    if (const Field* own = field(leased))
      parts.insert(parts.end(), {own->serial(), own->landed_slices() + (own->contents() != nullptr ? 1 : 0)});
  }
  return parts;
}

}  // namespace pitchlight
