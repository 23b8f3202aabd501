#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>
#include <stdexcept>

#include "copy3d/call.hpp"

// Which bytes an accepted call moves, worked out on the CPU. An array is modelled as tightly packed memory.
namespace copy3d {

// How CUDA steps through one side.
struct Walk {
  Bytes start, row_step, slice_step;

  constexpr Bytes row(std::uint64_t y, std::uint64_t z) const {
    return start + row_step * y + slice_step * z;
  }
};

constexpr Walk walk_of(const Call& call, End end) {
  const Side& side = call.side(end);
  const Bytes x = call.x_unit() * side.position.x;
  // CUDA replaces a pitch or a ysize of 0 by the least that holds the copy.
  Bytes pitch = side.pitch == Bytes{} ? x + call.row() : side.pitch;
  std::uint64_t rows = side.ysize == 0 ? detail::plus(side.position.y, call.extent.y) : side.ysize;
  if (side.memory.is_array()) {
    pitch = side.memory.row();
    rows = side.memory.size.height;
  }
  return {x + pitch * side.position.y + pitch * rows * side.position.z, pitch, pitch * rows};
}

// From the side's pointer to just past the last byte that the call touches.
constexpr Bytes reach_of(const Call& call, End end) {
  if (call.empty()) return Bytes{};
  return walk_of(call, end).row(call.extent.y - 1, call.extent.z - 1) + call.row();
}

constexpr bool overruns(const Call& call, End end) {
  const auto& capacity = call.side(end).memory.capacity;
  return capacity && reach_of(call, end) > *capacity;
}

// Does to `dst` what CUDA does for a call that it accepts. Throws std::out_of_range if a span is too short.
inline void apply(const Call& call, std::span<const std::byte> src, std::span<std::byte> dst) {
  if (call.empty()) return;
  if (reach_of(call, End::src).value() > src.size() || reach_of(call, End::dst).value() > dst.size()) {
    throw std::out_of_range("The copy reaches past the memory that was given to the model.");
  }
  const Walk from = walk_of(call, End::src), to = walk_of(call, End::dst);
  for (std::uint64_t z = 0; z < call.extent.z; ++z) {
    for (std::uint64_t y = 0; y < call.extent.y; ++y) {
      std::memcpy(&dst[to.row(y, z).value()], &src[from.row(y, z).value()], call.row().value());
    }
  }
}

namespace detail {

constexpr bool same_walk(const Call& a, const Call& b, End end) {
  const Walk first = walk_of(a, end), second = walk_of(b, end);
  return first.start == second.start && (a.extent.y == 1 || first.row_step == second.row_step) &&
         (a.extent.z == 1 || first.slice_step == second.slice_step);
}

// How many bytes of the aim one row of the call puts in place; nothing if it damages any element. A row of
// the call may cover several real rows, and what lands in padding does no harm.
constexpr std::optional<std::uint64_t> bytes_placed(const Call& call, const Aim& aim, std::uint64_t from,
                                                    std::uint64_t to) {
  const Memory& dst = call.dst.memory;
  const std::uint64_t pitch = dst.pitch.value(), row = dst.row().value();
  const std::uint64_t left = to_bytes(aim.to.x, dst.element_size).value();
  const std::uint64_t right = left + to_bytes(aim.size.width, dst.element_size).value();
  std::uint64_t placed = 0;
  for (std::uint64_t done = 0; done < call.row().value();) {
    const std::uint64_t x = (to + done) % pitch, line = (to + done) / pitch;
    const std::uint64_t length = std::min(pitch - x, call.row().value() - done);
    if (x < row) {
      const std::uint64_t end = std::min(x + length, row);
      // Rows before the box wrap round to large numbers, and so fall outside it too.
      const std::uint64_t y = line % dst.size.height - aim.to.y, z = line / dst.size.height - aim.to.z;
      if (x < left || end > right || y >= aim.size.height || z >= aim.size.depth) return std::nullopt;
      const Bytes meant = call.src.memory.offset_of({aim.from.x, aim.from.y + y, aim.from.z + z});
      if (from + done != meant.value() + (x - left)) return std::nullopt;
      placed += end - x;
    }
    done += length;
  }
  return placed;
}

}  // namespace detail

// Whether an accepted call moves every element of the aim to its place, changes no other element and stays
// inside both memories. Their element sizes, sizes and pitches must be known.
constexpr bool achieves(const Call& call, const Aim& aim) {
  const Memory &src = call.src.memory, &dst = call.dst.memory;
  if (call.empty()) return aim.size.count() == 0;
  if (src.element_size != dst.element_size || overruns(call, End::src) || overruns(call, End::dst))
    return false;
  if (!fits(aim.from, aim.size, src.size) || !fits(aim.to, aim.size, dst.size)) return false;

  const Call right = right_call(src, dst, aim);
  if (call.row() == right.row() && call.extent.y == right.extent.y && call.extent.z == right.extent.z) {
    if (detail::same_walk(call, right, End::src) && detail::same_walk(call, right, End::dst)) return true;
  }
  // Other numbers can come to the same thing, such as whole padded rows, or a tight volume as one long row.
  const Walk from = walk_of(call, End::src), to = walk_of(call, End::dst);
  std::uint64_t placed = 0;
  for (std::uint64_t z = 0; z < call.extent.z; ++z) {
    for (std::uint64_t y = 0; y < call.extent.y; ++y) {
      const auto bytes = detail::bytes_placed(call, aim, from.row(y, z).value(), to.row(y, z).value());
      if (!bytes) return false;
      placed += *bytes;
    }
  }
  return Bytes{placed} == dst.element_size * aim.size.count();
}

}  // namespace copy3d
