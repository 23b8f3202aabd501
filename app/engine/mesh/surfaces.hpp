#pragma once

#include "app/engine/numbers/measuring.hpp"
#include "render/base/mesh.hpp"

// Closed surfaces of what the crop and the mask leave. Each throws InputError where there is none.
namespace pitchlight {

inline constexpr int most_smoothing_passes = 1000;

// Around the voxels that reach `value`, or with `below` those that stay at or under it.
Mesh isosurface(const Specimen& specimen, double value, bool below, const Progress& progress);

// Around one label, on the segmentation's own grid.
Mesh label_surface(const Specimen& specimen, const SharedSource& segmentation, LabelId id,
                   const Progress& progress);

// By Taubin's method, which does not shrink the surface as plain averaging would.
void smooth(Mesh& mesh, int passes, const Progress& progress);

}  // namespace pitchlight
