#pragma once

#include <span>

#include "app/engine/export/legend.hpp"
#include "app/engine/measure/geometry.hpp"
#include "app/engine/measure/marks.hpp"
#include "io/picture/drawing.hpp"

namespace pitchlight {

// The scene's overlays and rulers. Their sizes follow the picture's, so a larger export looks the same.
Drawing overlays_of(const Scene& scene, const VolumeInfo& volume, ImageSize image, const LegendFacts& facts);

// A line or a dot in the world, which is dimmed where the volume hides it. Empty if it is out of view.
std::optional<Stroke> stroke_in_world(const Camera& camera, const VolumeInfo& volume, ImageSize image,
                                      glm::dvec3 from, glm::dvec3 to, double width, Rgba8 colour);

// Parts of it that slices use too. `unit` is the size of one design pixel.
double design_unit(ImageSize image);
int text_height(double unit);
Rgba8 ink_over(glm::dvec3 background);
void add_mark(Drawing& drawing, const Mark& mark, std::span<const Line> lines, const Camera& camera,
              const VolumeInfo& volume, ImageSize image, double unit);
void add_scale_bar(Drawing& drawing, const Camera& camera, const VolumeInfo& volume, ImageSize image,
                   double unit, Rgba8 ink);
void add_captions(Drawing& drawing, const Scene& scene, const VolumeInfo& volume,
                  ImageSize image);  // And the time.

struct CubeFace {
  const AxisView* view;
  Patch patch;
  double facing;  // 1 seen square on, 0 seen edge on.
};

// The visible faces of the orientation cube, and the one under a pixel.
std::vector<CubeFace> orientation_cube(const Camera& camera, ImageSize image);
const AxisView* cube_face_at(const Camera& camera, ImageSize image, glm::dvec2 position);

Rgba8 to_rgba8(glm::dvec3 colour, double alpha = 1);

}  // namespace pitchlight
