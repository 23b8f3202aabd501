#pragma once

#include "render/kernel/key_lamp.hpp"
#include "render/kernel/medium.hpp"

// Several scalar layers, colours of a volume's own, and labels, along one ray.
namespace pitchlight::kernel {

// Where layers overlap, their extinctions add, and each gives its colour in proportion.
template <class Fetch, class LightFetch>
class LayerCompositor {
 public:
  // It takes the labels and the first `count` fields. `last_values` is room for a value of each: as a member,
  // an array would put the whole object in memory, and on a GPU all that it refers to as well.
  PITCHLIGHT_KERNEL LayerCompositor(const Medium<Fetch>& medium, const LightTextures<LightFetch>& light,
                                    const Ray& ray, int count, float jitter, float* last_values)
      : medium_(medium),
        stack_(medium.stack),
        light_(light),
        ray_(ray),
        label_ray_(stack_.labels, ray),
        count_(count),
        jitter_(jitter),
        last_values_(last_values) {}

  PITCHLIGHT_KERNEL Seen run() {
    const auto segments = [this](float tick) {
      return medium_.sampling_segment(ray_, label_ray_, tick, count_);
    };
    walk(segments, *this, ray_.length, stack_.view.skip_empty);
    return {{colour_, 1 - transmittance_}, depth_.tick};
  }

  PITCHLIGHT_KERNEL bool done() const { return transmittance_ < least_transmittance; }
  PITCHLIGHT_KERNEL bool leap(float& tick, float exit, float pace) const {
    return leap_in_phase(tick, exit, pace, jitter_);
  }

  PITCHLIGHT_KERNEL float advance(float tick, const Segment& segment, float limit, bool continues) {
    if (!continues) label_ = 0;
    const float end = smaller(tick + segment.stride * (tick == 0 ? 1 - 0.9f * jitter_ : 1), limit);
    const Tint depth = field_depths(tick, end, continues) + label_depth(tick, end);
    if (depth.amount > 0) {
      const float amount = transmittance_ - transmittance_ * expf(-depth.amount);
      depth_.note(tick, end, transmittance_, transmittance_ - amount);
      transmittance_ -= amount;
      colour_ = colour_ + depth.colour * (amount / depth.amount);
    }
    return end;
  }

 private:
  PITCHLIGHT_KERNEL Tint lit(const Material& material, Tint depth, float tick, Vec3 gradient) const {
    const KeyLight& key = stack_.key;
    if (!key.shadows && !key.occlusion)
      return {Headlamp::shade(stack_.view, material, ray_, tick, depth, gradient), depth.amount};
    return {KeyLamp<LightFetch>{key, light_}.shade(stack_.view, material, ray_, tick, depth, gradient),
            depth.amount};
  }

  // The optical depth from one tick to another, and lit colour times that.
  PITCHLIGHT_KERNEL Tint field_depths(float from, float to, bool continues) {
    const float middle = 0.5f * (from + to), world = (to - from) * ray_.world_per_tick;
    Tint sum{};
    for (int i = 0; i < count_ && i < medium_.field_parts(); ++i) {
      const bool integrates = stack_.mixing == Mixing::transfer && stack_.fields[i].interpolate;
      Part part = integrates ? mean_part(i, from, to, continues) : medium_.field_part(i, ray_.at(middle));
      if (!(part.density.amount > 0)) continue;
      const LayerParams& layer = medium_.layer_of(part.field);
      const bool weighted = integrates && layer.weighted;
      const Vec3 gradient =
          layer.material.shaded || weighted ? medium_.gradient(part.field, ray_.at(middle)) : Vec3{};
      if (weighted) part.density = part.density * gradient_weight(stack_.view, layer, gradient);
      sum = sum + lit(layer.material, part.density * world, middle, gradient);
    }
    return sum;
  }

