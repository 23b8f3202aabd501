#pragma once

#include "app/engine/measure/slices.hpp"
#include "io/picture/drawing.hpp"

namespace pitchlight {

struct SliceExtras {
  bool crosshair = false, letters = false, scale_bar = false;
};

// What is drawn over a slice, with the marks that lie on it. `unit` is the size of one design pixel.
Drawing slice_overlays(const Scene& scene, const VolumeInfo& volume, const SliceShot& shot,
                       SliceExtras extras, double unit);

Rgba8 ink_of(Pane slice);

// The direction in the picture, of length 1, in which another slice crosses this one.
glm::dvec2 crossing_direction(const SliceShot& shot, const SliceFrame& other);

}  // namespace pitchlight
