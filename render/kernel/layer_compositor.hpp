#pragma once

#include "render/kernel/medium_segments.hpp"

namespace pitchlight::kernel {

// A layer's segments of a batch are lit together, at their centre, where they add less to a pixel's opacity.
inline constexpr float worth_shading_apart = 2 * worth_shading;

// Several layers along one ray, a batch at a time. Where they overlap, their extinctions add, and each gives
// its colour in proportion.
template <class Fields, class Lamp>
class LayerCompositor {
 public:
  // It takes the labels and the first `count` fields. `last_values` is room for a value of each: as a member,
  // an array would put the whole object in memory, and on a GPU all that it refers to as well.
  PITCHLIGHT_KERNEL LayerCompositor(const Medium<Fields>& medium, const Lamp& lamp, const Ray& ray, int count,
                                    float jitter, bool finds_depth, float* last_values)
      : medium_(medium),
        view_(medium.stack.view),
        lamp_(lamp),
        ray_(ray),
        count_(count),
        jitter_(jitter),
        finds_depth_(finds_depth),
        last_values_(last_values) {}

  PITCHLIGHT_KERNEL Seen run() {
    const MediumSegments<Fields> ahead(medium_, ray_);
    walk([&](float tick) { return ahead.for_sampling(tick, count_); }, *this, ray_.length, view_.skip_empty);
    return {{colour_, 1 - transmittance_}, depth_.tick};
  }

  PITCHLIGHT_KERNEL bool done() const { return transmittance_ < least_transmittance; }
  PITCHLIGHT_KERNEL bool leap(float& tick, float exit, float pace) const {
    return leap_in_phase(tick, exit, pace, jitter_);
  }

  PITCHLIGHT_KERNEL float advance(float start, const Segment& segment, float limit, bool continues) {
    const float stride = start == 0 ? segment.stride * (1 - jitter_ / batch_samples) : segment.stride;
    Ticks ticks;
    PITCHLIGHT_UNROLL
    for (int i = 0; i <= batch_samples; ++i)
      ticks[i] = smaller(start + stride * static_cast<float>(i), limit);
    const std::uint32_t held = continues ? held_ : 0;
    held_ = 0;
    Depths sums{};
    for (int field = 0; field < count_; field = medium_.part_after(field)) {
      if (medium_.is_colour(field) || (!Fields::usual && !medium_.layer_of(field).interpolate)) {
        add_points(field, ticks, sums);
      } else if ((segment.idle >> field & 1U) == 0) {
        add_means(field, ticks, (held >> field & 1U) != 0, sums);
      }
    }
    const bool has_labels = medium_.stack.labels.shown && (segment.idle & idle_labels) == 0;
    if (!continues || !has_labels) labels_.leave();
    has_labels ? absorb_with_labels(ticks, sums) : absorb_all(ticks, sums);
    return ticks[batch_samples];
  }

 private:
  using Ticks = float[batch_samples + 1];
  using Depths = Tint[batch_samples];  // Optical depths, and colours times those.

  // An index that is not a constant would move the array from registers to memory.
  template <class Item>
  PITCHLIGHT_KERNEL static Item pick(const Item* items, int i) {
    static_assert(batch_samples == 4);
    return i < 2 ? (i == 0 ? items[0] : items[1]) : (i == 2 ? items[2] : items[3]);
  }

  PITCHLIGHT_KERNEL void absorb(Tint depth, float from, float to) {
    if (!(depth.amount > 0)) return;
    const float amount = transmittance_ - transmittance_ * expf(-depth.amount);
    if (finds_depth_) depth_.note(from, to, transmittance_, transmittance_ - amount);
    transmittance_ -= amount;
    colour_ = colour_ + depth.colour * (amount / depth.amount);
  }

  PITCHLIGHT_KERNEL void absorb_all(const Ticks& ticks, const Depths& sums) {
    PITCHLIGHT_UNROLL
    for (int i = 0; i < batch_samples; ++i) absorb(sums[i], ticks[i], ticks[i + 1]);
  }

  // Not unrolled, since a label's gradient is much code.
  PITCHLIGHT_KERNEL void absorb_with_labels(const Ticks& ticks, const Depths& sums) {
    PITCHLIGHT_UNROLL_IF(false)
    for (int i = 0; i < batch_samples && !done(); ++i) {
      const float from = pick(ticks, i), to = pick(ticks + 1, i);
      if (from < to)
        absorb(pick(sums, i) + labels_.between(view_, medium_.labels(), lamp_, ray_, from, to), from, to);
    }
  }

