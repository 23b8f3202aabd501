#pragma once

#include "render/kernel/fields.hpp"
#include "render/kernel/labels.hpp"
#include "render/kernel/pixel.hpp"

namespace pitchlight::kernel {

// What one layer has at a point.
struct Part {
  Tint density;  // Natural extinction per world length, and colour times that.
  int field;     // Whose value gave the extinction, or `label_part`.
  float value;   // That value, or the label's number.
};

inline constexpr int label_part = -1;

// All of a frame's layers as one medium, read a point at a time. Every volume in it is complete. Points and
// gradients are in the volume's coordinates.
template <class Fields>
struct Medium {
  using Fetch = std::remove_cvref_t<decltype(std::declval<Fields>().labels())>;
  static constexpr bool paged = is_paged<Fetch>;

  const StackParams& stack;
  const Fields& fields;

  PITCHLIGHT_KERNEL decltype(auto) layer_of(int field) const { return fields.layer(field); }
  PITCHLIGHT_KERNEL PointSampler<Fetch> sampler(int field) const { return {fields.fetch(field)}; }
  PITCHLIGHT_KERNEL LabelSampler<Fetch> labels() const { return {stack.labels, fields.labels()}; }

  // Null for a field that has the volume's grid and box.
  PITCHLIGHT_KERNEL const GridPlace* place_of([[maybe_unused]] int field) const {
    if constexpr (!Fields::usual) {
      if (stack.several_grids && fields.place(field).own) return &fields.place(field);
    }
    return nullptr;
  }

  PITCHLIGHT_KERNEL PlacedRay ray_in(int field, const Ray& ray) const {
    const GridPlace* place = place_of(field);
    return place != nullptr ? PlacedRay::in(*place, ray) : PlacedRay{ray, 0, INFINITY};
  }

  // `own` is in the field's own coordinates.
  PITCHLIGHT_KERNEL float own_value(int field, Vec3 own) const {
    return mended(layer_of(field), sampler(field), own, fields.fetch(field)(own));
  }

  PITCHLIGHT_KERNEL Vec3 gradient(int field, Vec3 point) const {
    const GridPlace* place = place_of(field);
    const Vec3 own =
        gradient_at(layer_of(field), sampler(field), place != nullptr ? place->from_volume(point) : point);
    return place != nullptr ? transpose_times(place->from_volume.linear, own) : own;
  }

  PITCHLIGHT_KERNEL Material material(const Part& part) const {
    return part.field == label_part ? stack.labels.material : layer_of(part.field).material;
  }

  // Red, green and blue make one part, which is that of field 0.
  PITCHLIGHT_KERNEL bool is_colour(int field) const { return !Fields::usual && field < stack.colour_fields; }
  PITCHLIGHT_KERNEL int part_after(int field) const {
    return is_colour(field) ? stack.colour_fields : field + 1;
  }

  PITCHLIGHT_KERNEL Part field_part(int field, Vec3 point) const {
    const GridPlace* place = place_of(field);
    const Vec3 own = place != nullptr ? place->from_volume(point) : point;
    if (place != nullptr && !place->holds(own)) return {};
    Part part{{}, field, own_value(field, own)};
    Vec3 levels{};
    if (is_colour(field)) {
      levels = {part.value, fields.fetch(1)(own), fields.fetch(2)(own)};
      if (levels.y > part.value) part = {{}, 1, levels.y};
      if (levels.z > part.value) part = {{}, 2, levels.z};
      if (stack.colour_fields == 4) part = {{}, 3, fields.fetch(3)(own)};
    }
    const LayerParams& layer = layer_of(part.field);
    part.density = layer.transfer.density(part.value) * layer.units_per_length;
    if (!(part.density.amount > 0)) return part;
    if (is_colour(field)) {
      part.density.colour =
          Vec3{stack.levels[0](levels.x), stack.levels[1](levels.y), stack.levels[2](levels.z)} *
          part.density.amount;
    }
    if (layer.weighted)
      part.density = part.density * gradient_weight(stack.view, layer, gradient(part.field, point));
    return part;
  }

  // The part whose extinction, added to that of those before it, first exceeds `threshold`. Failing that, one
  // with no density. `total` is the sum as far as it went.
  PITCHLIGHT_KERNEL Part part_past(float threshold, Vec3 point, float& total) const {
    total = 0;
    for (int field = 0; field < stack.count; field = part_after(field)) {
      const Part part = field_part(field, point);
      total += part.density.amount;
      if (total > threshold) return part;
    }
    if (!stack.labels.shown) return {};
    const int number = labels().number_at(point);
    const Part part{labels().density(number), label_part, static_cast<float>(number)};
    total += part.density.amount;
    return total > threshold ? part : Part{};
  }

  PITCHLIGHT_KERNEL float extinction(Vec3 point) const {
    float total = 0;
    part_past(INFINITY, point, total);
    return total;
  }
};

}  // namespace pitchlight::kernel
