#pragma once

#include "render/kernel/grid_building.hpp"

// The shape of a brick, and its cells. "Local" points are texture coordinates within a brick.
namespace pitchlight::kernel {

// A brick serves a core of voxels, and repeats its neighbours' around that. So a gradient needs no other
// brick, even half a voxel outside the core.
inline constexpr int brick_side = 64, brick_border = 2, brick_core = brick_side - 2 * brick_border;
inline constexpr int brick_voxels = brick_side * brick_side * brick_side;

inline constexpr int longest_batch = 8;  // The bricks that one copy carries.

// Cells lie as a dense field's do, so the first reaches back beyond the brick.
inline constexpr int brick_cells = brick_side / cell_voxels;
inline constexpr int cells_per_brick = brick_cells * brick_cells * brick_cells;
inline constexpr float first_brick_cell_centre = 0.5f;

PITCHLIGHT_KERNEL Int3 brick_cell(int offset) {
  return {offset % brick_cells, offset / brick_cells % brick_cells, offset / (brick_cells * brick_cells)};
}

// `fetch(x, y, z)` returns one of the brick's texels. The outer cells take in the whole border.
template <class Texel, class Fetch>
PITCHLIGHT_KERNEL RangesView::Pair<Texel> measure_brick_cell(Int3 cell, const Fetch& fetch) {
  const auto first = [](int index) { return clamp(index * cell_voxels - brick_border, 0, brick_side); };
  const auto last = [](int index) {
    return index == brick_cells - 1 ? brick_side - 1 : index * cell_voxels + brick_border;
  };
  RangesView::Pair<Texel> range = empty_range<Texel>();
  for (int z = first(cell.z); z <= last(cell.z); ++z) {
    for (int y = first(cell.y); y <= last(cell.y); ++y) {
      for (int x = first(cell.x); x <= last(cell.x); ++x) widen(range, fetch(x, y, z));
    }
  }
  return range;
}

// A slot whose cells are to be classified.
struct SlotJob {
  std::uint32_t slot;
  float voxel_length;  // Of its level, in the finest level's voxels.
};

PITCHLIGHT_KERNEL Cell classify_brick_cell(CellRules rules, const TransferView& transfer, RangesView ranges,
                                           SlotJob job, int offset) {
  rules.depth_per_voxel *= job.voxel_length;
  rules.peaks = {};
  return classify_cell(rules, transfer, ranges.at(std::size_t{job.slot} * cells_per_brick + offset));
}

// spread_cell() along one axis of a brick's cells.
PITCHLIGHT_KERNEL Cell spread_brick_cell(const Cell* cells, int offset, int axis) {
  const int pitch = axis == 0 ? 1 : axis == 1 ? brick_cells : brick_cells * brick_cells;
  return spread_cell(cells + offset, pitch, offset / pitch % brick_cells, brick_cells);
}

// On a GPU, slots are stacked in one array: 2^x_bits of them along x, 2^y_bits along y, and the rest along z.
struct SlotStack {
  int x_bits, y_bits;

  PITCHLIGHT_KERNEL Int3 corner_of(std::uint32_t slot) const {
    const int index = static_cast<int>(slot);
    return {(index & ((1 << x_bits) - 1)) * brick_side, (index >> x_bits & ((1 << y_bits) - 1)) * brick_side,
            (index >> (x_bits + y_bits)) * brick_side};
  }
};

}  // namespace pitchlight::kernel
