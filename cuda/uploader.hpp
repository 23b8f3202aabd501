#pragma once

#include "cuda/volume_texture.hpp"
#include "render/upload_monitor.hpp"

namespace pitchlight::cuda {

// Streams a volume into its array: each lane's thread reads a slab into pinned memory, copies it to a pitched
// device slab, and from there into the array.
void upload_slabs(Device& device, const VolumeSource& source, Selection selection, VolumeTexture& volume,
                  UploadMonitor& monitor, std::atomic<std::uint64_t>& landed_slices);

}  // namespace pitchlight::cuda
