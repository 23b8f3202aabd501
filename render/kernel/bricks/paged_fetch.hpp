#pragma once

#include "render/kernel/bricks/lookup.hpp"

// A Pool has in(slot), which gives a Fetch, and corner_of(slot), which is added to local points for it.
namespace pitchlight::kernel {

// What one layer's bricks have at a tick of a ray.
struct BrickProbe {
  Stretch stretch;
  bool empty;
  float end;             // Of the cell, or of the empty ones around it. It may lie beyond the brick.
  float stride;          // In the ray's ticks. It holds within the brick alone.
  std::uint32_t offset;  // Of a cell that is not empty, among the pool's.

  // The stride for a run of samples, which either ends before the face or is fine enough for any neighbour.
  PITCHLIGHT_KERNEL float safe_stride(float tick, int samples, float jitter) const {
    const float voxel = stretch.voxel_ticks();
    return smaller(
        stride, larger((stretch.face - tick - (0.1f + 0.6f * jitter) * voxel) / static_cast<float>(samples),
                       0.75f * voxel));
  }
};

// Reads a streamed field anywhere, through its page table. Its calls are too large to inline.
template <class Pool>
struct PagedFetch {
  Pool pool;
  const PageView* pages;
  RayLog* log;
  float jitter;
  const Affine* to_volume = nullptr;  // Null where its coordinates are the volume's.

  PITCHLIGHT_CALLED float operator()(Vec3 point) const {
    const BrickPlace place = find_brick(*pages, *log, point, [](const BrickPlace&) {});
    if (place.slot_after == 0) return pages->clear_value;
    return pool.in(place.slot_after - 1)(place.local(point) + pool.corner_of(place.slot_after - 1));
  }

  PITCHLIGHT_CALLED Vec3 differences(Vec3 point) const {
    const BrickPlace place = find_brick(*pages, *log, point, [](const BrickPlace&) {});
    if (place.slot_after == 0) return {};
    const std::uint32_t slot = place.slot_after - 1;
    return differences_of(pool.in(slot), place.local(point) + pool.corner_of(slot)) * place.scale;
  }

  // The sides of a voxel at the present detail, in the finest level's.
  PITCHLIGHT_KERNEL Vec3 voxel() const {
    const Vec3 scale = pages->levels[wanted_level(*pages, *log)].scale;
    return {1 / scale.x, 1 / scale.y, 1 / scale.z};
  }

  PITCHLIGHT_KERNEL bool has_cells() const { return pages->cells != nullptr; }

  // Needs has_cells(). `ray` is in the field's own coordinates.
  PITCHLIGHT_CALLED BrickProbe probe(const Ray& ray, float tick) const {
    const Stretch stretch = Stretch::at(*pages, *log, ray, tick);
    if (stretch.place.slot_after == 0) return {stretch, true, longest_ray, most_stride * stretch.pace, 0};
    const Vec3 local = stretch.place.local(ray.at(tick));
    const BrickCell place = BrickCell::of(local);
    const std::uint32_t offset = place.offset(stretch.place.slot_after - 1);
    const Cell cell = pages->cells[offset];
    return {stretch, cell.clearance > 0,
            tick + place.ticks_left(local, ray.step * stretch.place.scale,
                                    clamp(cell.clearance, 1, most_clearance)),
            static_cast<float>(cell.stride) * stretch.pace, offset};
  }

  // For a layer that is marched by itself.
  PITCHLIGHT_KERNEL Segment segment(const SkipGridView& grid, const Ray& ray, float tick) const {
    log->move_to(to_volume != nullptr ? (*to_volume)(ray.at(tick)) : ray.at(tick));
    if (log->ended()) return {true, longest_ray, most_stride};
    if (!has_cells()) {
      const CellSegment dense = CellSegment::at(grid, ray, tick);
      return {dense.is_empty(), dense.exit(), dense.stride};
    }
    const BrickProbe found = probe(ray, tick);
    return {found.empty, smaller(found.end, found.stretch.furthest_leap()),
            found.safe_stride(tick, batch_samples, jitter), 0, found.stretch.pace};
  }
};

template <class Pool>
inline constexpr bool is_paged<PagedFetch<Pool>> = true;

}  // namespace pitchlight::kernel
