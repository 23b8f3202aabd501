#pragma once

#include <type_traits>

#include "render/kernel/composite.hpp"
#include "render/kernel/projection.hpp"

// A Sampler has at(point), along(ray, ticks, values) for one batch, and differences(point).
namespace pitchlight::kernel {

// A low-discrepancy pattern from 0 to 1, by the two-dimensional golden ratio, so that neighbours differ most.
PITCHLIGHT_KERNEL float pixel_jitter(int column, int row) {
  const std::uint32_t phase =
      static_cast<std::uint32_t>(column) * 3242174889U + static_cast<std::uint32_t>(row) * 2447445414U;
  return static_cast<float>(phase >> 8) * 0x1p-24f;
}

PITCHLIGHT_KERNEL std::uint32_t to_byte(float level) {
  return whole_number(saturate(level) * 255 + rounder);
}

// Red in the lowest byte, as Rgba8 lies in memory.
PITCHLIGHT_KERNEL std::uint32_t finish_pixel(const FrameParams& frame, Tint tint) {
  const Vec3 colour = frame.transparent ? tint.colour * (1 / larger(tint.amount, 1e-6f))
                                        : tint.colour + frame.background * (1 - tint.amount);
  return to_byte(colour.x) | to_byte(colour.y) << 8 | to_byte(colour.z) << 16 |
         to_byte(frame.transparent ? tint.amount : 1) << 24;
}

template <Marcher Kind, class Sampler, class Lamp = Headlamp>
PITCHLIGHT_KERNEL Tint march(const FrameParams& frame, const Sampler& sampler, const Ray& ray, int column,
                             int row, const Lamp& lamp = {}) {
  if (ray.length <= 0) return {};
  if constexpr (Kind == Marcher::extremum) {
    return project_extremum(frame, sampler, ray);
  } else if constexpr (Kind == Marcher::mean) {
    return project_mean(frame, sampler, ray);
  } else if constexpr (Kind == Marcher::surface) {
    return find_surface(frame, sampler, ray);
  } else {
    return composite<Kind>(frame, sampler, lamp, ray, pixel_jitter(column, row));
  }
}

// Calls `visitor` with the marcher as a compile-time constant.
template <class Visitor>
void visit_marcher(Marcher marcher, Visitor visitor) {
  switch (marcher) {
    // NOLINTNEXTLINE(bugprone-branch-clone): the branches differ in type alone.
    case Marcher::unlit:
      return visitor(std::integral_constant<Marcher, Marcher::unlit>{});
    case Marcher::lit:
      return visitor(std::integral_constant<Marcher, Marcher::lit>{});
    case Marcher::general:
      return visitor(std::integral_constant<Marcher, Marcher::general>{});
    case Marcher::extremum:
      return visitor(std::integral_constant<Marcher, Marcher::extremum>{});
    case Marcher::mean:
      return visitor(std::integral_constant<Marcher, Marcher::mean>{});
    case Marcher::surface:
      return visitor(std::integral_constant<Marcher, Marcher::surface>{});
  }
}

// The operations of a Sampler, for a texture that fetches a point at a time.
template <class Fetch>
struct PointSampler {
  Fetch fetch;

  PITCHLIGHT_KERNEL float at(Vec3 point) const { return fetch(point); }

  // Central differences over two voxels, in index space.
  PITCHLIGHT_KERNEL Vec3 differences(Vec3 p) const {
    return {at({p.x + 1, p.y, p.z}) - at({p.x - 1, p.y, p.z}),
            at({p.x, p.y + 1, p.z}) - at({p.x, p.y - 1, p.z}),
            at({p.x, p.y, p.z + 1}) - at({p.x, p.y, p.z - 1})};
  }

  PITCHLIGHT_KERNEL void along(const Ray& ray, const float (&ticks)[batch_samples],
                               float (&values)[batch_samples]) const {
    PITCHLIGHT_UNROLL
    for (int i = 0; i < batch_samples; ++i) values[i] = fetch(ray.at(ticks[i]));
  }
};

}  // namespace pitchlight::kernel
