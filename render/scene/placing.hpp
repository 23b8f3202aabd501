#pragma once

#include "render/scene/scene.hpp"

namespace pitchlight {

// Puts one source elsewhere. `file` is that volume as its file has it. Its opacity follows a change of its
// size. With the scan go the camera, the clip plane, the marks, the slices and the keyframes.
void set_placement(Scene& scene, std::size_t source, const VolumeInfo& file, const Placement& placement);

}  // namespace pitchlight
