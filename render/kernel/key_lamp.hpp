#pragma once

#include "render/kernel/shading.hpp"
#include "render/kernel/stack_params.hpp"

namespace pitchlight::kernel {

// Shares of the diffuse term: the key light's, and that of a fill at the eye, which keeps shape in shadows.
inline constexpr float key_share = 0.9f, fill_share = 0.35f;
// With no normals, this much of the light comes from the key, and the rest from the sky.
inline constexpr float unshaded_key_share = 0.7f;

// Lights by the key light and the sky, as far as the light fields say that they reach.
template <class Fetch>
struct KeyLamp {
  const KeyLight& key;
  const LightTextures<Fetch>& fields;

  PITCHLIGHT_KERNEL Vec3 shade(const View& view, const Material& material, const Ray& ray, float tick,
                               Tint tint, Vec3 gradient) const {
    const Vec3 to_eye = view.to_world * ray.step * (-1 / ray.world_per_tick);
    const auto towards_eye = [&](Vec3 index_normal) {
      const Vec3 world = view.normal_to_world * index_normal;
      return unit(world) * copysignf(1, dot(world, to_eye));
    };
    Vec3 normal = to_eye;
    if (material.shaded) {
      normal = towards_eye(gradient);
      if (ray.enters_by_cut) normal = mix(towards_eye(ray.face), normal, share_of_gradient(tick));
    }
    const Vec3 point = ray.at(tick) + view.to_index(normal) * key.lift;
    const float sky = key.occlusion ? fields.sky(key.matter.from_volume(point)) : 1;
    const float beam = key.shadows ? fields.beam(key.beam.from_volume(point)) : sky;
    if (!material.shaded) return tint.colour * mix(sky, beam, unshaded_key_share);

    const float fill = material.ambient + material.diffuse * fill_share * dot(normal, to_eye);
    const float direct = material.diffuse * key_share * saturate(dot(normal, key.direction));
    float highlight = 0;
    if (material.specular > 0) {
      const float cosine = saturate(dot(normal, unit(to_eye + key.direction)));
      highlight = material.specular * tint.amount * beam * powf(cosine + 1e-6f, material.specular_power);
    }
    return tint.colour * (sky * fill + beam * direct) + Vec3{highlight, highlight, highlight};
  }
};

// The key light where there are shadows or occlusion, and else the headlight.
template <class Fetch>
struct EitherLamp : KeyLamp<Fetch> {
  PITCHLIGHT_KERNEL Vec3 shade(const View& view, const Material& material, const Ray& ray, float tick,
                               Tint tint, Vec3 gradient) const {
    return this->key.shadows || this->key.occlusion
               ? KeyLamp<Fetch>::shade(view, material, ray, tick, tint, gradient)
               : Headlamp::shade(view, material, ray, tick, tint, gradient);
  }
};

}  // namespace pitchlight::kernel
