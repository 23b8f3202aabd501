#pragma once

#include "render/kernel/bricks/brick_sampler.hpp"
#include "render/kernel/pixel.hpp"

// Composites one streamed layer a brick at a time. Within a brick, a ray is marched as through a dense field,
// so the page table is never read for a sample. Empty space must be skipped.
namespace pitchlight::kernel {

PITCHLIGHT_KERNEL float beyond_rounding(float tick) {
  return tick * (1 + 0x1p-21f) + 0.01f;
}

// A part of a ray, in one level's coordinates and ticks.
struct LevelRay {
  Ray ray;
  float pace;  // The whole ray's ticks in one of these.

  PITCHLIGHT_KERNEL LevelRay(const LevelView& level, const Ray& whole, float from, float to) : ray(whole) {
    // Both ends are drawn in, so that rounding takes no point outside the level's bricks.
    const auto within = [](float at, int bricks) {
      const auto end = static_cast<float>(bricks * brick_core);
      const float margin = 0.002f + end * 0x1p-20f;
      return clamp(at, margin, end - margin);
    };
    const auto point_at = [&](float tick) {
      const Vec3 point = whole.at(tick) * level.scale + level.offset;
      return Vec3{within(point.x, level.bricks.x), within(point.y, level.bricks.y),
                  within(point.z, level.bricks.z)};
    };
    const Vec3 step = whole.step * level.scale;
    pace = inverse_sqrt(dot(step, step)) * (1.0f / ticks_per_voxel);
    ray.entry = point_at(from);
    ray.length = (to - from) / pace;
    ray.step = (point_at(to) - ray.entry) * (1 / ray.length);
    ray.world_per_tick *= pace;
    ray.enters_by_cut = whole.enters_by_cut && from == 0;
  }
};

// The Headlamp, for a gradient and a ray in a level's coordinates.
struct LevelLamp {
  Vec3 scale;  // The level's.

  PITCHLIGHT_KERNEL Vec3 shade(const View& view, const Material& material, const Ray& ray, float tick,
                               Tint tint, Vec3 gradient) const {
    const Vec3 world = view.normal_to_world * (gradient * scale);
    const float cosine = saturate(fabsf(dot(gradient, ray.step)) * inverse_sqrt(dot(world, world) + 1e-12f) /
                                  ray.world_per_tick);
    return illuminate(material, tint,
                      ray.enters_by_cut ? mix(ray.face_cosine, cosine, share_of_gradient(tick)) : cosine);
  }
};

template <>
inline constexpr bool is_headlamp<LevelLamp> = true;

// Along each axis, a level's ray has left brick i by the tick `first + i * apart`.
struct BrickExits {
  Vec3 first, apart;

  // The ray is at `point` at `tick`, and `pace` is the inverse of its step.
  PITCHLIGHT_KERNEL BrickExits(Vec3 point, Vec3 pace, float tick) : apart(pace * brick_core) {
    constexpr float beyond = 0.03f;  // For rounding.
    const auto face = [](float along) { return along < 0 ? -beyond : brick_core + beyond; };
    first = (Vec3{face(pace.x), face(pace.y), face(pace.z)} - point) * pace + Vec3{tick, tick, tick};
  }
};

// The brick that a level's ray is in at some tick.
struct Crossing {
  Vec3 core;  // Its low corner.
  std::uint32_t page;
  float end;  // The tick by which the ray has left it.

  Crossing() = default;
  PITCHLIGHT_KERNEL Crossing(const LevelView& level, const BrickExits& exits, Vec3 point, float tick) {
    const Vec3 brick{brick_at(point.x), brick_at(point.y), brick_at(point.z)};
    page = (whole_number(brick.z) * level.bricks.y + whole_number(brick.y)) * level.bricks.x +
           whole_number(brick.x) + level.first_page;
    const Vec3 index = brick - Vec3{rounder, rounder, rounder};
    core = index * brick_core;
    end = larger(least_of(index * exits.apart + exits.first), beyond_rounding(tick));
  }

