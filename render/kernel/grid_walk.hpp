#pragma once

#include "render/kernel/ray.hpp"

// The one way along a ray through the skipping grid, for every mode.
namespace pitchlight::kernel {

// True of a Fetch that reads bricks through a page table.
template <class Fetch>
inline constexpr bool is_paged = false;

// What lies ahead of a ray, from some tick on.
struct Segment {
  bool empty;
  float end;               // Where it stops being empty, or else where `majorant` stops holding.
  float stride = 0;        // Ticks between samples that is accurate here.
  float majorant = 0;      // No extinction on it is greater. Natural, per world length. For paths alone.
  float pace = 1;          // How many times as large as the finest level's the voxels are here.
  std::uint32_t idle = 0;  // A bit for each of several layers that a batch from here meets nothing of.

  PITCHLIGHT_KERNEL bool is_empty() const { return empty; }
  PITCHLIGHT_KERNEL float exit() const { return end; }
};

// The tick at which a ray comes within `margin` voxels of leaving the cube of cells that are less than
// `clearance` from `cell`.
PITCHLIGHT_KERNEL float exit_tick(const Ray& ray, Vec3 cell, int clearance, float margin = cell_margin,
                                  float first_centre = first_cell_centre) {
  const float reach = static_cast<float>(clearance) * cell_voxels - (0.5f * cell_voxels + margin);
  const auto along = [reach, first_centre](float entry, float step, float index) {
    const float to_centre = (index - rounder) * cell_voxels + (first_centre - entry);
    return (to_centre + copysignf(reach, step)) * (1 / step);
  };
  // Along an axis that the ray does not move on, the result is infinite or NaN, and is passed over.
  return smaller(along(ray.entry.x, ray.step.x, cell.x),
                 smaller(along(ray.entry.y, ray.step.y, cell.y),
                         smaller(along(ray.entry.z, ray.step.z, cell.z), longest_ray)));
}

// A segment of one layer. Its exit is worked out only on demand, which keeps a leap to one branch on a GPU.
struct CellSegment {
  const Ray* ray;
  Vec3 index;
  int clearance;
  float stride;
  static constexpr float pace = 1;

  PITCHLIGHT_KERNEL static CellSegment at(const SkipGridView& grid, const Ray& ray, float tick) {
    const Vec3 index = grid.cell_of(ray.at(tick));
    const Cell cell = grid.at(index);
    return {&ray, index, cell.clearance, static_cast<float>(cell.stride)};
  }

  PITCHLIGHT_KERNEL bool is_empty() const { return clearance != 0; }
  PITCHLIGHT_KERNEL float exit() const { return exit_tick(*ray, index, clearance); }
};

// For a projection of extremes. A whole block is empty too, once the ray has a value that it cannot beat.
struct PeakSegment : CellSegment {
  bool beaten;

  PITCHLIGHT_KERNEL bool is_empty() const { return clearance != 0 || beaten; }
  PITCHLIGHT_KERNEL float exit() const {
    // Far from anything, the cube of empty cells reaches further than the block does.
    const bool by_block = beaten && clearance < 3;
    const auto first = [mask = by_block ? ~(block_cells - 1U) : ~0U](float cell) {
      return same_bits<float>(same_bits<std::uint32_t>(cell) & mask);
    };
    constexpr float half_cell = 0.5f * cell_voxels;
    return exit_tick(*ray, {first(index.x), first(index.y), first(index.z)},
                     by_block ? block_cells / 2 : clearance, by_block ? cell_margin - half_cell : cell_margin,
                     by_block ? first_cell_centre + (block_cells - 1) * half_cell : first_cell_centre);
  }
};

// Moves `tick` to the last one before `exit` that is `phase` of a voxel past a whole voxel from the ray's
// entry, if that gains a voxel.
PITCHLIGHT_KERNEL bool leap_in_phase(float& tick, float exit, float pace, float phase) {
  const float voxel = ticks_per_voxel * pace, voxels = exit * (1 / voxel) - (phase + 0.5f);
  const float landing = ((voxels + rounder) - rounder + phase) * voxel;
  if (!(landing >= tick + voxel)) return false;
  tick = landing;
  return true;
}

// Takes a mode from tick `start` to `end`. `segments(tick)` gives something like a Segment, and the mode has:
// - done(), whether the rest of the ray no longer matters.
// - leap(tick, exit, pace), which moves `tick` on, as all up to `exit` is empty. False if it stays.
// - advance(tick, segment, limit, continues), which takes samples and returns the tick that it has reached.
//   With `continues`, the last call had reached this one.
template <class Segments, class Mode>
PITCHLIGHT_KERNEL void walk(const Segments& segments, Mode& mode, float end, bool skip_empty,
                            float start = 0) {
  float tick = start;
  while (tick < end && !mode.done()) {
    // A loop of its own, so that a warp's rays all leap first and then all sample.
    float landing = tick;
    decltype(segments(tick)) segment;
    do {
      segment = segments(landing);
    } while (segment.is_empty() && mode.leap(landing, segment.exit(), segment.pace) && landing < end);
    const bool continues = landing == tick && tick > start;
    if (!skip_empty) {
      // The empty stretch is sampled too, and the rest at the very same points.
      const float limit = smaller(landing, end);
      while (tick < limit && !mode.done())
        tick = mode.advance(tick, Segment{true, limit, ticks_per_voxel}, limit, false);
      landing = mode.done() ? end : larger(landing, tick);
    }
    if (landing >= end) return;
    tick = mode.advance(landing, segment, end, continues);
  }
}

}  // namespace pitchlight::kernel
