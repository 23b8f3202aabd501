#pragma once

#include "app/volume.hpp"

namespace pitchlight {

// The values from black to full brightness. One of several channels follows its transfer function, so that
// slices and the 3D view agree.
ValueRange slice_window(const Volume& volume, const Scene& scene);
void set_slice_window(Scene& scene, ValueRange window);

// The plane of a slice_camera(), with the scene's channels and labels. Transparent outside the volume.
Image slice_image(const Volume& volume, const Scene& scene, const Camera& camera, ImageSize image);

}  // namespace pitchlight
