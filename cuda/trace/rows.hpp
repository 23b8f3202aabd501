#pragma once

#include "copy3d/model.hpp"
#include "cuda/trace/event.hpp"

// The bytes that a copy touches. Inline, because the injected library links nothing of ours.
namespace pitchlight::trace {

struct Rows {
  copy3d::Triple size;  // Bytes in a row, rows in a slice, and slices.
  std::uint64_t start = 0, row_step = 0, slice_step = 0;

  static Rows packed(copy3d::Triple size) { return {size, 0, size.x, copy3d::detail::times(size.x, size.y)}; }

  std::uint64_t at(std::uint64_t y, std::uint64_t z) const {
    using copy3d::Bytes;
    return copy3d::Walk{Bytes{start}, Bytes{row_step}, Bytes{slice_step}}.row(y, z).value();
  }
  std::uint64_t bytes() const { return copy3d::detail::times(copy3d::detail::times(size.x, size.y), size.z); }
  std::uint64_t end() const {
    return bytes() == 0 ? start : copy3d::detail::plus(at(size.y - 1, size.z - 1), size.x);
  }

  // Calls `visit(from, to, index)` with the part of each row that lies in [low, high), until it returns true.
  // `index` counts the bytes of the rows that come before `from`.
  template <class Visit>
  bool any_within(std::uint64_t low, std::uint64_t high, Visit visit) const {
    const auto first_to_reach = [low](std::uint64_t first_end, std::uint64_t step) {
      return first_end > low || step == 0 ? 0 : (low - first_end) / step + 1;
    };
    if (bytes() == 0) return false;
    for (std::uint64_t z = first_to_reach(at(size.y - 1, 0) + size.x, slice_step);
         z < size.z && at(0, z) < high; ++z) {
      for (std::uint64_t y = first_to_reach(at(0, z) + size.x, row_step); y < size.y && at(y, z) < high;
           ++y) {
        const std::uint64_t from = std::max(low, at(y, z)), to = std::min(high, at(y, z) + size.x);
        if (from < to && visit(from, to, (z * size.y + y) * size.x + from - at(y, z))) return true;
      }
    }
    return false;
  }

  bool overlaps(const Rows& other) const {
    return any_within(other.start, other.end(), [&](std::uint64_t from, std::uint64_t to, std::uint64_t) {
      return other.any_within(from, to, [](auto...) { return true; });
    });
  }

  bool operator==(const Rows&) const = default;
};

// Counted from `origin`, which is where the side's pointer lies.
inline Rows rows_of(const copy3d::Call& call, copy3d::End end, std::uint64_t origin = 0) {
  const copy3d::Walk walk = walk_of(call, end);
  return {{call.row().value(), call.extent.y, call.extent.z},
          copy3d::detail::plus(origin, walk.start.value()),
          walk.row_step.value(),
          walk.slice_step.value()};
}

inline const Place& place_of(const Event& event, copy3d::End end) {
  return end == copy3d::End::src ? event.src : event.dst;
}

// The copy or fill as the rules see it, given what lies on each side.
inline copy3d::Call call_of(const Event& event, const copy3d::Memory& src, const copy3d::Memory& dst) {
  copy3d::Call call{{src}, {dst}, event.extent, event.kind, event.units};
  for (const copy3d::End end : copy3d::both_ends) {
    const Place& at = place_of(event, end);
    copy3d::Side& side = call.side(end);
    side.pitch = copy3d::Bytes{at.pitch};
    side.ysize = at.ysize;
    side.xsize = at.xsize;
    side.position = at.position;
    if ((at.array != 0) == (at.pointer != 0))
      side.named = at.array != 0 ? copy3d::Named::both : copy3d::Named::neither;
    if (event.family != Family::batch || event.shape == Shape::flat || at.array != 0) continue;
    side.pitch = call.x_unit() * (at.pitch != 0 ? at.pitch : event.extent.x);
    if (at.ysize == 0) side.ysize = event.extent.y;
  }
  return call;
}

// CUDA gives an array of fewer axes a height or a depth of 0.
inline copy3d::Memory array_memory(copy3d::Format format, copy3d::Triple extent) {
  return copy3d::memory_of(copy3d::Space::array, format.size(),
                           {copy3d::Elements{extent.x}, std::max<std::uint64_t>(extent.y, 1),
                            std::max<std::uint64_t>(extent.z, 1)});
}

// All of an array or a pitched allocation, without its padding.
inline Rows rows_of(const copy3d::Memory& memory) {
  return {{memory.row().value(), memory.size.height, memory.size.depth},
          0,
          memory.pitch.value(),
          (memory.pitch * memory.size.height).value()};
}

// Of an allocate event. Its "elements" are bytes, and it has a pitch only if CUDA chose one.
inline copy3d::Memory linear_memory(const Event& event) {
  if (event.pitch == 0) return {.space = event.space, .capacity = copy3d::Bytes{event.size}};
  return copy3d::memory_of(event.space, copy3d::Bytes{1},
                           {copy3d::Elements{event.extent.x}, event.extent.y, event.extent.z},
                           copy3d::Bytes{event.pitch});
}

// The entry of a map by start address whose `memory` holds `pointer`, or null.
template <class Map>
auto entry_holding(Map& allocations, std::uint64_t pointer) -> decltype(&allocations.begin()->second) {
  const auto after = allocations.upper_bound(pointer);
  if (after == allocations.begin()) return nullptr;
  auto& [start, allocation] = *std::prev(after);
  return pointer - start < allocation.memory.capacity->value() ? &allocation : nullptr;
}

}  // namespace pitchlight::trace
