#pragma once

#include <type_traits>

#include "render/kernel/grid_walk.hpp"
#include "render/kernel/shading.hpp"

// Direct volume rendering with a pre-integrated transfer function.
namespace pitchlight::kernel {

inline constexpr float least_transmittance = 0.004f;

// Segments of a batch are shaded together, at their centre, until they add this much to a pixel's opacity.
inline constexpr float worth_shading = 0.025f;

// The depth of translucent matter: where half of the light is gone, or else where most of it was absorbed.
struct DepthFinder {
  float tick = -1, strongest = 0;

  // Transmittance falls from `before` to `after` between two ticks.
  PITCHLIGHT_KERNEL void note(float from, float to, float before, float after) {
    if (before <= 0.5f) return;
    if (after <= 0.5f) {
      tick = mix(from, to, log2f(2 * before) / log2f(before / larger(after, 1e-20f)));
    } else if (before - after > strongest * (to - from)) {
      strongest = (before - after) / (to - from);
      tick = 0.5f * (from + to);
    }
  }
};

// Takes its place on a film with no depth, and costs nothing.
struct NoDepth {
  static constexpr float tick = -1;

  PITCHLIGHT_KERNEL void note(float /*from*/, float /*to*/, float /*before*/, float /*after*/) {}
};

// True of a Sampler that is taken along a ray in many parts.
template <class Sampler>
inline constexpr bool takes_short_runs = false;

template <Marcher Kind, class Sampler, class Lamp, class Depth>
class Compositor {
 public:
  // `jitter`, from 0 to 1, shifts the samples, which turns what error is left from rings into faint noise.
  PITCHLIGHT_KERNEL Compositor(const View& view, const LayerParams& layer, const Sampler& sampler,
                               const Lamp& lamp, const Ray& ray, float jitter)
      : view_(view), layer_(layer), sampler_(sampler), lamp_(lamp), ray_(ray), jitter_(jitter) {}

  PITCHLIGHT_KERNEL Seen run() {
    add(0, ray_.length);
    return seen();
  }

  // Composites the part of the ray between two ticks behind what it has.
  PITCHLIGHT_KERNEL void add(float from, float to) {
    first_tick_ = from;
    walk([this](float tick) { return sampler_.segment(layer_.grid, ray_, tick); }, *this, to,
         view_.skip_empty, from);
  }

  PITCHLIGHT_KERNEL Seen seen() const { return {{colour_, 1 - transmittance_}, depth_.tick}; }

  PITCHLIGHT_KERNEL bool done() const { return transmittance_ < least_transmittance; }
  PITCHLIGHT_KERNEL bool leap(float& tick, float exit, float pace) const {
    return leap_in_phase(tick, exit, pace, jitter_);
  }

  PITCHLIGHT_KERNEL float advance(float start, const auto& segment, float limit, bool continues) {
    // A ray that starts without a leap takes its shift from a shorter first batch.
    float stride = start == first_tick_ ? segment.stride * (1 - jitter_ / batch_samples) : segment.stride;
    if constexpr (takes_short_runs<Sampler>) {
      // The last batch may be half as long again, or each run would waste half of one.
      const float rest = (limit - start) * (1.001f / batch_samples);
      if (rest < 1.5f * stride) stride = rest;
      // A run that begins where the last one ended needs no first sample.
      continues = start == last_tick_;
    }
    float ticks[batch_samples], values[batch_samples];
    PITCHLIGHT_UNROLL
    for (int i = 0; i < batch_samples; ++i)
      ticks[i] = smaller(start + stride * static_cast<float>(i + 1), limit);
    const float first_value = continues ? last_value_ : sampler_.at(ray_.at(start));
    sampler_.along(ray_, ticks, values);
    if constexpr (Kind == Marcher::general) mend_along(layer_, sampler_, ray_, ticks, values);
    last_value_ = values[batch_samples - 1];
    last_tick_ = ticks[batch_samples - 1];

    // Most batches in a cell that is not empty still meet nothing.
    float greatest = larger(first_value, -INFINITY);
    PITCHLIGHT_UNROLL
    for (const float value : values) greatest = larger(value, greatest);
    if (greatest > layer_.transfer.clear_below) add_batch(start, first_value, ticks, values);
    return ticks[batch_samples - 1];
  }

