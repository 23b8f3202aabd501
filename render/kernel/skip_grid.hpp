#pragma once

#include <cstddef>

#include "render/kernel/vec.hpp"

namespace pitchlight::kernel {

// Cell i lies between the centres of voxels i * cell_voxels and (i + 1) * cell_voxels, and its range covers
// both.
inline constexpr int cell_voxels = 4;
inline constexpr float first_cell_centre = 0.5f + 0.5f * cell_voxels;
// Voxels by which a leap passes a face, to be beyond it despite rounding. A texture tells 1/256 apart.
inline constexpr float overshoot = 0.005f;

// Distance along a ray is counted in ticks, and strides are whole ticks.
inline constexpr int ticks_per_voxel = 4;

// Samples taken together, one stride apart.
inline constexpr int batch_samples = 4;

inline constexpr int most_clearance = 32;
inline constexpr int most_stride = 12 * ticks_per_voxel;

// What the transfer function makes of a cell. Rebuilt on each edit, from the ranges alone.
struct alignas(2) Cell {
  std::uint8_t clearance;  // Cells to the nearest one that is not empty, along the axis that needs most.
  // The longest stride, in ticks, that is accurate for a batch that starts here. With PeakLevels it is
  // instead a level that all values in the cell's block are below, or 0 if none of them shows.
  std::uint8_t stride;
};

inline constexpr int block_cells = 4;  // Along each side. Blocks start at cell 0.

// For a projection of extremes: a scale of one byte over the values, times their sign, that look different.
struct PeakLevels {
  float low = 0, per_value = 0;  // Not in use where `per_value` is 0.

  PITCHLIGHT_KERNEL float of(float value) const { return smaller((value - low) * per_value, 254.5f); }
  bool operator==(const PeakLevels&) const = default;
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

// A grid has fewer than 2^32 cells.
struct SkipGridView {
  const Cell* cells;
  RangesView ranges;
  Int3 size;
  Vec3 last, scale, bias;  // The last cell's index; and from a coordinate to a cell's index over that.
  std::uint32_t rounders;  // What they add to an offset, which wraps round.

  SkipGridView() = default;
  SkipGridView(const Cell* grid_cells, RangesView grid_ranges, Int3 grid_size)
      : cells(grid_cells),
        ranges(grid_ranges),
        size(grid_size),
        last{static_cast<float>(size.x - 1), static_cast<float>(size.y - 1), static_cast<float>(size.z - 1)},
        scale{1 / (cell_voxels * larger(last.x, 1)), 1 / (cell_voxels * larger(last.y, 1)),
              1 / (cell_voxels * larger(last.z, 1))},
        bias(scale * -first_cell_centre),
        rounders(offset_with_rounders({rounder, rounder, rounder})) {}

  // The index, plus `rounder`, of the cell that is nearest to entry + step * tick. What does not depend on
  // the tick is kept apart, so that a loop works it out once.
  PITCHLIGHT_KERNEL Vec3 cell_on(Vec3 entry, Vec3 step, float tick) const {
    const Vec3 first = entry * scale + bias, slope = step * scale;
    return {saturated_sum(slope.x, tick, first.x) * last.x + rounder,
            saturated_sum(slope.y, tick, first.y) * last.y + rounder,
            saturated_sum(slope.z, tick, first.z) * last.z + rounder};
  }

  PITCHLIGHT_KERNEL Cell at(Vec3 cell) const { return cells[offset_of(cell)]; }

  PITCHLIGHT_KERNEL std::size_t offset_of(Vec3 cell) const { return offset_with_rounders(cell) - rounders; }

  // Voxels, along every index axis, within which there is nothing visible.
  PITCHLIGHT_KERNEL float room_around(Vec3 point) const {
    return static_cast<float>((at(cell_on(point, {}, 0)).clearance - 1) * cell_voxels);
  }

  PITCHLIGHT_KERNEL std::size_t offset_of(Int3 cell) const {
    return (static_cast<unsigned>(cell.z) * size.y + cell.y) * size.x + cell.x;
  }

 private:
  PITCHLIGHT_KERNEL std::uint32_t offset_with_rounders(Vec3 cell) const {
    const auto bits = [](float rounded) { return same_bits<std::uint32_t>(rounded); };
    return (bits(cell.z) * size.y + bits(cell.y)) * size.x + bits(cell.x);
  }
};

}  // namespace pitchlight::kernel
