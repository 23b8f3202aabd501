#pragma once

#include <cuda_runtime_api.h>

#include "render/base/region.hpp"
#include "render/kernel/strided.hpp"

namespace pitchlight::cuda {

// Writes a box of voxels as rows `pitch` bytes apart, with no gap between its slices. All is in device
// memory.
void launch_gather(const kernel::StridedVoxels& voxels, Size3 size, void* rows, std::uint64_t pitch,
                   cudaStream_t stream);

}  // namespace pitchlight::cuda
