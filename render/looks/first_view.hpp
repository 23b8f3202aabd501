#pragma once

#include "render/looks/first_layers.hpp"

// Where the camera of a first picture stands.
namespace pitchlight {

// So few slices that they say more than a volume rendering does.
bool is_thin_stack(const VolumeInfo& volume);

// Looks at the whole box from the side that suits this kind of data.
Camera first_camera(const VolumeInfo& volume, DataKind kind);

// The scene's camera, from behind where a scanner's bed or a holder would hide the subject from the front.
Camera clear_of_walls(const Scene& scene, const SampledVolume& volume);

// Keeps the direction of view, and moves so that what the scene makes visible just fits a picture of this
// width over height.
Camera framed_on_visible(const Scene& scene, const SampledVolume& volume, double aspect);

}  // namespace pitchlight
