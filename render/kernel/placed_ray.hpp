#pragma once

#include "render/kernel/ray.hpp"
#include "render/kernel/stack_params.hpp"

namespace pitchlight::kernel {

// A ray in the coordinates of another grid, with the same ticks, and the span of them that lies in its box.
struct PlacedRay {
  Ray ray;
  float near, far;  // `far` is below 0 for a miss.

  PITCHLIGHT_KERNEL static PlacedRay in(const GridPlace& place, Ray ray) {
    ray.entry = place.from_volume(ray.entry);
    ray.step = place.from_volume.linear * ray.step;
    const Span span(place.low, place.high, ray.entry, ray.step, 0, ray.length);
    ray.face = span.face();
    return {ray, span.near, span.near < span.far ? span.far : -1};
  }

  // The ray's ticks in one of the grid's own.
  PITCHLIGHT_KERNEL float pace() const {
    return inverse_sqrt(dot(ray.step, ray.step)) * (1.0f / ticks_per_voxel);
  }

  // As if it had been cast at this grid alone. `own` is the view with that grid's normals.
  PITCHLIGHT_KERNEL Ray in_own_ticks(const View& own) const {
    Ray alone = ray;
    alone.entry = ray.at(near);
    alone.step = ray.step * pace();
    alone.length = (far - near) / pace();
    alone.world_per_tick = ray.world_per_tick * pace();
    if (near > 0) alone.face_cosine = facing(own, alone, ray.face);
    return alone;
  }

  PITCHLIGHT_KERNEL Seen from_own_ticks(const Seen& seen) const {
    return {seen.tint, seen.tick < 0 ? seen.tick : near + seen.tick * pace()};
  }
};

// Only for light: its rays and boxes stay the volume's.
PITCHLIGHT_KERNEL View with_normals_of(const GridPlace& place, View view) {
  const Mat3 to_world = view.normal_to_world;
  const auto column = [&](Vec3 axis) { return to_world * transpose_times(place.from_volume.linear, axis); };
  view.normal_to_world = {column({1, 0, 0}), column({0, 1, 0}), column({0, 0, 1})};
  return view;
}

}  // namespace pitchlight::kernel
