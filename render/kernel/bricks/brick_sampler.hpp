#pragma once

#include "render/kernel/bricks/lookup.hpp"
#include "render/kernel/composite.hpp"

namespace pitchlight::kernel {

// The Sampler for one brick at a time, along a ray in the pool's own coordinates.
template <class Pool>
struct BrickSampler {
  struct Ahead : CellSegment {
    PITCHLIGHT_KERNEL float exit() const {
      return exit_tick(*ray, index, clearance, cell_margin, first_brick_cell_centre);
    }
  };

  const Pool& pool;
  const Cell* cells;
  std::uint32_t slot = 0;

  PITCHLIGHT_KERNEL Ahead segment(const SkipGridView& /*grid*/, const Ray& ray, float tick) const {
    const BrickCell place = BrickCell::of(ray.at(tick));
    const Cell cell = cells[place.offset(slot)];
    return {{&ray, place.index, cell.clearance, static_cast<float>(cell.stride)}};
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
