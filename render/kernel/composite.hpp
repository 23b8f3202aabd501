#pragma once

#include <type_traits>
#include <utility>

#include "render/kernel/grid_walk.hpp"
#include "render/kernel/shading.hpp"

// Direct volume rendering with a pre-integrated transfer function.
namespace pitchlight::kernel {

inline constexpr float least_transmittance = 0.004f;

// Segments of a batch are shaded together, at their centre, until they add this much to a pixel's opacity.
inline constexpr float worth_shading = 0.045f;

inline constexpr float stride_growth = 0.6f;  // Times the inverse root of the transmittance.

// An error shows by the light that is left, so behind other matter short strides grow, at most to twice as
// long and to two voxels.
PITCHLIGHT_KERNEL float stride_behind(float transmittance, float stride, float pace) {
  const float grown = stride * smaller(stride_growth * inverse_sqrt(transmittance), 2);
  return larger(smaller(grown, 2 * ticks_per_voxel * pace), stride);
}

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

// Takes the place of LabelsOnGrid, and costs nothing.
struct NoLabels {};

// Of one layer, or of `Count` on one grid where the sampler reads them all at once.
template <Marcher Kind, class Sampler, class Lamp, class Depth, int Count = 1, class Labels = NoLabels>
class Compositor {
 public:
  // `jitter`, from 0 to 1, shifts the samples, which turns what error is left from rings into faint noise.
  PITCHLIGHT_KERNEL Compositor(const View& view, const LayerParams* layers, const Sampler& sampler,
                               const Lamp& lamp, const Ray& ray, float jitter, const Labels& labels = {})
      : view_(view),
        layers_(layers),
        sampler_(sampler),
        lamp_(lamp),
        ray_(ray),
        jitter_(jitter),
        labels_(labels) {}

  PITCHLIGHT_KERNEL Seen run() {
    add(0, ray_.length);
    if constexpr (labelled) colour_ = colour_ + labels_.light();
    return seen();
  }

  // Composites the part of the ray between two ticks behind what it has.
  PITCHLIGHT_KERNEL void add(float from, float to) {
    first_tick_ = from;
    walk([this](float tick) { return sampler_.segment(layers_->grid, ray_, tick); }, *this, to,
         view_.skip_empty, from);
  }

  PITCHLIGHT_KERNEL Seen seen() const { return {{colour_, 1 - transmittance_}, depth_.tick}; }

  PITCHLIGHT_KERNEL bool done() const { return transmittance_ < least_transmittance; }
  PITCHLIGHT_KERNEL float landing(float tick, float ahead, float pace) const {
    return landing_in_phase(tick, ahead, pace, jitter_);
  }

  PITCHLIGHT_KERNEL float advance(float start, const auto& segment, float limit, bool continues) {
    float stride = stride_behind(transmittance_, segment.stride, segment.pace);
    if constexpr (labelled) stride = labels_.stride_in(segment);
    // A ray that starts without a leap takes its shift from a shorter first batch. In a brick of thin haze it
    // takes none: neighbours then read the same few planes of voxels, and not all of them.
    const bool shifts = start == first_tick_ && !(takes_short_runs<Sampler> && stride > 2 * ticks_per_voxel);
    if (shifts) stride *= 1 - jitter_ / batch_samples;
    if constexpr (takes_short_runs<Sampler>) {
      // The last batch may be longer, or each run would waste half of one.
      const float rest = (limit - start) * (1.001f / batch_samples);
      if (rest < 1.75f * stride) stride = larger(rest, stride);
      // A run that begins where the last one ended needs no first sample.
      continues = start == last_tick_;
    }
    Batch ticks;
    Value values[batch_samples];
    PITCHLIGHT_UNROLL
    for (int i = 0; i < batch_samples; ++i)
      ticks[i] = smaller(start + stride * static_cast<float>(i + 1), limit);
    const Value first_value = continues ? last_value_ : sampler_.at(ray_.at(start));
    sampler_.along(ray_, ticks, values);
    if constexpr (Kind == Marcher::general) mend_along(*layers_, sampler_, ray_, ticks, values);
    last_value_ = values[batch_samples - 1];
    last_tick_ = ticks[batch_samples - 1];

    // Most batches in a cell that is not empty still meet nothing.
    bool shows = false;
    if constexpr (labelled) shows = labels_.read(start, ticks, segment, continues);
    PITCHLIGHT_UNROLL
    for (int layer = 0; layer < Count; ++layer) {
      float greatest = larger(value_of(first_value, layer), -INFINITY);
      PITCHLIGHT_UNROLL
      for (const Value& value : values) greatest = larger(value_of(value, layer), greatest);
      shows |= greatest > layers_[layer].transfer.clear_below;
    }
    if (shows) add_batch(start, first_value, ticks, values);
    return ticks[batch_samples - 1];
  }

 private:
  using Batch = float[batch_samples];
  using Value = decltype(std::declval<Sampler>().at({}));

  static constexpr bool labelled = !std::is_same_v<Labels, NoLabels>;

  struct Unshaded {
    Tint tints[Count];
    float amount;
    float moment;  // The tick at which it is centred, times its amount.
  };

