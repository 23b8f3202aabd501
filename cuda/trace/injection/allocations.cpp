#include "cuda/trace/injection/allocations.hpp"

#include "cuda/trace/injection/decoders.hpp"
#include "cuda/trace/injection/driver.hpp"

namespace pitchlight::trace {

void Allocations::take(const Event& event) {
  const std::lock_guard lock(mutex_);
  if (event.what == What::reset) {
    linear_.clear();
    surfaces_of_arrays_.clear();
  }
  if (event.handle == 0) return;
  if (event.what == What::allocate) linear_[event.handle] = {event.handle, linear_memory(event)};
  if (event.what == What::release)
    linear_.erase(linear_.lower_bound(event.handle),
                  linear_.lower_bound(event.handle + std::max<std::uint64_t>(event.size, 1)));
  if (event.what == What::allocate_array) surfaces_of_arrays_[event.handle].clear();
  if (event.what == What::release_array) surfaces_of_arrays_.erase(event.handle);
  if (event.what != What::surface && event.what != What::release_surface) return;
  for (auto& [array, surfaces] : surfaces_of_arrays_) {
    std::erase(surfaces, event.handle);
    if (array == event.parent) surfaces.push_back(event.handle);
  }
}

std::optional<Allocations::Linear> Allocations::holding(std::uint64_t pointer) const {
  const std::lock_guard lock(mutex_);
  const Linear* found = entry_holding(linear_, pointer);
  return found != nullptr ? std::optional(*found) : std::nullopt;
}

std::uint64_t Allocations::array_of_surface(std::uint64_t surface) const {
  const std::lock_guard lock(mutex_);
  for (const auto& [array, surfaces] : surfaces_of_arrays_) {
    if (std::ranges::count(surfaces, surface) > 0) return array;
  }
  return 0;
}

std::optional<copy3d::Call> Allocations::call_of(const Event& event) const {
  const auto memory_at = [&](const Place& place) {
    if (place.array != 0) return describe_array(place.array);
    // What was not seen allocated may be anywhere, and the rules refuse least of device memory.
    return std::optional(
        holding(place.pointer).value_or(Linear{.memory = {.space = copy3d::Space::device}}).memory);
  };
  const std::optional<copy3d::Memory> src = memory_at(event.src), dst = memory_at(event.dst);
  return src && dst ? std::optional(trace::call_of(event, *src, *dst)) : std::nullopt;
}

std::optional<copy3d::Memory> describe_array(std::uint64_t handle) {
  CUDA_ARRAY3D_DESCRIPTOR array{};
  if (driver().describe_array(&array, as_pointer<CUarray>(handle)) != CUDA_SUCCESS) return std::nullopt;
  const copy3d::Format format = format_of(array.Format, array.NumChannels);
  if (format.bits == 0) return std::nullopt;
  return array_memory(format, {array.Width, array.Height, array.Depth});
}

}  // namespace pitchlight::trace
