#pragma once

#include "render/bricks/brick_field.hpp"
#include "render/frame/sample_plane.hpp"

namespace pitchlight {

// As Renderer::sample(), read from the source at the level that suits the plane's pixels. It takes no slot
// from the 3D view, and any thread may call. Points that cannot be read are infinite.
std::vector<double> sample_levels(const BrickField& field, const SamplePlane& plane);

}  // namespace pitchlight
