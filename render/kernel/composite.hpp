#pragma once

#include "render/kernel/shading.hpp"

// Direct volume rendering with a pre-integrated transfer function.
namespace pitchlight::kernel {

inline constexpr float least_transmittance = 0.004f;

// Segments of a batch are shaded together, at their centre, until they add this much to a pixel's opacity.
inline constexpr float worth_shading = 0.025f;

template <Marcher Kind, class Sampler, class Lamp>
class Compositor {
 public:
  PITCHLIGHT_KERNEL Compositor(const FrameParams& frame, const Sampler& sampler, const Lamp& lamp,
                               const Ray& ray)
      : frame_(frame), sampler_(sampler), lamp_(lamp), ray_(ray) {}

  // Adds one batch of segments from `start`, ending early at `end`. With `continues`, the last batch ended
  // there.
  PITCHLIGHT_KERNEL void add_batch(float start, float stride, float end, bool continues) {
    float ticks[batch_samples], values[batch_samples];
    PITCHLIGHT_UNROLL
    for (int i = 0; i < batch_samples; ++i)
      ticks[i] = smaller(start + stride * static_cast<float>(i + 1), end);
    const float first_value = continues ? last_value_ : sampler_.at(ray_.at(start));
    sampler_.along(ray_, ticks, values);
    last_value_ = values[batch_samples - 1];

    // Most batches in a cell that is not empty still meet nothing.
    float greatest = larger(first_value, -INFINITY);
    PITCHLIGHT_UNROLL
    for (const float value : values) greatest = larger(value, greatest);
    if (greatest <= frame_.transfer.clear_below) return;

    Unshaded unshaded{};
    TableNode from = frame_.transfer.node(first_value, 0);
    PITCHLIGHT_UNROLL
    for (int i = 0; i < batch_samples; ++i) {
      // Values between two nearest-voxel samples do not occur, so the later one stands for its whole segment.
      if (Kind == Marcher::general && !frame_.interpolate) from = frame_.transfer.node(values[i], i % 2);
      const TableNode to = frame_.transfer.node(values[i], (i + 1) % 2);
      absorb(frame_.transfer.between(from, to, (i + 1) % 2), i == 0 ? start : ticks[i - 1], ticks[i],
             unshaded);
      if (Kind == Marcher::lit && unshaded.tint.amount > (i + 1 < batch_samples ? worth_shading : 0))
        shade(unshaded);
      from = to;
    }
  }

  PITCHLIGHT_KERNEL bool opaque() const { return transmittance_ < least_transmittance; }
  PITCHLIGHT_KERNEL Tint result() const { return {colour_, 1 - transmittance_}; }

 private:
  struct Unshaded {
    Tint tint;
    float moment;  // The tick at which it is centred, times its amount.
  };

  PITCHLIGHT_KERNEL void absorb(const TableSpan& span, float from, float to, Unshaded& unshaded) {
    const float depth_per_tick = ray_.world_per_tick * frame_.units_per_length * frame_.transfer.quantum;
    float depth = span.sum.amount * (to - from) * depth_per_tick / span.nodes;
    if (!(depth > 0)) return;  // Clear, or NaN.

    [[maybe_unused]] const float middle = 0.5f * (from + to);
    [[maybe_unused]] Vec3 gradient{};
    if constexpr (Kind == Marcher::general) {
      gradient = gradient_at(frame_, sampler_, ray_.at(middle));
      depth *= gradient_weight(frame_, gradient);
    }
    const float amount = transmittance_ - transmittance_ * exp2f(-depth);
    transmittance_ -= amount;
    const Tint tint{span.sum.colour * (amount / span.sum.amount), amount};
    if constexpr (Kind == Marcher::general) {
      colour_ = colour_ + lamp_.shade(frame_, ray_, middle, tint, gradient);
    } else if constexpr (Kind == Marcher::lit) {
      unshaded = {unshaded.tint + tint, unshaded.moment + middle * amount};
    } else {
      colour_ = colour_ + tint.colour;
    }
  }

  PITCHLIGHT_KERNEL void shade(Unshaded& unshaded) {
    const float tick = unshaded.moment / unshaded.tint.amount;
    const Vec3 gradient = lamp_.needs_gradient() ? gradient_at(frame_, sampler_, ray_.at(tick)) : Vec3{};
    colour_ = colour_ + lamp_.shade(frame_, ray_, tick, unshaded.tint, gradient);
    unshaded = {};
  }

  const FrameParams& frame_;
  const Sampler& sampler_;
  const Lamp& lamp_;
  const Ray& ray_;
  Vec3 colour_{};
  float transmittance_ = 1;
  float last_value_ = 0;
};

struct Landing {
  float tick, stride;
};

// The last tick before `exit` that is `phase` of a voxel past a whole voxel from the ray's entry.
PITCHLIGHT_KERNEL float landing_before(float exit, float phase) {
  const float voxels = exit * (1.0f / ticks_per_voxel) - (phase + 0.5f);
  return ((voxels + rounder) - rounder + phase) * ticks_per_voxel;
}

// Crosses empty cells, if there are any.
PITCHLIGHT_KERNEL Landing leap(const FrameParams& frame, const Ray& ray, float tick, float phase) {
  if (frame.grid.cells == nullptr) return {tick, frame.stride};
  while (true) {
    const Vec3 index = frame.grid.cell_of(ray.at(tick));
    const Cell cell = frame.grid.at(index);
    if (cell.clearance != 0) {
      const float landing = landing_before(exit_tick(ray, index, cell.clearance), phase);
      if (landing >= tick + ticks_per_voxel) {
        tick = landing;
        if (tick < ray.length) continue;
      }
    }
    return {tick, static_cast<float>(cell.stride)};
  }
}

// `jitter`, from 0 to 1, shifts the samples, which turns what error is left from rings into faint noise.
template <Marcher Kind, class Sampler, class Lamp>
PITCHLIGHT_KERNEL Tint composite(const FrameParams& frame, const Sampler& sampler, const Lamp& lamp,
                                 const Ray& ray, float jitter) {
  Compositor<Kind, Sampler, Lamp> compositor(frame, sampler, lamp, ray);
  float tick = 0;
  while (tick < ray.length && !compositor.opaque()) {
    const Landing landing = leap(frame, ray, tick, jitter);
    const bool continues = landing.tick == tick && tick > 0;
    // With skipping off, the empty stretch is sampled too, and the rest at the very same points.
    while (!frame.skip_empty && tick < smaller(landing.tick, ray.length)) {
      compositor.add_batch(tick, ticks_per_voxel, smaller(landing.tick, ray.length), false);
      tick += ticks_per_voxel * batch_samples;
    }
    if (landing.tick >= ray.length) break;
    // A ray that starts without a leap takes its shift from a shorter first batch.
    const float stride = landing.tick == 0 ? landing.stride * (1 - jitter / batch_samples) : landing.stride;
    compositor.add_batch(landing.tick, stride, ray.length, continues);
    tick = landing.tick + stride * batch_samples;
  }
  return compositor.result();
}

}  // namespace pitchlight::kernel