  PITCHLIGHT_KERNEL Part mean_part(int field, float from, float to, bool continues) {
    const LayerParams& layer = medium_.layer_of(field);
    const float first = continues ? last_values_[field] : medium_.sampler(field).at(ray_.at(from));
    const float last = last_values_[field] = medium_.value(field, ray_.at(to));
    const TransferView& transfer = layer.transfer;
    if (first <= transfer.clear_below && last <= transfer.clear_below) return {};
    const TableSpan span = transfer.span(first, last);
    return {span.sum * (transfer.quantum * ln_2 * layer.units_per_length / span.nodes), field, last};
  }

  // A label is lit where the ray enters it, since it has no gradient further in.
  PITCHLIGHT_KERNEL Tint label_depth(float from, float to) {
    if (!stack_.labels.shown) return {};
    const Material& material = stack_.labels.material;
    const float middle = 0.5f * (from + to);
    const int number = medium_.labels().number_at(ray_.at(middle));
    if (number != label_) {
      label_ = number;
      label_density_ = medium_.labels().density(number);
      label_gradient_ = label_density_.amount > 0 && material.shaded
                            ? medium_.labels().gradient(ray_.at(middle), number)
                            : Vec3{};
      if (dot(label_gradient_, label_gradient_) < 1e-6f) label_gradient_ = ray_.face;
    }
    if (number == 0 || label_density_.amount == 0) return {};
    return lit(material, label_density_ * ((to - from) * ray_.world_per_tick), middle, label_gradient_);
  }

  const Medium<Fetch>& medium_;
  const StackParams& stack_;
  const LightTextures<LightFetch>& light_;
  const Ray& ray_;
  LabelRay label_ray_;
  int count_;
  float jitter_;
  float* last_values_;
  Vec3 colour_{};
  float transmittance_ = 1;
  DepthFinder depth_;
  int label_ = 0;
  Tint label_density_{};
  Vec3 label_gradient_{};
};

// The nearest surface hides the others. Projections add, as light from several stains does, and lie where the
// strongest one does.
template <class Fetch>
PITCHLIGHT_KERNEL Seen reduce_fields(const Medium<Fetch>& medium, const Ray& ray) {
  Seen all;
  float strongest = 0;
  for (int field = 0; field < medium.stack.count; ++field) {
    const LayerParams& layer = medium.layer_of(field);
    const Seen seen = reduce(layer.marcher, medium.stack.view, layer, medium.sampler(field), ray);
    if (layer.marcher == Marcher::surface) {
      if (seen.tick >= 0 && (all.tick < 0 || seen.tick < all.tick)) all = seen;
    } else {
      all = {{all.tint.colour + seen.tint.colour, mix(all.tint.amount, 1, seen.tint.amount)},
             seen.tint.amount > strongest ? seen.tick : all.tick};
      strongest = larger(seen.tint.amount, strongest);
    }
  }
  return all;
}

// Labels lie over projections and surfaces.
template <class Fetch, class LightFetch>
PITCHLIGHT_KERNEL void layered_pixel(const Medium<Fetch>& medium, const LightTextures<LightFetch>& light,
                                     const FilmView& film, int x, int y) {
  constexpr float plain_label = 0.3f;  // The opacity at which a label is what the pixel shows.
  const StackParams& stack = medium.stack;
  const int column = stack.view.left + x, row = stack.view.top + y;
  const Ray ray = cast_ray(stack.view, column, row);
  Seen seen;
  if (ray.length > 0) {
    const bool reduces = stack.count > 0 && !composites(stack.fields[0].marcher);
    float last_values[most_fields]{};
    seen = LayerCompositor<Fetch, LightFetch>(medium, light, ray, reduces ? 0 : stack.count,
                                              pixel_jitter(column, row), last_values)
               .run();
    if (reduces) {
      const Seen behind = reduce_fields(medium, ray);
      seen = {seen.tint + behind.tint * (1 - seen.tint.amount),
              seen.tint.amount > plain_label || behind.tick < 0 ? seen.tick : behind.tick};
    }
  }
  film.write(stack.view, x, y, ray, seen);
}

}  // namespace pitchlight::kernel
