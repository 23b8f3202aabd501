#pragma once

#include "render/kernel/bricks/brick.hpp"
#include "render/kernel/bricks/page_table.hpp"
#include "render/kernel/grid_walk.hpp"

// From a point on a ray to a brick, and to a cell in it.
namespace pitchlight::kernel {

// One pixel's way through the bricks of all layers.
class RayLog {
 public:
  // `jitter` shifts where levels change, which blends them over some pixels.
  PITCHLIGHT_KERNEL RayLog(const Detailing& detailing, float jitter)
      : detailing_(detailing), dither_(1 - 0.25f * jitter) {}

  // Lookups are at the detail of this point of the volume, until the next call.
  PITCHLIGHT_KERNEL void move_to(Vec3 point) {
    here_ = point;
    footprint_ = scattered_ ? larger(least_footprint_, distance(point, origin_) * scattered_spread)
                            : (dot(detailing_.slope, point) + detailing_.base) * dither_;
  }

  // A path's light needs less detail the further it is from where the path first met matter.
  PITCHLIGHT_KERNEL void begin_path() { scattered_ = false; }
  PITCHLIGHT_KERNEL void scatter_at(Vec3 point) {
    origin_ = point;
    least_footprint_ = footprint_;
    scattered_ = true;
  }

  PITCHLIGHT_KERNEL void note_miss(const PageView& pages, std::uint32_t number, std::uint32_t word) {
    if ((word & page::failed) != 0) {
      failed_ = true;
      return pages.note_miss({number, rank_of_failure}, word);
    }
    std::uint32_t rank = 0;
    if (missed_)
      rank =
          1 + static_cast<std::uint32_t>(distance(here_, first_miss_) / (brick_core * larger(footprint_, 1)));
    if (!missed_) first_miss_ = here_;
    missed_ = true;
    if (rank <= detailing_.furthest_rank) return pages.note_miss({number, rank}, word);
    ended_ = !detailing_.stand_ins;
  }

  PITCHLIGHT_KERNEL float footprint() const { return footprint_; }
  // For a ray from the eye. It is infinite where pixels do not grow.
  PITCHLIGHT_KERNEL float ticks_to_footprint(float larger_footprint, Vec3 step) const {
    const float growth = dot(detailing_.slope, step) * dither_;
    return growth > 0 ? (larger_footprint - footprint_) / growth : INFINITY;
  }
  PITCHLIGHT_KERNEL bool takes_stand_ins() const { return detailing_.stand_ins; }
  PITCHLIGHT_KERNEL bool missed() const { return missed_; }
  PITCHLIGHT_KERNEL bool failed() const { return failed_; }
  PITCHLIGHT_KERNEL bool ended() const { return ended_; }

 private:
  // Within two bricks of the first collision, light is still traced at the finest level.
  static constexpr float scattered_spread = 1.0f / brick_core;

  PITCHLIGHT_KERNEL static float distance(Vec3 a, Vec3 b) {
    return larger(fabsf(a.x - b.x), larger(fabsf(a.y - b.y), fabsf(a.z - b.z)));
  }

  const Detailing& detailing_;
  float dither_, footprint_ = 0, least_footprint_ = 0;
  Vec3 here_{}, first_miss_{}, origin_{};
  bool missed_ = false, failed_ = false, ended_ = false, scattered_ = false;
};

struct BrickPlace {
  std::uint32_t slot_after;  // One more than its slot; 0 where there is nothing to read.
  Vec3 scale, shift;

