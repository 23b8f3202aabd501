#pragma once

#include "render/kernel/key_lamp.hpp"
#include "render/kernel/light_mixer.hpp"
#include "render/kernel/medium_segments.hpp"

// Several scalar layers, colours of a volume's own, and labels, along one ray.
namespace pitchlight::kernel {

// Where layers overlap, their extinctions add, and each gives its colour in proportion.
template <class Fields, class LightFetch>
class LayerCompositor {
 public:
  // It takes the labels and the first `count` fields. `last_values` is room for a value of each: as a member,
  // an array would put the whole object in memory, and on a GPU all that it refers to as well.
  PITCHLIGHT_KERNEL LayerCompositor(const Medium<Fields>& medium, const LightTextures<LightFetch>& light,
                                    const Ray& ray, int count, float jitter, float* last_values)
      : medium_(medium),
        stack_(medium.stack),
        light_(light),
        ray_(ray),
        count_(count),
        jitter_(jitter),
        last_values_(last_values) {}

  PITCHLIGHT_KERNEL Seen run() {
    const MediumSegments<Fields> ahead(medium_, ray_);
    const auto segments = [&](float tick) { return ahead.for_sampling(tick, count_); };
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
    for (int i = 0; i < count_; i = medium_.part_after(i)) {
      const bool integrates = !medium_.is_colour(i) && medium_.layer_of(i).interpolate;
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
    const PlacedRay own = medium_.ray_in(field, ray_);
    float share = 1;  // Of the way, that lies in the field's box.
    if (medium_.place_of(field) != nullptr) {
      const float whole = to - from;
      continues = continues && from > own.near;
      from = larger(from, own.near);
      to = smaller(to, own.far);
      if (!(from < to)) return {};
      share = (to - from) / whole;
    }
    const float first = continues ? last_values_[field] : medium_.sampler(field).at(own.ray.at(from));
    const float last = last_values_[field] = medium_.own_value(field, own.ray.at(to));
    const TransferView& transfer = layer.transfer;
    if (first <= transfer.clear_below && last <= transfer.clear_below) return {};
    const TableSpan span = transfer.span(first, last);
    return {span.sum * (share * transfer.quantum * ln_2 * layer.units_per_length / span.nodes), field, last};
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

  const Medium<Fields>& medium_;
  const StackParams& stack_;
  const LightTextures<LightFetch>& light_;
  const Ray& ray_;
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

template <class Fields>
PITCHLIGHT_KERNEL Seen reduce_field(const Medium<Fields>& medium, int field, const Ray& ray) {
  const LayerParams& layer = medium.layer_of(field);
  const GridPlace* place = medium.place_of(field);
  const PlacedRay own = medium.ray_in(field, ray);
  if (own.far < 0) return {};
  const View view = place != nullptr ? with_normals_of(*place, medium.stack.view) : medium.stack.view;
  Seen seen = reduce(layer.marcher, view, layer, medium.sampler(field),
                     place != nullptr ? own.in_own_ticks(view) : ray);
  if (place != nullptr && seen.tick >= 0) seen.tick = own.near + seen.tick * own.pace();
  return seen;
}

// The nearest surface hides the others. A projection of several lies where the strongest one does.
template <class Fields>
PITCHLIGHT_KERNEL Seen reduce_fields(const Medium<Fields>& medium, const Ray& ray) {
  Seen nearest;
  Tint primaries{}, over{};
  LightMixer channels;
  float strongest = 0, strongest_tick = -1;
  for (int field = 0; field < medium.stack.count; ++field) {
    const Seen seen = reduce_field(medium, field, ray);
    if (seen.tick >= 0 && (nearest.tick < 0 || seen.tick < nearest.tick)) nearest = seen;
    if (seen.tint.amount > strongest) strongest = seen.tint.amount, strongest_tick = seen.tick;
    if (medium.is_colour(field)) {
      primaries = {primaries.colour + seen.tint.colour, mix(primaries.amount, 1, seen.tint.amount)};
    } else if (medium.layer_of(field).lies_over) {
      over = seen.tint + over * (1 - seen.tint.amount);
    } else {
      channels.add(seen.tint);
    }
  }
  if (medium.layer_of(0).marcher == Marcher::surface) return nearest;
  return {over + (primaries + channels.mixed()) * (1 - over.amount), strongest_tick};
}

// Labels lie over projections and surfaces.
template <class Fields, class LightFetch>
PITCHLIGHT_KERNEL void layered_pixel(const Medium<Fields>& medium, const LightTextures<LightFetch>& light,
                                     const FilmView& film, int x, int y) {
  constexpr float plain_label = 0.3f;  // The opacity at which a label is what the pixel shows.
  const StackParams& stack = medium.stack;
  const int column = stack.view.left + x, row = stack.view.top + y;
  const Ray ray = cast_ray(stack.view, column, row);
  Seen seen;
  if (ray.length > 0) {
    const bool reduces = stack.count > 0 && !composites(medium.layer_of(0).marcher);
    float last_values[Fields::usual ? few_fields : most_fields];
    seen = LayerCompositor<Fields, LightFetch>(medium, light, ray, reduces ? 0 : stack.count,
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
