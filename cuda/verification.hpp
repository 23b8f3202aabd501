#pragma once

#include "cuda/volume_texture.hpp"
#include "render/upload_monitor.hpp"

namespace pitchlight::cuda {

// Compares each slab's checksum, as taken on the host, with one read back through the texture, and records
// the outcome. On a difference it throws DeviceError naming the first wrong voxel, or InputError if the
// source changed.
void verify_upload(const VolumeSource& source, Selection selection, const VolumeTexture& volume,
                   UploadMonitor& monitor);

// A box of texels, read through the texture.
std::vector<float> read_texels(const VolumeTexture& volume, const Region& region, const Stream& stream);

}  // namespace pitchlight::cuda
