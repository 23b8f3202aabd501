#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "copy3d/units.hpp"

// A 3D copy as plain data, right or wrong: what the call says, what really exists, and what was meant.
namespace copy3d {

enum class Space { pageable, pinned, device, array };

// Numbered as cudaMemcpyKind is.
enum class Kind { host_to_host, host_to_device, device_to_host, device_to_device, inferred };

constexpr std::string_view name_of(Kind kind) {
  constexpr std::array names{"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost",
                             "cudaMemcpyDeviceToDevice", "cudaMemcpyDefault"};
  return static_cast<std::size_t>(kind) < names.size() ? names[static_cast<std::size_t>(kind)]
                                                       : "no cudaMemcpyKind";
}

// Bare numbers from a cudaExtent or a cudaPos. The unit of x depends on the rest of the call.
struct Triple {
  std::uint64_t x = 0, y = 0, z = 0;

  bool operator==(const Triple&) const = default;
};

// What really lies behind a pointer or an array. Zero stands for "not known".
struct Memory {
  Space space = Space::pageable;
  Bytes element_size;
  Extent size;                    // Its height is the real number of rows from one slice to the next.
  Bytes pitch;                    // The real distance between rows. For an array, the size of a row.
  std::optional<Bytes> capacity;  // From the pointer to the end of its allocation.

  constexpr bool is_array() const { return space == Space::array; }
  constexpr Bytes row() const { return to_bytes(size.width, element_size); }
  constexpr Bytes offset_of(Position at) const {
    return pitch * size.height * at.z + pitch * at.y + to_bytes(at.x, element_size);
  }
  bool operator==(const Memory&) const = default;
};

// A whole allocation that holds `size` elements. With no pitch given, its rows are tightly packed.
constexpr Memory memory_of(Space space, Bytes element_size, Extent size, Bytes pitch = {}) {
  if (pitch == Bytes{}) pitch = to_bytes(size.width, element_size);
  return {space, element_size, size, pitch, pitch * size.height * size.depth};
}

// Which of a side's two fields, the array and the pointer, are set.
enum class Named { one, both, neither };

struct Side {
  Memory memory;
  Bytes pitch;  // This and ysize are those of the cudaPitchedPtr; an array has none.
  std::uint64_t ysize = 0;
  Triple position;
  Named named = Named::one;
  std::uint64_t xsize = 0;  // CUDA ignores it, but it shows how wide the caller thought a row was.

  bool operator==(const Side&) const = default;
};

// The driver's cuMemcpy3D counts x in bytes whatever takes part.
enum class Api { runtime, driver };

enum class End { src, dst };
inline constexpr std::array both_ends{End::src, End::dst};

struct Call {
  Side src, dst;
  Triple extent;
  Kind kind = Kind::inferred;
  Api api = Api::runtime;

  constexpr const Side& side(End end) const { return end == End::src ? src : dst; }
  constexpr Side& side(End end) { return end == End::src ? src : dst; }
  constexpr bool counts_elements() const {
    return api == Api::runtime && (src.memory.is_array() || dst.memory.is_array());
  }
  // What one step of extent.width, srcPos.x or dstPos.x is worth.
  constexpr Bytes x_unit() const {
    if (!counts_elements()) return Bytes{1};
    return (src.memory.is_array() ? src : dst).memory.element_size;
  }
  constexpr Bytes row() const { return x_unit() * extent.x; }
  constexpr bool empty() const { return extent.x == 0 || extent.y == 0 || extent.z == 0; }
  bool operator==(const Call&) const = default;
};

// The box of elements that was meant to move.
struct Aim {
  Extent size;
  Position from, to;

  bool operator==(const Aim&) const = default;
};

constexpr Kind kind_between(Space from, Space to) {
  const auto on_host = [](Space space) { return space == Space::pageable || space == Space::pinned; };
  if (on_host(from)) return on_host(to) ? Kind::host_to_host : Kind::host_to_device;
  return on_host(to) ? Kind::device_to_host : Kind::device_to_device;
}

// The cudaMemcpy3D that does what was meant. This is the one place where elements become CUDA's units.
constexpr Call right_call(const Memory& src, const Memory& dst, const Aim& aim) {
  const bool counts_elements = src.is_array() || dst.is_array();
  const auto x = [&](Elements count) {
    return counts_elements ? count.value() : to_bytes(count, src.element_size).value();
  };
  const auto side = [&](const Memory& memory, Position at) {
    const Triple position{x(at.x), at.y, at.z};
    return memory.is_array() ? Side{memory, Bytes{}, 0, position}
                             : Side{memory, memory.pitch, memory.size.height, position};
  };
  return {side(src, aim.from), side(dst, aim.to), Triple{x(aim.size.width), aim.size.height, aim.size.depth},
          kind_between(src.space, dst.space)};
}

}  // namespace copy3d
