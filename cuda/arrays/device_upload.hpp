#pragma once

#include "cuda/upload/volume_texture.hpp"
#include "render/cache/field.hpp"

namespace pitchlight::cuda {

void check_same_gpu(const DeviceVoxels& voxels, const Context& context);  // Throws InputError.

// For a source that lies on the device. Where its rows are texels already, it is copied straight into the
// array. Otherwise a kernel gathers each slab into pitched memory first. The report's slabs have no bus copy.
void upload_from_device(const Context& context, const Field& field, VolumeTexture& volume,
                        UploadMonitor& monitor, std::atomic<std::uint64_t>& landed_slices);

}  // namespace pitchlight::cuda
