#pragma once

#include <cuda_runtime_api.h>

#include "render/base/region.hpp"
#include "render/kernel/strided.hpp"

namespace pitchlight::cuda {

// Writes a box of voxels as rows `pitch` bytes apart, with no gap between its slices. All is in device
// memory.
void launch_gather(const kernel::StridedVoxels& voxels, Size3 size, void* rows, std::uint64_t pitch,
                   cudaStream_t stream);

// Packs a brick that begins `before` the first of these voxels. Beyond them, their edge is repeated.
void launch_gather_brick(const kernel::StridedVoxels& voxels, Size3 size, kernel::Int3 before, void* brick,
                         cudaStream_t stream);

}  // namespace pitchlight::cuda
