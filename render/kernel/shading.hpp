#pragma once

#include <type_traits>

#include "render/kernel/gradient.hpp"
#include "render/kernel/ray.hpp"

namespace pitchlight::kernel {

PITCHLIGHT_KERNEL float gradient_weight(const View& view, const LayerParams& layer, Vec3 gradient) {
  return layer.transfer.gradient_opacity(length(view.normal_to_world * gradient));
}

// The light is at the eye, so one cosine serves both the diffuse and the specular term.
PITCHLIGHT_KERNEL Vec3 illuminate(const Material& material, Tint tint, float cosine) {
  const float highlight =
      material.specular > 0 ? material.specular * tint.amount * powf(cosine + 1e-6f, material.specular_power)
                            : 0;
  return tint.colour * (material.ambient + material.diffuse * cosine) + Vec3{highlight, highlight, highlight};
}

inline constexpr float cut_solid_ticks = 3 * ticks_per_voxel, cut_fading_ticks = 4 * ticks_per_voxel;

// Inside an object the gradient is noise, so just behind a cut the face's own normal takes its place.
PITCHLIGHT_KERNEL float share_of_gradient(float tick) {
  return saturate((tick - cut_solid_ticks) * (1 / cut_fading_ticks));
}

// `gradient` is in index space, and of any length well above 1e-4.
PITCHLIGHT_KERNEL float cosine_at(const View& view, const Ray& ray, float tick, Vec3 gradient) {
  const float cosine = facing(view, ray, gradient);
  if (!ray.enters_by_cut) return cosine;
  return mix(ray.face_cosine, cosine, share_of_gradient(tick));
}

// A lamp has shade(), which lights a tint at a tick of a ray. KeyLamp is the other one.
struct Headlamp {
  PITCHLIGHT_KERNEL static Vec3 shade(const View& view, const Material& material, const Ray& ray, float tick,
                                      Tint tint, Vec3 gradient) {
    return illuminate(material, tint, cosine_at(view, ray, tick, gradient));
  }
};

// True of a lamp that is given shaded matter alone.
template <class Lamp>
inline constexpr bool is_headlamp = std::is_same_v<Lamp, Headlamp>;

}  // namespace pitchlight::kernel
