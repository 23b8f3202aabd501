#pragma once

#include "render/kernel/medium_segments.hpp"

// The steps that build the light fields of direct volume rendering. Density and sky depend on what is shown
// alone; the beam also depends on the light's direction, and so on the camera.
namespace pitchlight::kernel {

// The optical depth across a texel that the density field stores as 1. More would only swell opaque objects.
inline constexpr float deepest_texel = 4;

PITCHLIGHT_KERNEL std::uint16_t to_field_texel(float level) {
  return static_cast<std::uint16_t>(whole_number(saturate(level) * 65535 + rounder));
}

// The greatest count of the volume's voxels that one texel spans along an axis.
PITCHLIGHT_KERNEL float voxels_per_texel(const FieldBox& matter) {
  const Mat3& scale = matter.to_volume.linear;
  return larger(scale.x.x, larger(scale.y.y, scale.z.z));
}

PITCHLIGHT_KERNEL bool is_drawn(const View& view, Vec3 p) {
  return p.x >= view.box_low.x && p.y >= view.box_low.y && p.z >= view.box_low.z && p.x <= view.box_high.x &&
         p.y <= view.box_high.y && p.z <= view.box_high.z && dot(view.clip_normal, p) <= view.clip_offset;
}

template <class Fields>
PITCHLIGHT_KERNEL std::uint16_t density_texel(const Medium<Fields>& medium, Int3 texel) {
  const FieldBox& box = medium.stack.key.matter;
  const float voxels = voxels_per_texel(box);
  if (room_around(medium, box.to_volume(centre_of(texel))) > 0.5f * voxels) return 0;
  const int side = voxels > 4 ? 3 : 2, samples = side * side * side;
  const Vec3 corner = centre_of(texel) - Vec3{0.5f, 0.5f, 0.5f};
  float sum = 0;
  for (int i = 0; i < samples; ++i) {
    const Vec3 within =
        centre_of({i % side, i / side % side, i / (side * side)}) * (1 / static_cast<float>(side));
    const Vec3 point = box.to_volume(corner + within);
    if (is_drawn(medium.stack.view, point))
      sum += smaller(medium.extinction(point) * box.texel_length, deepest_texel);
  }
  return to_field_texel(sum / (deepest_texel * static_cast<float>(samples)));
}

// Optical depth across a texel, at a point of the density field. Its border is empty, and stands for all
// beyond.
template <class LightFetch>
PITCHLIGHT_KERNEL float texel_depth(const FieldBox& box, const LightFetch& density, Vec3 p) {
  const Vec3 last = centre_of({box.size.x - 1, box.size.y - 1, box.size.z - 1});
  const bool inside = p.x > 0.5f && p.y > 0.5f && p.z > 0.5f && p.x < last.x && p.y < last.y && p.z < last.z;
  return inside ? density(p) * deepest_texel : 0;
}

// How much of the sky a texel sees past the matter within some 16 texels, towards an icosahedron's corners.
// An open surface hides a part of it from just above, and counts as seeing all.
template <class Fields, class LightFetch>
PITCHLIGHT_KERNEL std::uint16_t sky_texel(const Medium<Fields>& medium, const LightFetch& density,
                                          Int3 texel) {
  constexpr int directions = 12, steps = 6;
  constexpr float open_share = 0.62f, growth = 1.45f;
  const FieldBox& box = medium.stack.key.matter;
  const Vec3 centre = centre_of(texel);
  // Nothing is lit from so far away.
  if (room_around(medium, box.to_volume(centre)) > (field_border + 1) * voxels_per_texel(box))
    return to_field_texel(1);
  float seen = 0;
  for (int i = 0; i < directions; ++i) {
    const float near = i % 2 == 0 ? 0.5257f : -0.5257f, far = i / 2 % 2 == 0 ? 0.8507f : -0.8507f;
    const Vec3 direction = i < 4 ? Vec3{0, near, far} : i < 8 ? Vec3{near, far, 0} : Vec3{far, 0, near};
    float depth = 0, distance = 1, stride = 1;
    for (int step = 0; step < steps && depth < deepest_texel; ++step) {
      depth += stride * texel_depth(box, density, centre + direction * (distance + 0.5f * stride));
      distance += stride;
      stride *= growth;
    }
    seen += expf(-depth);
  }
  return to_field_texel(seen / (directions * open_share));
}

// Follows one column of the beam away from the light, and calls `write(z, texel)` with what is left of it.
template <class LightFetch, class Write>
PITCHLIGHT_KERNEL void trace_beam(const KeyLight& key, const LightFetch& density, int x, int y,
                                  const Write& write) {
  constexpr int batch = 8;
  static_assert(field_side % batch == 0);
  const Vec3 start = key.matter.from_volume(key.beam.to_volume(centre_of({x, y, 0})));
  const Vec3 step = key.matter.from_volume.linear * key.beam.to_volume.linear.z;
  const float texels_per_step = key.beam.texel_length / key.matter.texel_length;
  float light = 1;
  for (int z = 0; z < key.beam.size.z; z += batch) {
    float depths[batch];
    PITCHLIGHT_UNROLL
    for (int i = 0; i < batch; ++i)
      depths[i] =
          light > 1e-3f ? texel_depth(key.matter, density, start + step * static_cast<float>(z + i)) : 0;
    PITCHLIGHT_UNROLL
    for (int i = 0; i < batch; ++i) {
      write(z + i, to_field_texel(light));
      if (depths[i] > 0) light *= expf(-depths[i] * texels_per_step);
    }
  }
}

}  // namespace pitchlight::kernel
