#pragma once

#include "render/scene.hpp"
#include "render/statistics.hpp"

namespace pitchlight {

// A transfer function that shows this volume in this mode with no help from the user.
TransferFunction automatic_transfer(const VolumeInfo& volume, const ValueSample& values, RenderMode mode);

// The scene in which a volume is first shown.
Scene first_scene(const VolumeInfo& volume, const ValueSample& values);

}  // namespace pitchlight
