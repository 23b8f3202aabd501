#pragma once

#include "render/kernel/bricks/lookup.hpp"

namespace pitchlight::kernel {

// The quick Sampler for compositing one streamed layer. It reads the page table once a brick, and ends each
// batch in the brick where it began. Empty space must be skipped.
template <class Pool>
class StretchSampler {
 public:
  struct Ahead {
    const StretchSampler* sampler;
    const Ray* ray;
    float tick;
    Vec3 local;
    int clearance;  // Below 0 where all of the brick is empty.
    float stride, pace;

    PITCHLIGHT_KERNEL bool is_empty() const { return clearance != 0; }
    PITCHLIGHT_KERNEL float exit() const {
      const Stretch& stretch = sampler->stretch_;
      // There is nothing to sample in an empty brick, so a leap from it has to gain a voxel.
      if (clearance < 0) return larger(stretch.furthest_leap(), tick + 2.1f * stretch.voxel_ticks());
      return smaller(tick + BrickCell::of(local).ticks_left(local, ray->step * stretch.place.scale, clearance,
                                                            cell_margin),
                     stretch.furthest_leap());
    }
  };

  PITCHLIGHT_KERNEL StretchSampler(const Pool& pool, const PageView& pages, RayLog& log, float jitter)
      : pool_(pool), pages_(pages), log_(log), jitter_(jitter) {}

  PITCHLIGHT_KERNEL Ahead segment(const SkipGridView& /*grid*/, const Ray& ray, float tick) const {
    const Vec3 point = ray.at(tick);
    const bool enters = tick >= stretch_.face;
    if (enters) {
      log_.move_to(point);
      stretch_ = Stretch::at(pages_, log_, ray, tick);
      if (stretch_.place.slot_after != 0)
        stretch_.place.shift = stretch_.place.shift + pool_.corner_of(slot());
    }
    if (stretch_.place.slot_after == 0) return {this, &ray, tick, {}, -1, 0, stretch_.pace};
    const Vec3 local = stretch_.place.local(point);
    const Cell cell = pages_.cells[BrickCell::of(local).offset(slot())];
    // Both shifts keep the samples of neighbouring rays from lining up with a brick's face.
    const float own = static_cast<float>(cell.stride) *
                      (enters && tick > 0 ? 1 - jitter_ / batch_samples : 1) * stretch_.pace;
    const float left = stretch_.face - tick + (1 + 0.7f * jitter_) * stretch_.pace;
    return {this,         &ray, tick, local, cell.clearance, smaller(own, left * (1.0f / batch_samples)),
            stretch_.pace};
  }

  PITCHLIGHT_KERNEL float at(Vec3 point) const { return pool_.in(slot())(stretch_.place.local(point)); }

  PITCHLIGHT_KERNEL Vec3 differences(Vec3 point) const {
    return differences_of(pool_.in(slot()), stretch_.place.local(point)) * stretch_.place.scale;
  }

  PITCHLIGHT_KERNEL void along(const Ray& ray, const float (&ticks)[batch_samples],
                               float (&values)[batch_samples]) const {
    const Vec3 entry = stretch_.place.local(ray.entry), step = ray.step * stretch_.place.scale;
    PITCHLIGHT_UNROLL
    for (int i = 0; i < batch_samples; ++i) values[i] = pool_.in(slot())(entry + step * ticks[i]);
  }

 private:
  PITCHLIGHT_KERNEL std::uint32_t slot() const { return stretch_.place.slot_after - 1; }

  const Pool& pool_;
  const PageView& pages_;
  RayLog& log_;
  float jitter_;
  mutable Stretch stretch_{{}, -1, 1};  // Its local points count from the pool's corner.
};

}  // namespace pitchlight::kernel
