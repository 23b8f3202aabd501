#pragma once

#include <type_traits>

#include "render/kernel/composite.hpp"
#include "render/kernel/film_view.hpp"
#include "render/kernel/projection.hpp"

// A Sampler has at(point), along(ray, ticks, values) for one batch, differences(point), and
// segment(grid, ray, tick), which says what lies ahead.
namespace pitchlight::kernel {

// A low-discrepancy pattern from 0 to 1, by the two-dimensional golden ratio, so that neighbours differ most.
PITCHLIGHT_KERNEL float pixel_jitter(int column, int row) {
  const std::uint32_t phase =
      static_cast<std::uint32_t>(column) * 3242174889U + static_cast<std::uint32_t>(row) * 2447445414U;
  return static_cast<float>(phase >> 8) * 0x1p-24f;
}

// The mode that reduces a ray to one value, for a marcher that does not composite.
template <class Sampler>
PITCHLIGHT_KERNEL Seen reduce(Marcher marcher, const View& view, const LayerParams& layer,
                              const Sampler& sampler, const Ray& ray) {
  if (marcher == Marcher::extremum) return Extremum<Sampler>(view, &layer, sampler, ray).run().seen(0);
  if (marcher == Marcher::mean) return Mean<Sampler>(view, layer, sampler, ray).run();
  return Surface<Sampler>(view, layer, sampler, ray).run();
}

template <Marcher Kind, class Depth, class Sampler, class Lamp>
PITCHLIGHT_KERNEL Seen march(const View& view, const LayerParams& layer, const Sampler& sampler,
                             const Lamp& lamp, const Ray& ray, float jitter) {
  if (ray.length <= 0) return {};
  if constexpr (composites(Kind)) {
    return Compositor<Kind, Sampler, Lamp, Depth>(view, &layer, sampler, lamp, ray, jitter).run();
  } else {
    return reduce(Kind, view, layer, sampler, ray);
  }
}

// Draws a pixel of the tile from one layer alone.
template <Marcher Kind, class Depth, class Sampler, class Lamp>
PITCHLIGHT_KERNEL void march_pixel(const View& view, const LayerParams& layer, const Sampler& sampler,
                                   const Lamp& lamp, const FilmView& film, int x, int y) {
  const int column = view.left + x, row = view.top + y;
  const Ray ray = cast_ray(view, column, row);
  film.write(view, x, y, ray, march<Kind, Depth>(view, layer, sampler, lamp, ray, pixel_jitter(column, row)));
}

// Calls `visitor` with the marcher as a compile-time constant.
template <class Visitor>
void visit_marcher(Marcher marcher, Visitor visitor) {
  switch (marcher) {
    // NOLINTNEXTLINE(bugprone-branch-clone): the branches differ in type alone.
    case Marcher::unlit:
      return visitor(std::integral_constant<Marcher, Marcher::unlit>{});
    case Marcher::lit:
      return visitor(std::integral_constant<Marcher, Marcher::lit>{});
    case Marcher::general:
      return visitor(std::integral_constant<Marcher, Marcher::general>{});
    case Marcher::extremum:
      return visitor(std::integral_constant<Marcher, Marcher::extremum>{});
    case Marcher::mean:
      return visitor(std::integral_constant<Marcher, Marcher::mean>{});
    case Marcher::surface:
      return visitor(std::integral_constant<Marcher, Marcher::surface>{});
  }
}

template <class Fetch>
concept has_own_differences = requires { &Fetch::differences; };

// The operations of a Sampler, for a texture that fetches a point at a time.
template <class Fetch>
struct PointSampler {
  Fetch fetch;

  PITCHLIGHT_KERNEL auto at(Vec3 point) const { return fetch(point); }

  PITCHLIGHT_KERNEL auto differences(Vec3 point) const {
    if constexpr (has_own_differences<Fetch>) {
      return fetch.differences(point);
    } else {
      return differences_of(fetch, point);
    }
  }

  PITCHLIGHT_KERNEL auto segment(const SkipGridView& grid, const Ray& ray, float tick) const {
    if constexpr (is_paged<Fetch>) {
      return fetch.segment(grid, ray, tick);
    } else {
      return CellSegment::at(grid, ray, tick);
    }
  }

  PITCHLIGHT_KERNEL void along(const Ray& ray, const float (&ticks)[batch_samples],
                               auto (&values)[batch_samples]) const {
    PITCHLIGHT_UNROLL
    for (int i = 0; i < batch_samples; ++i) values[i] = fetch(ray.at(ticks[i]));
  }
};

}  // namespace pitchlight::kernel
