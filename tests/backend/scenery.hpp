#pragma once

#include "render/backend.hpp"
#include "tests/support/fields.hpp"

namespace pitchlight::testing {

// Shows blobs() close up, with a soft outside and a dense core.
inline Scene blob_scene(const VolumeInfo& info) {
  return {.camera = zoomed(default_camera(info), 1.5),
          .transfer = {.colours = {{0, {0.2, 0.4, 1}}, {900, {1, 0.8, 0.3}}},
                       .opacities = {{100, 0}, {900, 0.6}}}};
}

// From 0 to 1.
inline glm::dvec4 mean_of(const Image& image) {
  glm::dvec4 sum(0.0);
  for (const Rgba8 pixel : image.pixels) sum += glm::dvec4(pixel.r, pixel.g, pixel.b, pixel.a);
  return sum / (255.0 * static_cast<double>(image.pixels.size()));
}

inline glm::dvec4 mean_pixel(Backend& backend, const Scene& scene, bool transparent = false,
                             ImageSize size = {1, 1}) {
  return mean_of(render_image(backend, scene, {.image = size, .transparent = transparent}));
}

}  // namespace pitchlight::testing
