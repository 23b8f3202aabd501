#pragma once

#include "render/kernel/frame_params.hpp"

namespace pitchlight::kernel {

inline constexpr float longest_ray = 0x1p23f;  // Ticks.

// The part of a pixel's ray that lies in the cropped and clipped box.
struct Ray {
  Vec3 entry;
  Vec3 step;     // One tick.
  float length;  // Ticks. Not above 0 for a miss.
  float world_per_tick;
  Vec3 face;          // The normal, either way round, of the face that it enters by.
  float face_cosine;  // Between the ray and that normal.
  bool enters_by_cut;

  PITCHLIGHT_KERNEL Vec3 at(float tick) const { return entry + step * tick; }
};

// The cosine between a ray and a normal given in index space, either way round. 0 for a zero or NaN normal.
PITCHLIGHT_KERNEL float facing(const View& view, const Ray& ray, Vec3 normal) {
  const Vec3 world = view.normal_to_world * normal;
  const float cosine =
      fabsf(dot(normal, ray.step)) * inverse_sqrt(dot(world, world) + 1e-8f) / ray.world_per_tick;
  return saturate(cosine);
}

// Narrows a ray's span, one half-space at a time.
struct Span {
  float near, far;
  Vec3 face;
  bool cut;

  // Keeps the part where `height + t * rise` is at most 0.
  PITCHLIGHT_KERNEL void keep_below(float height, float rise, Vec3 normal, bool is_cut) {
    const float crossing = -height / rise;
    if (rise > 0) far = smaller(crossing, far);
    if (rise == 0 && height > 0) far = -INFINITY;
    if (rise < 0 && crossing > near) *this = {crossing, far, normal, is_cut};
  }

  PITCHLIGHT_KERNEL void keep_in_slab(const View& view, Vec3 origin, Vec3 step, float Vec3::* axis,
                                      Vec3 normal) {
    const float low = view.box_low.*axis, high = view.box_high.*axis;
    keep_below(low - origin.*axis, -(step.*axis), normal, low != view.whole_low.*axis);
    keep_below(origin.*axis - high, step.*axis, normal, high != view.whole_high.*axis);
  }
};

// The ray begins `nearest` ticks from its origin.
PITCHLIGHT_KERNEL Ray cast_ray(const View& view, Vec3 origin, Vec3 direction, float nearest) {
  const Vec3 step = direction * (inverse_sqrt(dot(direction, direction)) / ticks_per_voxel);

  Span span{nearest, INFINITY, step, false};
  span.keep_in_slab(view, origin, step, &Vec3::x, {1, 0, 0});
  span.keep_in_slab(view, origin, step, &Vec3::y, {0, 1, 0});
  span.keep_in_slab(view, origin, step, &Vec3::z, {0, 0, 1});
  span.keep_below(dot(view.clip_normal, origin) - view.clip_offset, dot(view.clip_normal, step),
                  view.clip_normal, true);

  Ray ray{origin + step * span.near, step, span.far - span.near, 0, span.face, 0, span.cut};
  // No volume is this long. A camera that overflows a float must not send a ray on for ever.
  if (!(ray.length < longest_ray)) ray.length = 0;
  if (ray.length <= 0) return ray;
  const Vec3 world = view.to_world * step;
  ray.world_per_tick = sqrtf(dot(world, world));
  ray.face_cosine = facing(view, ray, span.face);
  return ray;
}

PITCHLIGHT_KERNEL Ray cast_ray(const View& view, int column, int row) {
  const auto u = static_cast<float>(column), v = static_cast<float>(row);
  return cast_ray(view, view.origin.at(u, v), view.direction.at(u, v), view.nearest);
}

// What a ray shows, and where along it.
struct Seen {
  Tint tint{};
  float tick = -1;  // Below 0 where that is unknown.
};

}  // namespace pitchlight::kernel
