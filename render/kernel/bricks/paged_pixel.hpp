#pragma once

#include "render/kernel/bricks/level_march.hpp"
#include "render/kernel/bricks/paged_fetch.hpp"
#include "render/kernel/layered.hpp"
#include "render/kernel/light_fields.hpp"
#include "render/kernel/path_tracer.hpp"

// Each way of drawing, over streamed fields.
namespace pitchlight::kernel {

template <class Pool>
struct PagedStack {
  StackTextures<Pool> pools;
  const StackTextures<PageView>* pages;
  Detailing detailing;
  const FieldList* list;  // Null for a layer that is drawn alone, with no light fields.
};

template <class Pool>
class PagedFields {
 public:
  static constexpr bool usual = false, simple = false;
  static constexpr int room = most_fields;

  PITCHLIGHT_KERNEL PagedFields(const PagedStack<Pool>& paged, RayLog& log, float jitter)
      : paged_(paged), labels_{paged.pools.labels, &paged.pages->labels, &log, jitter} {}

  PITCHLIGHT_KERNEL const LayerParams& layer(int field) const { return paged_.list->layers[field]; }
  PITCHLIGHT_KERNEL const GridPlace& place(int field) const { return paged_.list->places[field]; }
  PITCHLIGHT_KERNEL PagedFetch<Pool> fetch(int field) const {
    return {paged_.pools.fields[field], &paged_.pages->fields[field], labels_.log, labels_.jitter,
            place(field).own ? &place(field).to_volume : nullptr};
  }
  PITCHLIGHT_KERNEL const PagedFetch<Pool>& labels() const { return labels_; }
  PITCHLIGHT_KERNEL RayLog& log() const { return *labels_.log; }

 private:
  const PagedStack<Pool>& paged_;
  PagedFetch<Pool> labels_;
};

// Calls `draw(log, jitter)` for a pixel of the tile, and hatches it if its rays met a brick that is
// unreadable.
template <class Draw>
PITCHLIGHT_KERNEL void logged_pixel(const View& view, const Detailing& detailing, const FilmView& film, int x,
                                    int y, const Draw& draw) {
  const float jitter = pixel_jitter(view.left + x, view.top + y);
  RayLog log(detailing, jitter);
  draw(log, jitter);
  if (log.failed() && is_hatched(view.left + x, view.top + y))
    film.pixels[film.offset_of(x, y)] = hatch_colour;
}

template <Marcher Kind, class Pool>
PITCHLIGHT_KERNEL void level_pixel(const View& view, const LayerParams& layer, const Pool& pool,
                                   const PageView& pages, const Detailing& detailing, const FilmView& film,
                                   int x, int y) {
  logged_pixel(view, detailing, film, x, y, [&](RayLog& log, float jitter) {
    const Ray ray = cast_ray(view, view.left + x, view.top + y);
    film.write(view, x, y, Ray{}, {LevelMarch<Kind, Pool>(view, layer, pool, pages, log, jitter).run(ray)});
  });
}

template <Marcher Kind, class Pool, class Lamp>
PITCHLIGHT_KERNEL void paged_march_pixel(const View& view, const LayerParams& layer,
                                         const PagedStack<Pool>& paged, const Lamp& lamp,
                                         const FilmView& film, int x, int y) {
  logged_pixel(view, paged.detailing, film, x, y, [&](RayLog& log, float jitter) {
    const PointSampler<PagedFetch<Pool>> sampler{{paged.pools.fields[0], paged.pages->fields, &log, jitter}};
    march_pixel<Kind, DepthFinder>(view, layer, sampler, lamp, film, x, y);
  });
}

// Calls `draw(medium)`.
template <class Pool, class Draw>
PITCHLIGHT_KERNEL void paged_medium_pixel(const StackParams& stack, const PagedStack<Pool>& paged,
                                          const FilmView& film, int x, int y, const Draw& draw) {
  logged_pixel(stack.view, paged.detailing, film, x, y, [&](RayLog& log, float jitter) {
    const PagedFields<Pool> fields(paged, log, jitter);
    draw(Medium<PagedFields<Pool>>{stack, fields});
  });
}

// Returns `texel(medium)`, for a light field.
template <class Pool, class Texel>
PITCHLIGHT_KERNEL std::uint16_t paged_light_texel(const StackParams& stack, const PagedStack<Pool>& paged,
                                                  const Texel& texel) {
  RayLog log(paged.detailing, 0);
  log.move_to({});
  const PagedFields<Pool> fields(paged, log, 0);
  return texel(Medium<PagedFields<Pool>>{stack, fields});
}

}  // namespace pitchlight::kernel
