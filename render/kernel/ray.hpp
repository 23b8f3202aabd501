#pragma once

#include "render/kernel/frame_params.hpp"

namespace pitchlight::kernel {

inline constexpr float longest_ray = 0x1p23f;  // Ticks.

// The part of a pixel's ray that lies in the cropped and clipped box.
struct Ray {
  Vec3 entry;
  Vec3 step;     // One tick.
  float length;  // Ticks. Not above 0 for a miss.
  float world_per_tick = 0;
  Vec3 face{};            // The normal, either way round, of the face that it enters by.
  float face_cosine = 0;  // Between the ray and that normal.
  bool enters_by_cut = false;

  PITCHLIGHT_KERNEL Vec3 at(float tick) const { return entry + step * tick; }
};

// The cosine between a ray and a normal given in index space, either way round. 0 for a zero or NaN normal.
PITCHLIGHT_KERNEL float facing(const View& view, const Ray& ray, Vec3 normal) {
  const Vec3 world = view.normal_to_world * normal;
  const float cosine =
      fabsf(dot(normal, ray.step)) * inverse_sqrt(dot(world, world) + 1e-8f) / ray.world_per_tick;
  return saturate(cosine);
}

// The ticks between which a ray is in a box, as far as they lie between two others.
struct Span {
  float near, far;
  Vec3 entries{};  // Where it comes between the two faces of each axis.

  PITCHLIGHT_KERNEL Span(Vec3 low, Vec3 high, Vec3 origin, Vec3 step, float from, float to)
      : near(from), far(to) {
    // A ray that runs along a face gets NaN for it, which is passed over.
    const auto narrow = [&](float Vec3::* axis) {
      const float pace = 1 / step.*axis, below = low.*axis - origin.*axis, above = high.*axis - origin.*axis;
      entries.*axis = (pace < 0 ? above : below) * pace;
      near = larger(entries.*axis, near);
      far = smaller((pace < 0 ? below : above) * pace, far);
    };
    narrow(&Vec3::x);
    narrow(&Vec3::y);
    narrow(&Vec3::z);
  }

  // The axis of the face at `near`. Zero where the ray begins inside.
  PITCHLIGHT_KERNEL Vec3 face() const {
    const bool x = entries.x == near, y = !x && entries.y == near, z = !x && !y && entries.z == near;
    return {x ? 1.0f : 0.0f, y ? 1.0f : 0.0f, z ? 1.0f : 0.0f};
  }
};

// Whether cropping has moved the face by which a ray enters the view's box.
PITCHLIGHT_KERNEL bool is_cut(const View& view, Vec3 face, Vec3 step) {
  return dot(face, dot(face, step) > 0 ? view.box_low - view.whole_low : view.box_high - view.whole_high) !=
         0;
}

// The ray begins `nearest` ticks from its origin.
PITCHLIGHT_KERNEL Ray cast_ray(const View& view, Vec3 origin, Vec3 direction, float nearest) {
  const Vec3 step = direction * (inverse_sqrt(dot(direction, direction)) / ticks_per_voxel);
  Span span(view.box_low, view.box_high, origin, step, nearest, INFINITY);
  const float height = dot(view.clip_normal, origin) - view.clip_offset, rise = dot(view.clip_normal, step);
  const float clip = -height / rise;
  const bool enters_by_clip = rise < 0 && clip > span.near;
  if (enters_by_clip) span.near = clip;
  if (rise > 0) span.far = smaller(clip, span.far);

  Ray ray{origin + step * span.near, step, span.far - span.near};
  // No volume is this long. A camera that overflows a float must not send a ray on for ever.
  if (!(ray.length < longest_ray) || (rise == 0 && height > 0)) ray.length = 0;
  if (ray.length <= 0) return ray;
  const Vec3 world = view.to_world * step, face = span.face();
  ray.world_per_tick = sqrtf(dot(world, world));
  ray.face = enters_by_clip ? view.clip_normal : span.near == nearest ? step : face;
  ray.face_cosine = facing(view, ray, ray.face);
  ray.enters_by_cut = enters_by_clip || (span.near > nearest && is_cut(view, face, step));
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
