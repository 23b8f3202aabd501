#pragma once

#include <cuda_runtime_api.h>

#include "render/kernel/fields.hpp"
#include "render/volume/voxel_type.hpp"

namespace pitchlight::cuda {

// Writes each voxel's central differences, over `unit`, as three of four half floats.
void launch_store_gradients(cudaTextureObject_t nearest, kernel::Int3 size, float unit,
                            cudaSurfaceObject_t gradients, cudaStream_t stream);

struct Channels {
  cudaTextureObject_t nearest[kernel::few_fields];
  int count;
  kernel::Int3 size;
  VoxelType texel;  // Of 8 or 16 bits.
};

// Writes each voxel's texels side by side: two, or else four.
void launch_pack_channels(const Channels& channels, cudaSurfaceObject_t packed, cudaStream_t stream);

}  // namespace pitchlight::cuda
