#pragma once

#include "render/kernel/frame_params.hpp"

// The steps that build the skipping grid, one cell a call.
namespace pitchlight::kernel {

template <class Texel>
PITCHLIGHT_KERNEL RangesView::Pair<Texel> empty_range() {
  if constexpr (sizeof(Texel) == sizeof(float)) {
    return {INFINITY, -INFINITY};
  } else {
    return {static_cast<Texel>(~0U), 0};
  }
}

// Comparisons are false for NaN, which leaves it out.
template <class Texel>
PITCHLIGHT_KERNEL void widen(RangesView::Pair<Texel>& range, Texel texel) {
  range.low = texel < range.low ? texel : range.low;
  range.high = texel > range.high ? texel : range.high;
}

// `fetch(x, y, z)` returns a texel.
template <class Texel, class Fetch>
PITCHLIGHT_KERNEL RangesView::Pair<Texel> measure_cell(Int3 cell, Int3 voxels, const Fetch& fetch) {
  RangesView::Pair<Texel> range = empty_range<Texel>();
  for (int k = 0; k <= cell_voxels; ++k) {
    const int z = clamp(cell.z * cell_voxels + k, 0, voxels.z - 1);
    PITCHLIGHT_UNROLL
    for (int j = 0; j <= cell_voxels; ++j) {
      const int y = clamp(cell.y * cell_voxels + j, 0, voxels.y - 1);
      PITCHLIGHT_UNROLL
      for (int i = 0; i <= cell_voxels; ++i)
        widen(range, fetch(clamp(cell.x * cell_voxels + i, 0, voxels.x - 1), y, z));
    }
  }
  return range;
}

// What decides whether a cell is empty and how finely it is sampled. The camera has no part in it.
struct CellRules {
  Marcher marcher;
  float sign, threshold;  // As in LayerParams.
  float depth_per_voxel;  // From table extinction to optical depth across a voxel of mean spacing.
  float tolerance;        // The optical depth by which one stride may be wrong.
  int longest_stride;     // Ticks.
  PeakLevels peaks;

  bool operator==(const CellRules&) const = default;
};

// A stride treats the data as straight between samples. It errs by about the variation of extinction times
// the square of its length, and by more where so much is absorbed within it that the order of colours
// matters.
PITCHLIGHT_KERNEL int accurate_stride(const CellRules& rules, Roughness first, Roughness last) {
  const float variation = (last.variation - first.variation) * rules.depth_per_voxel;
  const float densest = 0.5f * ((first.extinction + last.extinction) * rules.depth_per_voxel + variation);
  // Light follows the gradient's direction, which can swing even where the value barely moves.
  const float change = rules.marcher == Marcher::unlit ? variation : variation + densest;
  // The data holds little that is finer than a voxel, but the light on an abrupt edge does.
  const float finest = rules.marcher != Marcher::unlit && variation > 0.1f ? 0.75f : 1.0f;
  const float smooth = larger(sqrtf(rules.tolerance / (change + 1e-12f)), finest);
  const float thin = 1.0f / (densest + 1e-12f);
  const float voxels = smaller(smaller(smooth, thin), static_cast<float>(most_stride));
  return clamp(static_cast<int>(voxels * ticks_per_voxel), 1, rules.longest_stride);
}

PITCHLIGHT_KERNEL Cell classify_cell(const CellRules& rules, const TransferView& transfer, ValueRange range) {
  const bool has_levels = rules.peaks.per_value > 0;
  const auto longest = static_cast<std::uint8_t>(has_levels ? 0 : rules.longest_stride);
  const Cell empty{most_clearance, longest};
  // A mean has to count the NaN that it leaves out.
  if (range.low > range.high) return rules.marcher == Marcher::mean ? Cell{0, longest} : empty;
  if (rules.marcher == Marcher::extremum || rules.marcher == Marcher::mean ||
      rules.marcher == Marcher::surface) {
    const float greatest = larger(range.low * rules.sign, range.high * rules.sign);
    // A surface can pass through a cell that only reaches its value; a projection gains nothing there.
    const bool skip =
        rules.marcher == Marcher::surface ? greatest < rules.threshold : greatest <= rules.threshold;
    if (skip) return empty;
    return {0, has_levels ? static_cast<std::uint8_t>(larger(rules.peaks.of(greatest), 0) + 1.01f) : longest};
  }
  if (transfer.clear_between(range.low, range.high)) return empty;
  const Roughness first = transfer.roughness(range.low, -TransferView::sample_slack),
                  last = transfer.roughness(range.high, TransferView::sample_slack);
  return {0, static_cast<std::uint8_t>(accurate_stride(rules, first, last))};
}

// One axis of a separable Chebyshev distance transform. It also shortens each stride until no batch that
// starts in the cell can reach one that needs a shorter stride. `cell` points at entry `position` of a line
// of `count`. Levels instead become the highest in their block.
PITCHLIGHT_KERNEL Cell spread_cell(const Cell* cell, std::ptrdiff_t pitch, int position, int count,
                                   bool has_levels = false) {
  constexpr int stride_per_cell = cell_voxels * ticks_per_voxel / batch_samples;
  int clearance = cell->clearance, stride = has_levels ? 0 : cell->stride;
  for (int distance = 1; distance < clearance || (distance - 1) * stride_per_cell < stride; ++distance) {
    // Past an end of the line, its last cell stands in; that was seen from nearer, so it changes nothing.
    const Cell before = cell[-pitch * clamp(distance, 0, position)];
    const Cell after = cell[pitch * clamp(distance, 0, count - 1 - position)];
    const int their_clearance = before.clearance < after.clearance ? before.clearance : after.clearance;
    const int their_stride = before.stride < after.stride ? before.stride : after.stride;
    clearance = clamp(their_clearance, distance, clearance);
    stride = clamp(their_stride, (distance - 1) * stride_per_cell, stride);
  }
  for (int i = 0; i < block_cells && has_levels; ++i) {
    const int level = cell[pitch * clamp(i - position % block_cells, -position, count - 1 - position)].stride;
    stride = level > stride ? level : stride;
  }
  return {static_cast<std::uint8_t>(clearance), static_cast<std::uint8_t>(stride)};
}

}  // namespace pitchlight::kernel
