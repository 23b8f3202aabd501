#pragma once

#include "cuda/volume_texture.hpp"
#include "render/upload_monitor.hpp"

namespace pitchlight::cuda {

// Streams a volume into its array: each lane's thread reads a slab into pinned memory, copies it to a pitched
// device slab, and from there into the array. `on_landed` gets the count of whole slices that are in.
void upload_slabs(
    Device& device, const VolumeSource& source, Selection selection, VolumeTexture& volume,
    UploadMonitor& monitor,
    const std::function<void(std::uint64_t slices)>& on_landed = [](std::uint64_t) {});

}  // namespace pitchlight::cuda
