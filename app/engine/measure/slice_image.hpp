#pragma once

#include "app/engine/measure/slices.hpp"
#include "render/frame/renderer.hpp"

namespace pitchlight {

// The values of one of the scan's layers from black to full brightness. One of several channels follows its
// transfer function, so that slices and the 3D view agree.
ValueRange slice_window(const Lease& lease, const Scene& scene, const Layer& layer);
void set_slice_window(Scene& scene, Layer& layer, ValueRange window);

// A slice with the scene's layers, or some of its rows. It is transparent outside the volume, dim where the
// crop or the clip plane cuts it away, and striped where a streamed volume cannot be read.
Image slice_image(Renderer& renderer, const Lease& lease, const Scene& scene, const SliceShot& shot,
                  const SliceReading& reading = {}, std::optional<Tile> part = {});

}  // namespace pitchlight