  PITCHLIGHT_KERNEL void add_batch(float start, const Value& first_value, const Batch& ticks,
                                   const Value (&values)[batch_samples]) {
    if constexpr (Kind == Marcher::general) {
      // Not unrolled, since each segment is much code.
      float from = first_value, from_tick = start;
      for (int i = 0; i < batch_samples; ++i) {
        const float to = pick(values, i), to_tick = pick(ticks, i);
        // Values between two nearest-voxel samples do not occur, so the later one stands for its whole
        // segment.
        add_segment(layers_->transfer.span(layers_->interpolate ? from : to, to), from_tick, to_tick);
        from = to;
        from_tick = to_tick;
      }
    } else {
      Unshaded unshaded{};
      TableNode nodes[Count];
      PITCHLIGHT_UNROLL
      for (int layer = 0; layer < Count; ++layer)
        nodes[layer] = layers_[layer].transfer.node(value_of(first_value, layer), 0);
      PITCHLIGHT_UNROLL
      for (int i = 0; i < batch_samples; ++i) {
        TableSpan spans[Count];
        PITCHLIGHT_UNROLL
        for (int layer = 0; layer < Count; ++layer) {
          const TransferView& transfer = layers_[layer].transfer;
          const TableNode next = transfer.node(value_of(values[i], layer), (i + 1) % 2);
          spans[layer] = transfer.between(nodes[layer], next, (i + 1) % 2);
          nodes[layer] = next;
        }
        gather(spans, i, i == 0 ? start : ticks[i - 1], ticks[i], unshaded);
        if (Kind == Marcher::lit && unshaded.amount > (i + 1 < batch_samples ? worth_shading : 0))
          shade(unshaded);
      }
    }
  }

  // An index that is not a constant would move the array from registers to memory.
  PITCHLIGHT_KERNEL static float pick(const Batch& batch, int i) {
    static_assert(batch_samples == 4);
    return i < 2 ? (i == 0 ? batch[0] : batch[1]) : (i == 2 ? batch[2] : batch[3]);
  }

  // From the sums of a span to base-2 optical depths.
  PITCHLIGHT_KERNEL float depth_per_count(const LayerParams& layer, const TableSpan& span,
                                          float ticks) const {
    return ticks * (ray_.world_per_tick * (layer.units_per_length * layer.transfer.quantum)) / span.nodes;
  }

  // Returns what that depth adds to the pixel's opacity.
  PITCHLIGHT_KERNEL float absorb(float depth, float from, float to) {
    const float amount = transmittance_ - transmittance_ * exp2f(-depth);
    depth_.note(from, to, transmittance_, transmittance_ - amount);
    transmittance_ -= amount;
    return amount;
  }

  PITCHLIGHT_KERNEL void add_segment(const TableSpan& span, float from, float to) {
    const LayerParams& layer = *layers_;
    float depth = span.sum.amount * depth_per_count(layer, span, to - from);
    if (!(depth > 0)) return;  // Clear, or NaN.
    const float middle = 0.5f * (from + to);
    const Vec3 gradient =
        layer.weighted || layer.material.shaded ? gradient_at(layer, sampler_, ray_.at(middle)) : Vec3{};
    if (layer.weighted) depth *= gradient_weight(view_, layer, gradient);
    const float amount = absorb(depth, from, to);
    const Tint tint{span.sum.colour * (amount / span.sum.amount), amount};
    colour_ = colour_ + lamp_.shade(view_, layer.material, ray_, middle, tint, gradient);
  }

  // The layers' extinctions add, and each gives its colour in proportion.
  PITCHLIGHT_KERNEL void gather(const TableSpan (&spans)[Count], [[maybe_unused]] int sample, float from,
                                float to, Unshaded& unshaded) {
    float factors[Count], depth = 0;
    PITCHLIGHT_UNROLL
    for (int layer = 0; layer < Count; ++layer) {
      factors[layer] = depth_per_count(layers_[layer], spans[layer], to - from);
      const float own = spans[layer].sum.amount * factors[layer];
      depth = layer == 0 ? own : depth + own;
    }
    const float middle = 0.5f * (from + to);
    Tint label{};
    if constexpr (labelled)
      label = labels_.density(sample, middle, transmittance_) * ((to - from) * ray_.world_per_tick / ln_2);
    const float all = labelled ? depth + label.amount : depth;
    if (!(all > 0)) return;  // Clear, or NaN.
    const float amount = absorb(all, from, to), share = amount / all, own = labelled ? depth * share : amount;
    if constexpr (labelled) labels_.add(label * share);
    PITCHLIGHT_UNROLL
    for (int layer = 0; layer < Count; ++layer) {
      const Tint tint = spans[layer].sum * (factors[layer] * share);
      if constexpr (Kind == Marcher::lit) {
        unshaded.tints[layer] = unshaded.tints[layer] + tint;
      } else {
        colour_ = colour_ + tint.colour;
      }
    }
    unshaded.amount += own;
    unshaded.moment += middle * own;
  }

  PITCHLIGHT_KERNEL void shade(Unshaded& unshaded) {
    const float tick = unshaded.moment / unshaded.amount;
    // The key light also takes unshaded matter this way.
    const bool shaded = is_headlamp<Lamp> || layers_->material.shaded;
    using Differences = decltype(sampler_.differences({}));
    const Differences differences = shaded ? sampler_.differences(ray_.at(tick)) : Differences{};
    if constexpr (Count == 1) unshaded.tints[0].amount = unshaded.amount;  // Spares a sum.
    PITCHLIGHT_UNROLL
    for (int i = 0; i < Count; ++i) {
      const Vec3 gradient = value_of(differences, i) * layers_[i].transfer.gradient_unit;
      colour_ = colour_ + lamp_.shade(view_, layers_[i].material, ray_, tick, unshaded.tints[i], gradient);
    }
    unshaded = {};
  }

  const View& view_;
  const LayerParams* layers_;
  const Sampler& sampler_;
  const Lamp& lamp_;
  const Ray& ray_;
  float jitter_;
  Labels labels_;
  Vec3 colour_{};
  float transmittance_ = 1;
  float first_tick_ = 0, last_tick_ = -1;
  Value last_value_{};
  Depth depth_;
};

}  // namespace pitchlight::kernel