  PITCHLIGHT_KERNEL Vec3 local(Vec3 point) const { return point * scale + shift; }
};

PITCHLIGHT_KERNEL int wanted_level(const PageView& pages, const RayLog& log) {
  int level = 0;
  while (level + 1 < pages.true_levels && pages.levels[level + 1].least_footprint <= log.footprint()) ++level;
  return level;
}

// The brick that serves a point, or a coarser one that stands in. `on_level(place)` sees each that is tried.
template <class OnLevel>
PITCHLIGHT_KERNEL BrickPlace find_brick(const PageView& pages, RayLog& log, Vec3 point,
                                        const OnLevel& on_level) {
  const int wanted = wanted_level(pages, log);
  for (int index = wanted;; ++index) {
    const LevelView& level = pages.levels[index];
    const Vec3 at = (point * level.scale + level.offset) * (1.0f / brick_core);
    const Int3 brick{clamp(static_cast<int>(at.x), 0, level.bricks.x - 1),
                     clamp(static_cast<int>(at.y), 0, level.bricks.y - 1),
                     clamp(static_cast<int>(at.z), 0, level.bricks.z - 1)};
    const std::uint32_t number =
        level.first_page + (brick.z * level.bricks.y + brick.y) * level.bricks.x + brick.x;
    const std::uint32_t word = peek(pages.words[number]);
    const auto back = [](int place) { return static_cast<float>(brick_border - place * brick_core); };
    const BrickPlace place{word & page::slot_bits, level.scale,
                           level.offset + Vec3{back(brick.x), back(brick.y), back(brick.z)}};
    on_level(place);
    if (place.slot_after != 0) pages.note_use(place.slot_after - 1);
    if ((word & (page::slot_bits | page::clear)) != 0) return place;
    if (index == wanted) log.note_miss(pages, number, word);
    if (index + 1 == pages.level_count || !log.takes_stand_ins()) return place;
  }
}

// Ticks until a ray from the local point `at` is `reach` from `centre` along some axis.
PITCHLIGHT_KERNEL float ticks_out_of(Vec3 centre, float reach, Vec3 at, Vec3 step) {
  const auto along = [reach](float offset, float pace) {
    return (offset + copysignf(reach, pace)) * (1 / pace);
  };
  return smaller(
      along(centre.x - at.x, step.x),
      smaller(along(centre.y - at.y, step.y), smaller(along(centre.z - at.z, step.z), longest_ray)));
}

// The part of a ray that one brick serves.
struct Stretch {
  BrickPlace place;
  float face;  // The tick at which it ends.
  float pace;  // The ray's ticks in one of that level's.

  PITCHLIGHT_KERNEL static Stretch at(const PageView& pages, RayLog& log, const Ray& ray, float tick) {
    constexpr float middle = 0.5f * brick_side, reach = 0.5f * brick_core + 0.03f;  // Beyond rounding.
    const Vec3 point = ray.at(tick);
    float left = longest_ray;
    const BrickPlace place = find_brick(pages, log, point, [&](const BrickPlace& tried) {
      left = smaller(
          ticks_out_of({middle, middle, middle}, reach, tried.local(point), ray.step * tried.scale), left);
    });
    const Vec3 step = ray.step * place.scale;
    return {place, log.ended() ? longest_ray : tick + larger(left, 0),
            inverse_sqrt(dot(step, step)) * (1.0f / ticks_per_voxel)};
  }

  PITCHLIGHT_KERNEL float voxel_ticks() const { return pace * ticks_per_voxel; }
  // The border shows that so much beyond an empty face is empty too.
  PITCHLIGHT_KERNEL float furthest_leap() const { return face + voxel_ticks(); }
};

// The cell that holds a local point. The point may count from any multiple of a brick's side.
struct BrickCell {
  Vec3 index;  // Plus `rounder`.

  PITCHLIGHT_KERNEL static BrickCell of(Vec3 local) {
    const auto nearest = [](float at) {
      return (at - first_brick_cell_centre) * (1.0f / cell_voxels) + rounder;
    };
    return {{nearest(local.x), nearest(local.y), nearest(local.z)}};
  }

  PITCHLIGHT_KERNEL std::uint32_t offset(std::uint32_t slot) const {
    const auto own = [](float rounded) { return same_bits<std::uint32_t>(rounded) % brick_cells; };
    return ((slot * brick_cells + own(index.z)) * brick_cells + own(index.y)) * brick_cells + own(index.x);
  }

  // As exit_tick(), from the point itself.
  PITCHLIGHT_KERNEL float ticks_left(Vec3 local, Vec3 step, int clearance) const {
    const auto centre = [](float rounded) {
      return (rounded - rounder) * cell_voxels + first_brick_cell_centre;
    };
    return ticks_out_of({centre(index.x), centre(index.y), centre(index.z)},
                        static_cast<float>(clearance) * cell_voxels - (0.5f * cell_voxels - overshoot), local,
                        step);
  }
};

}  // namespace pitchlight::kernel
