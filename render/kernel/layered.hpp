#pragma once

#include "render/kernel/key_lamp.hpp"
#include "render/kernel/layer_compositor.hpp"
#include "render/kernel/reduction_mixer.hpp"

// A pixel of several scalar layers, of a volume's own colours, or of labels.
namespace pitchlight::kernel {

template <class Fields>
PITCHLIGHT_KERNEL Seen reduce_field(const Medium<Fields>& medium, int field, const Ray& ray) {
  const LayerParams& layer = medium.layer_of(field);
  const GridPlace* place = medium.place_of(field);
  const PlacedRay own = medium.ray_in(field, ray);
  if (own.far < 0) return {};
  const View view = place != nullptr ? with_normals_of(*place, medium.stack.view) : medium.stack.view;
  const Seen seen = reduce(layer.marcher, view, layer, medium.sampler(field),
                           place != nullptr ? own.in_own_ticks(view) : ray);
  return place != nullptr ? own.from_own_ticks(seen) : seen;
}

// Whether the frame's fields are projections or surfaces.
PITCHLIGHT_KERNEL bool reduces(const StackParams& stack, const LayerParams& first) {
  return stack.count > 0 && !composites(first.marcher);
}

template <class Fields, class Lamp>
PITCHLIGHT_KERNEL void layered_pixel(const Medium<Fields>& medium, const Lamp& lamp, bool reduced,
                                     const FilmView& film, int x, int y) {
  const StackParams& stack = medium.stack;
  const int column = stack.view.left + x, row = stack.view.top + y;
  const Ray ray = cast_ray(stack.view, column, row);
  Seen seen;
  if (ray.length > 0 && (!reduced || stack.labels.shown)) {
    float last_values[Fields::room];
    seen = LayerCompositor<Fields, Lamp>(medium, lamp, ray, reduced ? 0 : stack.count,
                                         pixel_jitter(column, row), film.depths != nullptr, last_values)
               .run();
  }
  if (ray.length > 0 && reduced) {
    ReductionMixer mixer;
    for (int field = 0; field < stack.count; ++field)
      mixer.add(medium.layer_of(field), medium.is_colour(field), reduce_field(medium, field, ray));
    seen = mixer.under(seen);
  }
  film.write(stack.view, x, y, ray, seen);
}

template <class Fields, class LightFetch>
PITCHLIGHT_KERNEL void layered_pixel(const Medium<Fields>& medium, const LightTextures<LightFetch>& light,
                                     const FilmView& film, int x, int y) {
  layered_pixel(medium, EitherLamp<LightFetch>{{medium.stack.key, light}},
                reduces(medium.stack, medium.layer_of(0)), film, x, y);
}

}  // namespace pitchlight::kernel