  // For colours and nearest voxels, whose middle sample stands for its whole segment.
  PITCHLIGHT_KERNEL void add_points(int field, const Ticks& ticks, Depths& sums) const {
    PITCHLIGHT_UNROLL_IF(false)
    for (int i = 0; i < batch_samples; ++i) {
      const float middle = 0.5f * (ticks[i] + ticks[i + 1]);
      const Part part = medium_.field_part(field, ray_.at(middle));
      const Tint depth = part.density * ((ticks[i + 1] - ticks[i]) * ray_.world_per_tick);
      if (!(depth.amount > 0)) continue;
      const Material material = medium_.material(part);
      const Vec3 gradient = material.shaded ? medium_.gradient(part.field, ray_.at(middle)) : Vec3{};
      sums[i] = sums[i] + Tint{lamp_.shade(view_, material, ray_, middle, depth, gradient), depth.amount};
    }
  }

  PITCHLIGHT_KERNEL void add_means(int field, const Ticks& whole, bool continues, Depths& sums) {
    const LayerParams& layer = medium_.layer_of(field);
    const PlacedRay own = medium_.ray_in(field, ray_);
    Ticks ticks, values;
    PITCHLIGHT_UNROLL
    for (int i = 0; i <= batch_samples; ++i)
      ticks[i] = Fields::usual ? whole[i] : clamp(whole[i], own.near, own.far);
    if (!Fields::usual && !(ticks[0] < ticks[batch_samples])) return;
    float greatest = values[0] =
        continues ? last_values_[field] : medium_.sampler(field).at(own.ray.at(ticks[0]));
    PITCHLIGHT_UNROLL_IF(Fields::usual)
    for (int i = 1; i <= batch_samples; ++i) {
      values[i] = medium_.own_value(field, own.ray.at(ticks[i]));
      greatest = larger(values[i], larger(greatest, -INFINITY));
    }
    last_values_[field] = values[batch_samples];
    held_ |= 1U << field;
    if (!(greatest > layer.transfer.clear_below)) return;
    Depths depths;
    integrate(layer, ticks, values, depths);
    add_lit(field, layer, ticks, depths, sums);
  }

  PITCHLIGHT_KERNEL void integrate(const LayerParams& layer, const Ticks& ticks, const Ticks& values,
                                   Depths& depths) const {
    const TransferView& transfer = layer.transfer;
    const float per_tick = ray_.world_per_tick * layer.units_per_length * transfer.quantum * ln_2;
    const bool has_knots = transfer.exact.count > 0;
    TableNode from = has_knots ? TableNode{} : transfer.node(values[0], 0);
    PITCHLIGHT_UNROLL_IF(Fields::usual)
    for (int i = 0; i < batch_samples; ++i) {
      const TableNode to = has_knots ? TableNode{} : transfer.node(values[i + 1], (i + 1) % 2);
      const TableSpan span = has_knots ? TableSpan{transfer.exact.mean(values[i], values[i + 1]), 1}
                                       : transfer.between(from, to, (i + 1) % 2);
      const Tint depth = span.sum * ((ticks[i + 1] - ticks[i]) * per_tick / span.nodes);
      depths[i] = Fields::usual || depth.amount > 0 ? depth : Tint{};  // Not NaN.
      from = to;
    }
  }

  PITCHLIGHT_KERNEL void add_lit(int field, const LayerParams& layer, const Ticks& ticks,
                                 const Depths& depths, Depths& sums) const {
    float total = 0, moment = 0;
    PITCHLIGHT_UNROLL
    for (int i = 0; i < batch_samples; ++i) {
      total += depths[i].amount;
      moment += depths[i].amount * 0.5f * (ticks[i] + ticks[i + 1]);
    }
    const bool together = !layer.weighted && transmittance_ * total < worth_shading_apart;
    bool lit = false;
    float on_colour = 0, highlight = 0, weight = 1;
    PITCHLIGHT_UNROLL_IF(Fields::usual)
    for (int i = 0; i < batch_samples; ++i) {
      if (!(depths[i].amount > 0)) continue;
      if (!together || !lit) {
        const float tick = together ? moment / total : 0.5f * (ticks[i] + ticks[i + 1]);
        const Vec3 gradient =
            layer.material.shaded || layer.weighted ? medium_.gradient(field, ray_.at(tick)) : Vec3{};
        if (layer.weighted) weight = gradient_weight(view_, layer, gradient);
        // Lamps are white, so pure red shows both what they do to a colour and what they add to it.
        const Vec3 red = lamp_.shade(view_, layer.material, ray_, tick, {{1, 0, 0}, 1}, gradient);
        on_colour = (red.x - red.y) * weight;
        highlight = red.y * weight;
        lit = true;
      }
      const float white = highlight * depths[i].amount;
      sums[i] =
          sums[i] + Tint{depths[i].colour * on_colour + Vec3{white, white, white}, depths[i].amount * weight};
    }
  }

  const Medium<Fields>& medium_;
  const View& view_;
  const Lamp& lamp_;
  const Ray& ray_;
  int count_;
  float jitter_;
  bool finds_depth_;
  float* last_values_;
  std::uint32_t held_ = 0;  // A bit for each field that the last batch left a value of.
  Vec3 colour_{};
  float transmittance_ = 1;
  DepthFinder depth_;
  LabelTrail labels_;
};

}  // namespace pitchlight::kernel