 private:
  using Batch = float[batch_samples];

  struct Unshaded {
    Tint tint;
    float moment;  // The tick at which it is centred, times its amount.
  };

  PITCHLIGHT_KERNEL void add_batch(float start, float first_value, const Batch& ticks, const Batch& values) {
    const TransferView& transfer = layer_.transfer;
    Unshaded unshaded{};
    if constexpr (Kind == Marcher::general) {
      // Not unrolled, since each segment is much code.
      float from = first_value, from_tick = start;
      for (int i = 0; i < batch_samples; ++i) {
        const float to = pick(values, i), to_tick = pick(ticks, i);
        // Values between two nearest-voxel samples do not occur, so the later one stands for its whole
        // segment.
        absorb(transfer.span(layer_.interpolate ? from : to, to), from_tick, to_tick, unshaded);
        from = to;
        from_tick = to_tick;
      }
    } else {
      TableNode from = transfer.node(first_value, 0);
      PITCHLIGHT_UNROLL
      for (int i = 0; i < batch_samples; ++i) {
        const TableNode to = transfer.node(values[i], (i + 1) % 2);
        absorb(transfer.between(from, to, (i + 1) % 2), i == 0 ? start : ticks[i - 1], ticks[i], unshaded);
        if (Kind == Marcher::lit && unshaded.tint.amount > (i + 1 < batch_samples ? worth_shading : 0))
          shade(unshaded);
        from = to;
      }
    }
  }

  // An index that is not a constant would move the array from registers to memory.
  PITCHLIGHT_KERNEL static float pick(const Batch& batch, int i) {
    static_assert(batch_samples == 4);
    return i < 2 ? (i == 0 ? batch[0] : batch[1]) : (i == 2 ? batch[2] : batch[3]);
  }

  PITCHLIGHT_KERNEL void absorb(const TableSpan& span, float from, float to, Unshaded& unshaded) {
    const float depth_per_tick = ray_.world_per_tick * layer_.units_per_length * layer_.transfer.quantum;
    float depth = span.sum.amount * (to - from) * depth_per_tick / span.nodes;
    if (!(depth > 0)) return;  // Clear, or NaN.

    [[maybe_unused]] const float middle = 0.5f * (from + to);
    [[maybe_unused]] Vec3 gradient{};
    if constexpr (Kind == Marcher::general) {
      if (layer_.weighted || layer_.material.shaded)
        gradient = gradient_at(layer_, sampler_, ray_.at(middle));
      if (layer_.weighted) depth *= gradient_weight(view_, layer_, gradient);
    }
    const float amount = transmittance_ - transmittance_ * exp2f(-depth);
    depth_.note(from, to, transmittance_, transmittance_ - amount);
    transmittance_ -= amount;
    const Tint tint{span.sum.colour * (amount / span.sum.amount), amount};
    if constexpr (Kind == Marcher::general) {
      colour_ = colour_ + lamp_.shade(view_, layer_.material, ray_, middle, tint, gradient);
    } else if constexpr (Kind == Marcher::lit) {
      unshaded = {unshaded.tint + tint, unshaded.moment + middle * amount};
    } else {
      colour_ = colour_ + tint.colour;
    }
  }

  PITCHLIGHT_KERNEL void shade(Unshaded& unshaded) {
    const float tick = unshaded.moment / unshaded.tint.amount;
    // The key light also takes unshaded matter this way.
    const bool shaded = std::is_same_v<Lamp, Headlamp> || layer_.material.shaded;
    const Vec3 gradient = shaded ? plain_gradient(layer_, sampler_, ray_.at(tick)) : Vec3{};
    colour_ = colour_ + lamp_.shade(view_, layer_.material, ray_, tick, unshaded.tint, gradient);
    unshaded = {};
  }

  const View& view_;
  const LayerParams& layer_;
  const Sampler& sampler_;
  const Lamp& lamp_;
  const Ray& ray_;
  float jitter_;
  Vec3 colour_{};
  float transmittance_ = 1;
  float first_tick_ = 0, last_tick_ = -1, last_value_ = 0;
  Depth depth_;
};

}  // namespace pitchlight::kernel
