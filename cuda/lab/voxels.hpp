#pragma once

#include <cstddef>
#include <vector>

#include "copy3d/texture_rules.hpp"

namespace pitchlight::lab {

using copy3d::Bytes;
using copy3d::Elements;
using copy3d::Extent;
using copy3d::Format;

inline constexpr Format float32{copy3d::Number::floating, 32, 1};
inline constexpr Format uint8{copy3d::Number::unsigned_integer, 8, 1};
inline constexpr Format int16{copy3d::Number::signed_integer, 16, 1};
inline constexpr Format int32{copy3d::Number::signed_integer, 32, 1};

// The stored value that stands for 1, as in a normalised texture read.
double full_scale(Format format);

// Tightly packed elements on the host. No bytes at all stands for "nothing could be read".
struct Voxels {
  Format format;
  Extent size;
  std::vector<std::byte> bytes;

  static Voxels zeros(Format format, Extent size);

  std::uint64_t index(std::uint64_t x, std::uint64_t y, std::uint64_t z) const {
    return (z * size.height + y) * size.width.value() + x;
  }
  double value(std::uint64_t index) const;      // Of the first channel, over full_scale().
  void set(std::uint64_t index, double value);  // Every channel; the inverse of value().
};

// With no tolerance and equal formats, the comparison is of bytes.
std::uint64_t count_different(const Voxels& first, const Voxels& second, double tolerance);

// The distance in voxels between the two centres of mass.
double drift_between(const Voxels& first, const Voxels& second);

}  // namespace pitchlight::lab
