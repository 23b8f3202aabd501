#include "render/cache/lease.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "render/bricks/brick_field.hpp"
#include "render/scene/transfer_edits.hpp"

namespace pitchlight {

ValueRange CacheEntry::range() const {
  const Contents* known = contents();
  return known != nullptr ? ValueRange{known->statistics.min, known->statistics.max} : usual_range(sample);
}

const LeasedField* Lease::find(FieldName name) const {
  const auto found = std::ranges::find(fields_, name, &LeasedField::name);
  return found == fields_.end() ? nullptr : &*found;
}

const LeasedField* Lease::labels() const {
  const auto found = std::ranges::find_if(fields_, [](const LeasedField& own) { return own.name.labels; });
  return found == fields_.end() ? nullptr : &*found;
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
  LeasedField& leased = fields_[labels() - fields_.data()];
  if (leased.ids && leased.entry->numbers->count() <= leased.numbers + (all ? 0 : leased.numbers / 8)) return;
  std::vector<LabelId> ids = leased.entry->numbers->ids_from(0);
  leased.numbers = ids.size();
  if (!leased.info.label_sets.empty()) {
    for (const LabelId set : std::exchange(ids, {}))
      std::ranges::copy(ids_at(leased.info, set), std::back_inserter(ids));
  }
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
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
    std::ranges::copy(std::bit_cast<std::array<std::uint64_t, 16>>(leased.info.index_to_world),
                      std::back_inserter(parts));
  }
  return parts;
}

std::vector<std::string> notes_beyond_scan(const Lease& lease) {
  std::vector<std::string> notes;
  for (std::size_t source = 0; const LeasedField& leased : lease.fields()) {
    if (std::exchange(source, leased.name.source) == leased.name.source) continue;
    const VolumeInfo& own = leased.info;
    for (const std::string& note : own.notes)
      notes.push_back((leased.name.labels ? "Segmentation" : own.name) + ": " + note);
    if (leased.name.labels && own.channels > 1) notes.push_back(label_channels_note(own));
    if (!leased.name.labels && own.in_millimetres != lease.info().in_millimetres) {
      notes.push_back(fmt::format("{} names no unit of length, so its lengths are taken as millimetres.",
                                  own.in_millimetres ? lease.info().name : own.name));
    }
  }
  return notes;
}

}  // namespace pitchlight
