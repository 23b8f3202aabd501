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
  float end;               // Just past where it stops being empty, or else where `majorant` does.
  float stride = 0;        // Ticks between samples that is accurate here.
  float majorant = 0;      // No extinction on it is greater. Natural, per world length. For paths alone.
  float pace = 1;          // How many times as large as the finest level's the voxels are here.
  std::uint32_t idle = 0;  // A bit for each of several layers that a batch from here meets nothing of.

  PITCHLIGHT_KERNEL bool is_empty() const { return empty; }
  PITCHLIGHT_KERNEL float exit() const { return end; }
};

// The tick at which a ray has just left the cube of cells that are less than `clearance` from `cell`.
PITCHLIGHT_KERNEL float exit_tick(const Ray& ray, Vec3 cell, float clearance,
                                  float first_centre = first_cell_centre) {
  // Only the two products with `index` and `clearance` change from one leap to the next.
  const auto along = [clearance, first_centre](float entry, float step, float index) {
    const float per_cell = cell_voxels / step;
    const float first = (first_centre - entry) * (1.0f / cell_voxels) * per_cell +
                        (overshoot / cell_voxels - 0.5f) * fabsf(per_cell);
    return clearance * fabsf(per_cell) + ((index - rounder) * per_cell + first);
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
  float stride = 0;
  static constexpr float pace = 1;

  PITCHLIGHT_KERNEL static CellSegment at(const SkipGridView& grid, const Ray& ray, float tick) {
    const Vec3 index = grid.cell_on(ray.entry, ray.step, tick);
    const Cell cell = grid.at(index);
    return {&ray, index, cell.clearance, static_cast<float>(cell.stride)};
  }

  PITCHLIGHT_KERNEL bool is_empty() const { return clearance != 0; }
  PITCHLIGHT_KERNEL float exit() const { return exit_tick(*ray, index, static_cast<float>(clearance)); }
};

// Voxels before the end of a leap by which a ray lands. Unless it grazes a face, that undoes the overshoot.
inline constexpr float landing_margin = 0.25f;

// The last tick before `ahead` that is `phase` of a voxel past a whole voxel from the ray's entry, if that is
// a voxel on from `tick`.
PITCHLIGHT_KERNEL float landing_in_phase(float tick, float ahead, float pace, float phase) {
  const float voxel = ticks_per_voxel * pace, voxels = ahead * (1 / voxel) - (phase + 0.5f + landing_margin);
  const float landing = ((voxels + rounder) - rounder + phase) * voxel;
  return landing >= tick + voxel ? landing : tick;
}

// A warp's rays all leap first and then all sample. After so many leaps, those that have landed wait no
// longer.
inline constexpr int leaps_in_a_row = 4;

// Takes a mode from tick `start` to `end`. `segments(tick)` gives something like a Segment, and the mode has:
// - done(), whether the rest of the ray no longer matters.
// - landing(tick, ahead, pace), the tick from which it goes on where all from `tick` to `ahead` is empty.
// - advance(tick, segment, limit, continues), which takes samples and returns the tick that it has reached.
//   With `continues`, the last call had reached this one.
template <class Segments, class Mode>
PITCHLIGHT_KERNEL void walk(const Segments& segments, Mode& mode, float end, bool skip_empty,
                            float start = 0) {
  float tick = start, ahead = start;
  const auto moves_to = [&](float exit) {
    const bool moves = exit > ahead;  // Rounding may hold a ray in its cell, which is then sampled.
    ahead = larger(exit, ahead);
    return moves && exit < end;
  };
  while (tick < end && !mode.done()) {
    decltype(segments(tick)) segment;
    bool leaps = true;
    PITCHLIGHT_UNROLL_IF(false)
    for (int count = 0; leaps && count < leaps_in_a_row; ++count) {
      segment = segments(ahead);
      leaps = segment.is_empty() && moves_to(segment.exit());
    }
    if (leaps) continue;
    float landing = ahead >= end ? end : mode.landing(tick, ahead, segment.pace);
    const bool continues = landing == tick && tick > start;
    if (!skip_empty) {
      // The empty stretch is sampled too, and the rest at the very same points.
      const float limit = smaller(landing, end);
      while (tick < limit && !mode.done())
        tick = mode.advance(tick, Segment{true, limit, ticks_per_voxel}, limit, false);
      landing = mode.done() ? end : larger(landing, tick);
    }
    if (landing >= end) return;
    tick = ahead = mode.advance(landing, segment, end, continues);
  }
}

}  // namespace pitchlight::kernel
