#pragma once

#include <cuda_runtime_api.h>

#include "render/kernel/vec.hpp"

namespace pitchlight::cuda {

// Writes each voxel's central differences, over `unit`, as three of four half floats.
void launch_store_gradients(cudaTextureObject_t nearest, kernel::Int3 size, float unit,
                            cudaSurfaceObject_t gradients, cudaStream_t stream);

}  // namespace pitchlight::cuda
