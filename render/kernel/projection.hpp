#pragma once

#include <cfloat>
#include <type_traits>

#include "render/kernel/grid_walk.hpp"
#include "render/kernel/shading.hpp"

// The modes that reduce a ray to one value: projections and the isosurface.
namespace pitchlight::kernel {

// Between the samples of a first look for a ray's extreme. Packed ones take more bytes to fetch.
inline constexpr int scout_strides = 12, packed_scout_strides = 20;

inline constexpr int refining_rounds = 3;  // Each narrows down a surface to a fifth.

PITCHLIGHT_KERNEL Seen projected(const LayerParams& layer, float value, float tick) {
  const Tint tint = layer.transfer.tint(value);
  return {{tint.colour * tint.amount, tint.amount}, tick};
}

PITCHLIGHT_KERNEL Seen lit_surface(const LayerParams& layer, float value, float cosine, float tick) {
  return {{illuminate(layer.material, {layer.transfer.tint(value).colour, 1}, cosine), 1}, tick};
}

// What they share: samples that are evenly spaced, so that skipping only leaves some out.
template <class Sampler>
class EvenSamples {
 public:
  PITCHLIGHT_KERNEL EvenSamples(const View& view, const LayerParams& layer, const Sampler& sampler,
                                const Ray& ray)
      : view_(view), layer_(layer), sampler_(sampler), ray_(ray) {}

  // A tick past the ray's end stands for the end itself.
  PITCHLIGHT_KERNEL auto ahead(float tick) const {
    return sampler_.segment(layer_.grid, ray_, smaller(tick, ray_.length));
  }

  PITCHLIGHT_KERNEL float landing(float tick, float ahead, float pace) const {
    const float stride = layer_.stride * pace;
    return ahead > larger(tick, ray_.length) ? longest_ray : tick + stride * floorf((ahead - tick) / stride);
  }

 protected:
  struct Batch {
    float ticks[batch_samples];
    decltype(std::declval<Sampler>().at({})) values[batch_samples];
  };

  template <class Mode>
  PITCHLIGHT_KERNEL void walk_with(Mode& mode) const {
    walk([&](float tick) { return mode.ahead(tick); }, mode, ray_.length + layer_.stride, view_.skip_empty);
  }

  PITCHLIGHT_KERNEL Batch sample(float tick, float stride) const {
    Batch batch;
    PITCHLIGHT_UNROLL
    for (int i = 0; i < batch_samples; ++i)
      batch.ticks[i] = smaller(tick + stride * static_cast<float>(i), ray_.length);
    sampler_.along(ray_, batch.ticks, batch.values);
    return batch;
  }

  const View& view_;
  const LayerParams& layer_;
  const Sampler& sampler_;
  const Ray& ray_;
};

// A block of cells, which is empty for a ray once it has values that none in the block can beat.
struct BlockSegment {
  const Ray* ray;
  Vec3 first_cell;
  int clearance;  // Of that cell.
  bool beaten;
  static constexpr float pace = 1;

  PITCHLIGHT_KERNEL bool is_empty() const { return beaten; }
  // Far from anything, the cube of empty cells reaches further than the block does.
  PITCHLIGHT_KERNEL float exit() const {
    constexpr float to_middle = 0.5f * (block_cells - 1);
    return exit_tick(*ray, first_cell, larger(static_cast<float>(clearance) - to_middle, to_middle + 1),
                     first_cell_centre + to_middle * cell_voxels);
  }
};

// Of one layer, or of `Count` on one grid where the sampler reads them all at once.
template <class Sampler, int Count = 1>
class Extremum : public EvenSamples<Sampler> {
 public:
  PITCHLIGHT_KERNEL Extremum(const View& view, const LayerParams* layers, const Sampler& sampler,
                             const Ray& ray)
      : EvenSamples<Sampler>(view, *layers, sampler, ray), layers_(layers) {}

  PITCHLIGHT_KERNEL const Extremum& run() {
    // A quick look first finds a value that most blocks cannot beat. The second meets that same sample again.
    scouting_ = has_blocks && this->layer_.peaks.per_value > 0 && this->view_.skip_empty;
    for_each_layer([&](int i) { best_[i] = -INFINITY, best_tick_[i] = -1; });
    for (bool again = true; again; scouting_ = false) {
      // From just below what the first look found, so that few samples are worth keeping.
      for_each_layer([&](int i) {
        best_[i] = larger(just_below(smaller(best_[i], layers_[i].ceiling)), layers_[i].threshold);
      });
      again = scouting_;
      this->walk_with(*this);
    }
    for_each_layer([&](int i) { refine(i); });
    return *this;
  }

