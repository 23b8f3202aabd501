// kernel/shading.hpp and kernel/key_lamp.hpp for a packet of rays.

// Included once for each instruction set, as Highway requires, so the guard toggles.
#if defined(PITCHLIGHT_PACKET_SHADING) == defined(HWY_TARGET_TOGGLE)
#ifdef PITCHLIGHT_PACKET_SHADING
#undef PITCHLIGHT_PACKET_SHADING
#else
#define PITCHLIGHT_PACKET_SHADING
#endif

#include <hwy/contrib/math/math-inl.h>

#include "render/cpu/host_march.hpp"
#include "render/cpu/packets/packet_rays.hpp"
#include "render/kernel/key_lamp.hpp"

HWY_BEFORE_NAMESPACE();
namespace pitchlight::cpu::HWY_NAMESPACE {

// Factors of a tint's colour, and of its amount.
struct Shine {
  Floats on_colour, highlight;
};

HWY_INLINE Floats highlight_at(const kernel::Material& material, Floats cosine) {
  if (!(material.specular > 0)) return all(0);
  // The bound keeps the exponential clear of subnormal numbers, which are slow.
  return all(material.specular) *
         hn::Exp(floats,
                 hn::Max(hn::Log(floats, cosine + all(1e-6f)) * all(material.specular_power), all(-30)));
}

HWY_INLINE Floats share_of_gradient(const RayPacket& rays, Floats tick) {
  return hn::IfThenElse(
      rays.enters_by_cut,
      clamp((tick - all(kernel::cut_solid_ticks)) * all(1 / kernel::cut_fading_ticks), 0, 1), all(1));
}

HWY_INLINE Shine headlight_shine(const kernel::View& view, const kernel::Material& material,
                                 const RayPacket& rays, Floats tick, const Vec3s& gradient) {
  const Vec3s world = transformed(view.normal_to_world, gradient);
  const Floats facing = clamp(
      hn::Abs(dot(gradient, rays.step)) / (hn::Sqrt(dot(world, world) + all(1e-8f)) * rays.world_per_tick), 0,
      1);
  const Floats cosine = mix(rays.face_cosine, facing, share_of_gradient(rays, tick));
  return {hn::MulAdd(cosine, all(material.diffuse), all(material.ambient)), highlight_at(material, cosine)};
}

HWY_INLINE Vec3s unit(const Vec3s& a) {
  const Floats square = dot(a, a), factor = all(1) / hn::Sqrt(square);
  const Mask sound = hn::And(square > all(kernel::shortest_square), square < all(1e37f));
  return {hn::IfThenElseZero(sound, a.x * factor), hn::IfThenElseZero(sound, a.y * factor),
          hn::IfThenElseZero(sound, a.z * factor)};
}

HWY_INLINE Shine key_shine(const kernel::View& view, const kernel::Material& material, const HostLight& light,
                           const RayPacket& rays, Floats tick, const Vec3s& gradient) {
  const kernel::KeyLight& key = light.key;
  const Vec3s to_eye = times(transformed(view.to_world, rays.step), all(-1) / rays.world_per_tick);
  Vec3s normal = to_eye;
  if (material.shaded) {
    const Floats share = share_of_gradient(rays, tick);
    normal = unit(transformed(view.normal_to_world, gradient));
    normal = times(normal, hn::CopySign(share, dot(normal, to_eye)));
    if (any(rays.enters_by_cut)) {
      const Vec3s face = unit(transformed(view.normal_to_world, rays.face));
      normal = mul_add(face, hn::CopySign(all(1) - share, dot(face, to_eye)), normal);
    }
  }
  const kernel::Mat3& inverse = view.normal_to_world;
  const Vec3s point =
      mul_add({dot(all(inverse.x), normal), dot(all(inverse.y), normal), dot(all(inverse.z), normal)},
              all(key.lift), rays.at(tick));
  const kernel::Affine &to_matter = key.matter.from_volume, &to_beam = key.beam.from_volume;
  using Field = PacketTexture<std::uint16_t>;
  const Floats sky = key.occlusion
                         ? Field(light.fields.sky).at(transformed(to_matter.linear, point, to_matter.offset))
                         : all(1);
  const Floats beam =
      key.shadows ? Field(light.fields.beam).at(transformed(to_beam.linear, point, to_beam.offset)) : sky;
  if (!material.shaded) return {mix(sky, beam, all(kernel::unshaded_key_share)), all(0)};

  const Vec3s to_key = all(key.direction);
  const Floats fill =
      hn::MulAdd(all(material.diffuse * kernel::fill_share), dot(normal, to_eye), all(material.ambient));
  const Floats direct = all(material.diffuse * kernel::key_share) * clamp(dot(normal, to_key), 0, 1);
  const Floats highlight =
      material.specular > 0
          ? beam * highlight_at(material, clamp(dot(normal, unit(mul_add(to_eye, all(1), to_key))), 0, 1))
          : all(0);
  return {hn::MulAdd(sky, fill, beam * direct), highlight};
}

}  // namespace pitchlight::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