 private:
  // Its index, plus `rounder`.
  PITCHLIGHT_KERNEL static float brick_at(float coordinate) {
#ifdef __CUDA_ARCH__
    return __fmaf_rd(coordinate, 1.0f / brick_core, rounder);
#else
    return floorf(coordinate * (1.0f / brick_core)) + rounder;
#endif
  }
};

template <Marcher Kind, class Pool>
class LevelMarch {
 public:
  PITCHLIGHT_KERNEL LevelMarch(const View& view, const LayerParams& layer, const Pool& pool,
                               const PageView& pages, RayLog& log, float jitter)
      : view_(view), layer_(layer), pool_(pool), pages_(pages), log_(log), jitter_(jitter) {}

  PITCHLIGHT_KERNEL Tint run(const Ray& whole) const {
    Ray ray{};
    BrickSampler<Pool> sampler{pool_, pages_.cells};
    LevelLamp lamp{};
    Painter painter(view_, &layer_, sampler, lamp, ray, jitter_);
    int level = 0;
    bool stands_in = false;  // For a missing brick, as far as `end`.
    for (float tick = 0, end = 0; tick < whole.length && !painter.done() && !log_.ended();) {
      if (!stands_in) {
        log_.move_to(whole.at(tick));
        level = wanted_level(pages_, log_);
        const float next =
            level + 1 < pages_.true_levels ? pages_.levels[level + 1].least_footprint : INFINITY;
        end = smaller(beyond_rounding(tick + log_.ticks_to_footprint(next, whole.step) + 1), whole.length);
      }
      const LevelView& own_level = pages_.levels[level];
      lamp.scale = own_level.scale;
      const LevelRay own(own_level, whole, tick, end);
      ray = own.ray;
      sampler.ray_pace = {1 / ray.step.x, 1 / ray.step.y, 1 / ray.step.z};
      const float stop = cross_bricks(own_level, ray, sampler, painter);
      if (stop >= 0) {
        const Crossing gap(own_level, {ray.at(stop), sampler.ray_pace, stop}, ray.at(stop), stop);
        end = smaller(beyond_rounding(tick + gap.end * own.pace + 1), end);
        tick += stop * own.pace;
        log_.move_to(whole.at(tick));
        if (!stands_in) log_.note_miss(pages_, gap.page, peek(pages_.words[gap.page]));
      }
      stands_in = stop >= 0 && tick < end && log_.takes_stand_ins() && ++level < pages_.level_count;
      if (!stands_in) tick = end;
    }
    return painter.seen().tint;
  }

 private:
  using Painter = Compositor<Kind, BrickSampler<Pool>, LevelLamp, NoDepth>;

  // Moves `ray` and `sampler`, which `painter` reads, from slot to slot. Returns the tick at which a brick is
  // missing, or else -1.
  PITCHLIGHT_KERNEL float cross_bricks(const LevelView level, Ray& ray, BrickSampler<Pool>& sampler,
                                       Painter& painter) const {
    const Vec3 entry = ray.entry;
    float tick = 0;
    while (tick < ray.length && !painter.done()) {
      // Worked out anew for each run of leaps, so that it holds no registers while the ray samples.
      const BrickExits exits(entry + ray.step * tick, sampler.ray_pace, tick);
      Crossing brick;
      brick.end = tick;
      std::uint32_t word = 0;
      // A loop of its own, so that a warp's rays all leap first and then all sample.
      do {
        tick = brick.end;
        brick = Crossing(level, exits, entry + ray.step * tick, tick);
        word = peek(pages_.words[brick.page]);
      } while (word == page::clear && brick.end < ray.length);
      if ((word & page::slot_bits) == 0) {
        ray.entry = entry;
        return word == page::clear ? -1 : tick;
      }
      sampler.slot = (word & page::slot_bits) - 1;
      ray.entry = entry + (pool_.corner_of(sampler.slot) + Vec3{brick_border, brick_border, brick_border} -
                           brick.core);
      painter.add(tick, smaller(brick.end, ray.length));
      pages_.note_use(sampler.slot);
      tick = brick.end;
    }
    return -1;
  }

  const View& view_;
  const LayerParams& layer_;
  const Pool& pool_;
  const PageView& pages_;
  RayLog& log_;
  float jitter_;
};

}  // namespace pitchlight::kernel