  PITCHLIGHT_KERNEL Seen seen(int i) const {
    return best_[i] == -INFINITY ? Seen{} : projected(layers_[i], best_[i] * layers_[i].sign, best_tick_[i]);
  }

  PITCHLIGHT_KERNEL bool done() const {
    bool all = true;
    for_each_layer([&](int i) { all = all && best_[i] >= layers_[i].ceiling; });
    return all;
  }

  PITCHLIGHT_KERNEL auto ahead(float tick) const {
    if constexpr (has_blocks) {
      // All of a block's cells have its level. Reading just the first keeps the reads in the caches.
      const auto first = [](float cell) {
        return same_bits<float>(same_bits<std::uint32_t>(cell) & ~(block_cells - 1U));
      };
      const Ray& ray = this->ray_;
      const Vec3 cell = this->layer_.grid.cell_on(ray.entry, ray.step, smaller(tick, ray.length));
      BlockSegment block{&ray, {first(cell.x), first(cell.y), first(cell.z)}, most_clearance, true};
      const std::size_t offset = this->layer_.grid.offset_of(block.first_cell);
      for_each_layer([&](int i) {
        const Cell own = layers_[i].grid.cells[offset];
        block.clearance = clamp(own.clearance, 0, block.clearance);
        block.beaten &= static_cast<float>(own.stride) <= level_[i];
      });
      return block;
    } else {
      return EvenSamples<Sampler>::ahead(tick);
    }
  }

  PITCHLIGHT_KERNEL float advance(float tick, const auto& segment, float /*limit*/, bool /*continues*/) {
    constexpr int strides = Count > 1 ? packed_scout_strides : scout_strides;
    const float stride = this->layer_.stride * segment.pace * (scouting_ ? strides : 1);
    // A batch here costs less than a look at the grid.
    PITCHLIGHT_UNROLL
    for (int count = 0; count < 4; ++count) {
      if (scouting_ && count > 0) break;
      const auto batch = this->sample(tick, stride);
      if (has_better(batch)) for_each_layer([&](int i) { keep_best(i, batch); });
      tick += stride * batch_samples;
    }
    for_each_layer([&](int i) {
      if (layers_[i].peaks.per_value > 0) level_[i] = larger(layers_[i].peaks.of(best_[i]), level_[i]);
    });
    return tick;
  }

 private:
  using typename EvenSamples<Sampler>::Batch;

  static constexpr bool has_blocks =
      std::is_same_v<decltype(std::declval<Sampler>().segment({}, {}, 0)), CellSegment>;

  PITCHLIGHT_KERNEL void for_each_layer(const auto& act) const {
    PITCHLIGHT_UNROLL
    for (int i = 0; i < Count; ++i) act(i);
  }

  PITCHLIGHT_KERNEL static float just_below(float value) { return value - (1e-6f * fabsf(value) + FLT_MIN); }

  PITCHLIGHT_KERNEL bool has_better(const Batch& batch) const {
    bool better = false;
    for_each_layer([&](int i) {
      float top = value_of(batch.values[0], i) * layers_[i].sign;
      PITCHLIGHT_UNROLL
      for (int sample = 1; sample < batch_samples; ++sample)
        top = larger(value_of(batch.values[sample], i) * layers_[i].sign, top);
      better |= !(top <= best_[i]);  // A NaN may hide the others.
    });
    return better;
  }

  // The peak itself lies between the best sample's neighbours.
  PITCHLIGHT_KERNEL void refine(int i) {
    const float tick = best_tick_[i], length = this->ray_.length;
    if (tick < 0) return;
    const float reach =
        0.25f * this->layer_.stride * this->sampler_.segment(this->layer_.grid, this->ray_, tick).pace;
    Batch batch{{larger(tick - 2 * reach, 0), larger(tick - reach, 0), smaller(tick + reach, length),
                 smaller(tick + 2 * reach, length)}};
    this->sampler_.along(this->ray_, batch.ticks, batch.values);
    keep_best(i, batch);
  }

