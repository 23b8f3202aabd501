#pragma once

#include "render/kernel/bricks/lookup.hpp"
#include "render/kernel/composite.hpp"

namespace pitchlight::kernel {

// Of a ray's ways out of a box. One along which it does not move is infinite or NaN, and is passed over.
PITCHLIGHT_KERNEL float least_of(Vec3 ways) {
  return smaller(ways.x, smaller(ways.y, smaller(ways.z, longest_ray)));
}

// The Sampler for one brick at a time, along a ray in the pool's own coordinates.
template <class Pool>
struct BrickSampler {
  struct Ahead {
    Vec3 in_cells, index, ray_pace;
    float tick;
    int clearance;
    float stride;
    static constexpr float pace = 1;

    PITCHLIGHT_KERNEL bool is_empty() const { return clearance != 0; }
    PITCHLIGHT_KERNEL float exit() const {
      const float reach = static_cast<float>(clearance) + (overshoot / cell_voxels - 0.5f);
      const Vec3 ways = ((index - Vec3{rounder, rounder, rounder}) - in_cells) * ray_pace +
                        Vec3{fabsf(ray_pace.x), fabsf(ray_pace.y), fabsf(ray_pace.z)} * reach;
      return least_of(ways) * cell_voxels + tick;
    }
  };

  const Pool& pool;
  const Cell* cells;
  Vec3 ray_pace{};  // The inverse of its step.
  std::uint32_t slot = 0;

  PITCHLIGHT_KERNEL Ahead segment(const SkipGridView& /*grid*/, const Ray& ray, float tick) const {
    constexpr float first = first_brick_cell_centre / cell_voxels;
    const Vec3 in_cells = ray.at(tick) * (1.0f / cell_voxels) - Vec3{first, first, first};
    const BrickCell place{in_cells + Vec3{rounder, rounder, rounder}};
    const Cell cell = cells[place.offset(slot)];
    return {in_cells, place.index, ray_pace, tick, cell.clearance, static_cast<float>(cell.stride)};
  }

  PITCHLIGHT_KERNEL float at(Vec3 point) const { return pool.in(slot)(point); }
  PITCHLIGHT_KERNEL Vec3 differences(Vec3 point) const { return differences_of(pool.in(slot), point); }

  PITCHLIGHT_KERNEL void along(const Ray& ray, const float (&ticks)[batch_samples],
                               float (&values)[batch_samples]) const {
    PITCHLIGHT_UNROLL
    for (int i = 0; i < batch_samples; ++i) values[i] = at(ray.at(ticks[i]));
  }
};

template <class Pool>
inline constexpr bool takes_short_runs<BrickSampler<Pool>> = true;

}  // namespace pitchlight::kernel
