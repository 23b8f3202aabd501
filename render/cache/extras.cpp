#include "render/cache/extras.hpp"

#include <algorithm>
#include <bit>
#include <mutex>

#include "render/kernel/fields.hpp"

namespace pitchlight {
namespace {

// Null unless an extra could be made of it.
const Field* plain_field(const Lease& lease, const Layer& layer) {
  const LeasedField* leased = lease.find(field_of(layer));
  const Contents* contents = leased != nullptr ? leased->entry->contents() : nullptr;
  const bool plain =
      contents != nullptr && !contents->has_gaps && layer.look == Look::values && layer.transfer.interpolate;
  return plain ? lease.field(*leased) : nullptr;
}

// Empty unless all that the scene shows are a few channels of one kind. Four floats would be no quicker.
std::vector<const Field*> channels_to_pack(const Lease& lease, const Scene& scene) {
  const bool of_extremes = scene.mode == RenderMode::mip || scene.mode == RenderMode::minip;
  if (!of_extremes && (scene.mode != RenderMode::dvr || uses_light(scene))) return {};
  std::vector<const Field*> fields;
  for (const Layer& layer : scene.layers) {
    if (!layer.visible) continue;
    const Field* field = fields.emplace_back(plain_field(lease, layer));
    if (field == nullptr || field->format().texel == VoxelType::float32 ||
        field->format().texel != fields.front()->format().texel ||
        !has_grid_of(lease.find(field_of(layer))->info, lease.info()))
      return {};
  }
  if (fields.size() < 2 || fields.size() > kernel::few_fields) return {};
  return fields;
}

}  // namespace

FieldSerials WantedExtra::serials() const {
  FieldSerials serials(fields.size());
  std::ranges::transform(fields, serials.begin(), &Field::serial);
  return serials;
}

std::vector<WantedExtra> extras_for(const Lease& lease, const Scene& scene, const MemoryLimits& limits) {
  std::vector<WantedExtra> wanted;
  const auto want = [&](const std::vector<const Field*>& fields, std::uint64_t voxel_bytes,
                        std::uint64_t most_bytes) {
    const Size3 size = fields.front()->source().info().size;
    const std::uint64_t bytes = array_bytes(size, voxel_bytes, limits);
    if (bytes <= most_bytes && Region{{}, size}.fits_in(limits.largest.front()))
      wanted.push_back({fields, bytes});
  };
  if (const std::vector<const Field*> channels = channels_to_pack(lease, scene); !channels.empty()) {
    want(channels, std::bit_ceil(channels.size()) * bytes_of(channels.front()->format().texel), UINT64_MAX);
    return wanted;  // Six fetches then give all of their gradients.
  }
  // Those of 1024 cubed miss the caches, and gain nothing.
  constexpr std::uint64_t most_gradient_bytes = std::uint64_t{2} << 30;
  for (const Layer& layer : scene.layers) {
    const Field* field = plain_field(lease, layer);
    if (field != nullptr && layer.visible && composites(scene.mode) &&
        (layer.transfer.lighting.shade || !layer.transfer.gradient_opacities.empty()))
      want({field}, Extra::gradient_bytes, most_gradient_bytes);
  }
  return wanted;
}

ExtraView Extras::view_of(const FieldSerials& fields) const {
  const auto found = items_.find(fields);
  return found != items_.end() && found->second.extra ? found->second.extra->view() : ExtraView();
}

bool Extras::has_tried(const FieldSerials& fields) const {
  const auto held = hold();
  return items_.contains(fields);
}

std::uint64_t Extras::bytes() const {
  const auto held = hold();
  std::uint64_t sum = 0;
  for (const auto& [field, item] : items_) sum += item.bytes;
  return sum;
}

void Extras::add(const WantedExtra& wanted, std::unique_ptr<Extra> extra) {
  const std::scoped_lock alone(mutex_);
  const std::uint64_t taken = extra ? wanted.bytes : 0;
  items_[wanted.serials()] = {std::move(extra), taken};
}

void Extras::drop_if(const std::function<bool(std::uint64_t field)>& is_unwanted) {
  const auto goes = [&](const auto& item) { return std::ranges::any_of(item.first, is_unwanted); };
  if (const auto held = hold(); std::ranges::none_of(items_, goes)) return;
  const std::scoped_lock alone(mutex_);
  std::erase_if(items_, goes);
}

}  // namespace pitchlight
