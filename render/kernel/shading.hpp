#pragma once

#include "render/kernel/ray.hpp"

namespace pitchlight::kernel {

// In table coordinates over two voxels, along the index axes.
template <class Sampler>
PITCHLIGHT_KERNEL Vec3 gradient_at(const FrameParams& frame, const Sampler& sampler, Vec3 point) {
  return sampler.differences(point) * frame.transfer.scale;
}

PITCHLIGHT_KERNEL float gradient_weight(const FrameParams& frame, Vec3 gradient) {
  return frame.transfer.gradient_opacity(length(frame.normal_to_world * gradient));
}

// The light is at the eye, so one cosine serves both the diffuse and the specular term.
PITCHLIGHT_KERNEL Vec3 illuminate(const Headlight& light, Tint tint, float cosine) {
  const float highlight =
      light.specular > 0 ? light.specular * tint.amount * powf(cosine + 1e-6f, light.specular_power) : 0;
  return tint.colour * (light.ambient + light.diffuse * cosine) + Vec3{highlight, highlight, highlight};
}

inline constexpr float cut_solid_ticks = 3 * ticks_per_voxel, cut_fading_ticks = 4 * ticks_per_voxel;

// Inside an object the gradient is noise, so just behind a cut the face's own normal takes its place.
PITCHLIGHT_KERNEL float share_of_gradient(float tick) {
  return saturate((tick - cut_solid_ticks) * (1 / cut_fading_ticks));
}

// `gradient` is in index space, and of any length well above 1e-4.
PITCHLIGHT_KERNEL float cosine_at(const FrameParams& frame, const Ray& ray, float tick, Vec3 gradient) {
  const float cosine = facing(frame, ray, gradient);
  if (!ray.enters_by_cut) return cosine;
  return mix(ray.face_cosine, cosine, share_of_gradient(tick));
}

// A lamp has needs_gradient(), and shade(), which lights a tint at a tick of a ray. KeyLamp is the other one.
struct Headlamp {
  PITCHLIGHT_KERNEL static bool needs_gradient() { return true; }

  PITCHLIGHT_KERNEL static Vec3 shade(const FrameParams& frame, const Ray& ray, float tick, Tint tint,
                                      Vec3 gradient) {
    return illuminate(frame.light, tint, cosine_at(frame, ray, tick, gradient));
  }
};

}  // namespace pitchlight::kernel
