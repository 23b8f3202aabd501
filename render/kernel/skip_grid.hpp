#pragma once

#include <cstddef>

#include "render/kernel/vec.hpp"

namespace pitchlight::kernel {

// Cell i lies between the centres of voxels i * cell_voxels and (i + 1) * cell_voxels, and its range covers
// both.
inline constexpr int cell_voxels = 4;

// Distance along a ray is counted in ticks, and strides are whole ticks.
inline constexpr int ticks_per_voxel = 4;

// Samples taken together, one stride apart.
inline constexpr int batch_samples = 4;

inline constexpr int most_clearance = 32;
inline constexpr int most_stride = 8 * ticks_per_voxel;

// What the transfer function makes of a cell. Rebuilt on each edit, from the ranges alone.
struct alignas(2) Cell {
  std::uint8_t clearance;  // Cells to the nearest one that is not empty, along the axis that needs most.
  std::uint8_t stride;     // The longest stride, in ticks, that is accurate for a batch that starts here.
};

// As the texture returns values. A cell of NaN alone has low > high.
struct ValueRange {
  float low, high;
};

// Ranges are stored as pairs of texels, which keeps them at 3% of the volume for every type.
struct RangesView {
  const void* pairs;
  int texel_bytes;

  PITCHLIGHT_KERNEL ValueRange at(std::size_t cell) const {
    if (texel_bytes == 1) return read<std::uint8_t>(cell, 1.0f / 255);
    if (texel_bytes == 2) return read<std::uint16_t>(cell, 1.0f / 65535);
    return read<float>(cell, 1);
  }

  template <class Texel>
  struct alignas(2 * sizeof(Texel)) Pair {
    Texel low, high;
  };

 private:
  template <class Texel>
  PITCHLIGHT_KERNEL ValueRange read(std::size_t cell, float scale) const {
    const Pair<Texel> pair = static_cast<const Pair<Texel>*>(pairs)[cell];
    return {static_cast<float>(pair.low) * scale, static_cast<float>(pair.high) * scale};
  }
};

struct SkipGridView {
  const Cell* cells;  // Null while a volume is loading: nothing is skipped.
  RangesView ranges;
  Int3 size;

  PITCHLIGHT_KERNEL Int3 cell_of(Vec3 point) const {
    return {cell_along(point.x, size.x), cell_along(point.y, size.y), cell_along(point.z, size.z)};
  }

  PITCHLIGHT_KERNEL std::size_t offset_of(Int3 cell) const {
    const auto row = static_cast<unsigned>(cell.z * size.y + cell.y);
    return static_cast<std::size_t>(row) * static_cast<unsigned>(size.x) + static_cast<unsigned>(cell.x);
  }

 private:
  PITCHLIGHT_KERNEL static int cell_along(float coordinate, int count) {
    constexpr float scale = 1.0f / cell_voxels;
    return clamp(static_cast<int>(coordinate * scale - 0.5f * scale), 0, count - 1);
  }
};

}  // namespace pitchlight::kernel
