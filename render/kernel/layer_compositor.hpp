#pragma once

#include "render/kernel/medium_segments.hpp"

namespace pitchlight::kernel {

// A layer's segments of a batch are lit together, at their centre, where they add less to a pixel's opacity.
inline constexpr float worth_shading_apart = 0.05f;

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
        segments_(medium, ray),
        count_(count),
        jitter_(jitter),
        finds_depth_(finds_depth),
        last_values_(last_values),
        labels_(view_, medium.labels(), lamp, ray) {}

  PITCHLIGHT_KERNEL Seen run() {
    walk([&](float tick) { return segments_.for_leaping(tick, count_); }, *this, ray_.length,
         view_.skip_empty);
    if (medium_.stack.labels.shown) colour_ = colour_ + labels_.light();
    return {{colour_, 1 - transmittance_}, depth_.tick};
  }

  PITCHLIGHT_KERNEL bool done() const { return transmittance_ < least_transmittance; }
  PITCHLIGHT_KERNEL float landing(float tick, float ahead, float pace) const {
    return landing_in_phase(tick, ahead, pace, jitter_);
  }

  PITCHLIGHT_KERNEL float advance(float start, const SharedCell& cell, float limit, bool continues) {
    return advance(start, segments_.for_sampling(cell.tick, count_), limit, continues);
  }

  PITCHLIGHT_KERNEL float advance(float start, const Segment& segment, float limit, bool continues) {
    const bool has_labels = medium_.stack.labels.shown && (segment.idle & idle_labels) == 0;
    // Labels have hard edges, however dim they are.
    float stride = medium_.stack.labels.shown ? segment.stride
                                              : stride_behind(transmittance_, segment.stride, segment.pace);
    if (start == 0) stride *= 1 - jitter_ / batch_samples;
    Ticks ticks;
    PITCHLIGHT_UNROLL
    for (int i = 0; i <= batch_samples; ++i)
      ticks[i] = smaller(start + stride * static_cast<float>(i), limit);
    Depths sums{};
    const bool shows = add_fields(ticks, segment.idle, continues, sums);
    Numbers numbers{};
    const bool meets_labels = has_labels && read_labels(ticks, numbers);
    if (!continues || !meets_labels) labels_.leave();
    if (meets_labels) {
      absorb_with_labels(ticks, sums, numbers);
    } else if (shows) {
      PITCHLIGHT_UNROLL
      for (int i = 0; i < batch_samples; ++i) absorb(sums[i], ticks[i], ticks[i + 1]);
    }
    return ticks[batch_samples];
  }

 private:
  using Ticks = float[batch_samples + 1];
  using Numbers = int[batch_samples];
  using Depths = Tint[batch_samples];  // Optical depths, and colours times those.

  // An index that is not a constant would move the array from registers to memory.
  template <class Item>
  PITCHLIGHT_KERNEL static Item pick(const Item* items, int i) {
    static_assert(batch_samples == 4);
    return i < 2 ? (i == 0 ? items[0] : items[1]) : (i == 2 ? items[2] : items[3]);
  }

  // Returns what each unit of the optical depth adds to the pixel.
  PITCHLIGHT_KERNEL float absorb(Tint depth, float from, float to) {
    if (!(depth.amount > 0)) return 0;
    const float amount = transmittance_ - transmittance_ * expf(-depth.amount), share = amount / depth.amount;
    if (finds_depth_) depth_.note(from, to, transmittance_, transmittance_ - amount);
    transmittance_ -= amount;
    colour_ = colour_ + depth.colour * share;
    return share;
  }

  // False where all are background.
  PITCHLIGHT_KERNEL bool read_labels(const Ticks& ticks, Numbers& numbers) const {
    int any = 0;
    PITCHLIGHT_UNROLL
    for (int i = 0; i < batch_samples; ++i)
      any |= numbers[i] = labels_.number_at(0.5f * (ticks[i] + ticks[i + 1]));
    return any != 0;
  }

  // Not unrolled, since a label's gradient is much code.
  PITCHLIGHT_KERNEL void absorb_with_labels(const Ticks& ticks, const Depths& sums, const Numbers& numbers) {
    PITCHLIGHT_UNROLL_IF(false)
    for (int i = 0; i < batch_samples && !done(); ++i) {
      const float from = pick(ticks, i), to = pick(ticks + 1, i);
      if (!(from < to)) return;
      const Tint own = labels_.move_to(pick(numbers, i), 0.5f * (from + to), transmittance_) *
                       ((to - from) * ray_.world_per_tick);
      labels_.add(own * absorb(pick(sums, i) + Tint{{}, own.amount}, from, to));
    }
  }

  // Returns whether it may have added anything.
  PITCHLIGHT_KERNEL bool add_fields(const Ticks& ticks, std::uint32_t idle, bool continues, Depths& sums) {
    const std::uint32_t held = continues ? held_ : 0;
    held_ = 0;
    bool shows = false;
    PITCHLIGHT_UNROLL_IF(Fields::usual)
    for (int field = 0; field < Fields::room; field = medium_.part_after(field)) {
      if (field >= count_) break;
      if (medium_.is_colour(field) || (!Fields::usual && !medium_.layer_of(field).interpolate)) {
        add_points(field, ticks, sums);
        shows = true;
      } else if ((idle >> field & 1U) == 0) {
        shows |= add_means(field, ticks, (held >> field & 1U) != 0, sums);
      }
    }
    return shows;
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

  PITCHLIGHT_KERNEL bool add_means(int field, const Ticks& whole, bool continues, Depths& sums) {
    const LayerParams& layer = medium_.layer_of(field);
    const PlacedRay own = medium_.ray_in(field, ray_);
    Ticks ticks, values;
    PITCHLIGHT_UNROLL
    for (int i = 0; i <= batch_samples; ++i)
      ticks[i] = Fields::usual ? whole[i] : clamp(whole[i], own.near, own.far);
    if (!Fields::usual && !(ticks[0] < ticks[batch_samples])) return false;
    values[0] = continues ? last_values_[field] : medium_.sampler(field).at(own.ray.at(ticks[0]));
    PITCHLIGHT_UNROLL_IF(Fields::usual)
    for (int i = 1; i <= batch_samples; ++i) values[i] = medium_.own_value(field, own.ray.at(ticks[i]));
    held_ |= 1U << field;
    last_values_[field] = values[batch_samples];
    float greatest = -INFINITY;
    PITCHLIGHT_UNROLL
    for (const float value : values) greatest = larger(value, greatest);
    if (!(greatest > layer.transfer.clear_below)) return false;
    Depths depths;
    integrate(layer, ticks, values, depths);
    add_lit(field, layer, ticks, depths, sums);
    return true;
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
  MediumSegments<Fields> segments_;
  int count_;
  float jitter_;
  bool finds_depth_;
  float* last_values_;
  std::uint32_t held_ = 0;  // A bit for each field that the last batch left a value of.
  Vec3 colour_{};
  float transmittance_ = 1;
  DepthFinder depth_;
  LabelTrail<typename Medium<Fields>::Fetch, Lamp> labels_;
};

}  // namespace pitchlight::kernel
