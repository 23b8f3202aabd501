#pragma once

#include "render/frame/renderer.hpp"

namespace pitchlight {

// The values of one of the scan's layers from black to full brightness. One of several channels follows its
// transfer function, so that slices and the 3D view agree.
ValueRange slice_window(const Lease& lease, const Scene& scene, const Layer& layer);
void set_slice_window(Scene& scene, Layer& layer, ValueRange window);

// The plane of a slice_camera(), with the scene's layers. Transparent outside the volume, and striped
// where a streamed one cannot be read.
Image slice_image(Renderer& renderer, const Lease& lease, const Scene& scene, const Camera& camera,
                  ImageSize image, const SliceReading& reading = {});

}  // namespace pitchlight