  PITCHLIGHT_KERNEL void keep_best(int i, const Batch& batch) {
    PITCHLIGHT_UNROLL
    for (int sample = 0; sample < batch_samples; ++sample) {
      const float value = value_of(batch.values[sample], i) * layers_[i].sign;
      if (value > best_[i]) best_[i] = value, best_tick_[i] = batch.ticks[sample];
    }
  }

  const LayerParams* layers_;
  float best_[Count]{}, best_tick_[Count]{};
  float level_[Count]{};  // Of the best value that either look has met.
  bool scouting_ = false;
};

// Sums the excess over the volume's least value, to which skipped cells add exactly nothing. A mean has no
// one place, so its depth is that of the sample that adds the most.
template <class Sampler>
class Mean : public EvenSamples<Sampler> {
 public:
  using EvenSamples<Sampler>::EvenSamples;

  PITCHLIGHT_KERNEL Seen run() {
    this->walk_with(*this);
    const float counted = this->ray_.length - missing_;
    return counted > 1e-3f * this->ray_.length
               ? projected(this->layer_, least_ + excess_ / counted, greatest_tick_)
               : Seen{};
  }

  PITCHLIGHT_KERNEL static bool done() { return false; }

  PITCHLIGHT_KERNEL float advance(float tick, const auto& segment, float /*limit*/, bool /*continues*/) {
    const float stride = this->layer_.stride * segment.pace, length = this->ray_.length;
    const auto batch = this->sample(tick, stride);
    PITCHLIGHT_UNROLL
    for (int i = 0; i < batch_samples; ++i) {
      // The trapezoid rule: a sample stands for half of the way to each neighbour.
      const float weight = 0.5f * (smaller(tick + stride, length) - clamp(tick - stride, 0.0f, length));
      const float value = batch.values[i];
      if (std::isnan(value)) {
        missing_ += weight;
      } else {
        excess_ += (value - least_) * weight;
      }
      if (value > greatest_) greatest_ = value, greatest_tick_ = batch.ticks[i];
      tick += stride;
    }
    return tick;
  }

 private:
  float greatest_ = this->layer_.threshold, greatest_tick_ = -1;
  float least_ = greatest_ == -INFINITY ? 0 : greatest_, excess_ = 0, missing_ = 0;
};

template <class Sampler>
class Surface : public EvenSamples<Sampler> {
 public:
  using EvenSamples<Sampler>::EvenSamples;

  PITCHLIGHT_KERNEL Seen run() {
    const LayerParams& layer = this->layer_;
    const Ray& ray = this->ray_;
    this->walk_with(*this);
    if (inside_ < 0) return {};
    // A ray that starts inside meets a flat cap, in the colour of what was cut through.
    const bool capped = inside_ == 0;
    const float tick = capped ? 0 : refine_hit();
    const float value = capped ? this->sampler_.at(ray.entry) : layer.threshold * layer.sign;
    const float cosine =
        capped ? ray.face_cosine : facing(this->view_, ray, gradient_at(layer, this->sampler_, ray.at(tick)));
    return lit_surface(layer, value, cosine, tick);
  }

  PITCHLIGHT_KERNEL bool done() const { return inside_ >= 0; }

  PITCHLIGHT_KERNEL float advance(float tick, const auto& segment, float /*limit*/, bool /*continues*/) {
    pace_ = segment.pace;
    look_for_inside(tick, this->layer_.stride * pace_);
    return tick + this->layer_.stride * pace_ * batch_samples;
  }

 private:
  PITCHLIGHT_KERNEL void look_for_inside(float tick, float stride) {
    auto batch = this->sample(tick, stride);
    mend_along(this->layer_, this->sampler_, this->ray_, batch.ticks, batch.values);
    PITCHLIGHT_UNROLL
    for (int i = batch_samples - 1; i >= 0; --i) {
      if (batch.values[i] * this->layer_.sign >= this->layer_.threshold) inside_ = batch.ticks[i];
    }
  }

  // Narrows down the crossing between the first sample inside the surface and the one before it.
  PITCHLIGHT_KERNEL float refine_hit() {
    float outside = larger(inside_ - this->layer_.stride * pace_, 0);
    PITCHLIGHT_UNROLL
    for (int round = 0; round < refining_rounds; ++round) {
      const float part = (inside_ - outside) / (batch_samples + 1);
      look_for_inside(outside + part, part);
      outside = inside_ - part;
    }
    return 0.5f * (outside + inside_);
  }

  float inside_ = -1;  // The first tick that is known to be.
  float pace_ = 1;
};

}  // namespace pitchlight::kernel
