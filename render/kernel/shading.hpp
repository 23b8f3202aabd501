#pragma once

#include "render/kernel/ray.hpp"

namespace pitchlight::kernel {

// The light is at the eye, so one cosine serves both the diffuse and the specular term.
PITCHLIGHT_KERNEL Vec3 illuminate(const Headlight& light, Tint tint, float cosine) {
  const float highlight =
      light.specular > 0 ? light.specular * tint.amount * powf(cosine + 1e-6f, light.specular_power) : 0;
  return tint.colour * (light.ambient + light.diffuse * cosine) + Vec3{highlight, highlight, highlight};
}

inline constexpr float cut_solid_ticks = 3 * ticks_per_voxel, cut_fading_ticks = 4 * ticks_per_voxel;

// Inside an object the gradient is noise, so just behind a cut the face's own normal takes its place.
PITCHLIGHT_KERNEL float cosine_at(const FrameParams& frame, const Ray& ray, float tick, Vec3 differences) {
  const float cosine = facing(frame, ray, differences * frame.transfer.scale);
  if (!ray.enters_by_cut) return cosine;
  return mix(ray.face_cosine, cosine, saturate((tick - cut_solid_ticks) * (1 / cut_fading_ticks)));
}

}  // namespace pitchlight::kernel
