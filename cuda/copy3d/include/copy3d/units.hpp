#pragma once

#include <compare>
#include <cstdint>
#include <limits>

namespace copy3d {
namespace detail {

inline constexpr std::uint64_t largest = std::numeric_limits<std::uint64_t>::max();

// Arithmetic saturates, so a size that overflows fails every bounds check instead of wrapping past it.
constexpr std::uint64_t plus(std::uint64_t a, std::uint64_t b) {
  return a > largest - b ? largest : a + b;
}
constexpr std::uint64_t times(std::uint64_t a, std::uint64_t b) {
  return b != 0 && a > largest / b ? largest : a * b;
}

}  // namespace detail

// A number with a unit. Nothing converts to it or from it unasked.
template <class Unit>
class Count {
 public:
  constexpr Count() = default;
  constexpr explicit Count(std::uint64_t value) : value_(value) {}

  constexpr std::uint64_t value() const { return value_; }

  friend constexpr Count operator+(Count a, Count b) { return Count(detail::plus(a.value_, b.value_)); }
  friend constexpr Count operator*(Count a, std::uint64_t n) { return Count(detail::times(a.value_, n)); }
  friend constexpr auto operator<=>(Count, Count) = default;

 private:
  std::uint64_t value_ = 0;
};

using Bytes = Count<struct ByteUnit>;
using Elements = Count<struct ElementUnit>;

// The only way from one unit to the other.
constexpr Bytes to_bytes(Elements count, Bytes element_size) {
  return element_size * count.value();
}

// Only x has a choice of unit in CUDA; y always counts rows and z slices.
struct Position {
  Elements x;
  std::uint64_t y = 0, z = 0;

  bool operator==(const Position&) const = default;
};

struct Extent {
  Elements width;
  std::uint64_t height = 0, depth = 0;

  constexpr std::uint64_t count() const { return detail::times(detail::times(width.value(), height), depth); }
  bool operator==(const Extent&) const = default;
};

constexpr bool fits(Position origin, Extent box, Extent whole) {
  return origin.x + box.width <= whole.width && detail::plus(origin.y, box.height) <= whole.height &&
         detail::plus(origin.z, box.depth) <= whole.depth;
}

}  // namespace copy3d
