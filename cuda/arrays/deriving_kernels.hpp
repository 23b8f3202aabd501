#pragma once

#include <cuda_runtime_api.h>

#include "cuda/arrays/device_rows.hpp"
#include "render/kernel/block_pooling.hpp"

// Each fills `packed` with voxels that it works out from `rows`. All pointers are to device memory.
namespace pitchlight::cuda {

// Each id's place among `ids`, which rise, as a uint32 from 1. Anything else is 0.
void launch_numbering(const DeviceRows& rows, const std::uint64_t* ids, std::uint64_t count, void* packed,
                      cudaStream_t stream);

// Floats of `type`, with NaN where `left` is 0.
void launch_masking(const DeviceRows& rows, const std::uint8_t* left, VoxelType type, void* packed,
                    cudaStream_t stream);
void launch_masking_labels(const DeviceRows& rows, const std::uint8_t* left, void* packed,
                           cudaStream_t stream);

// The roots, as floats, of what `squares` then holds.
void launch_adding_squares(const DeviceRows& rows, double* squares, void* packed, cudaStream_t stream);

void launch_pooling(const DeviceRows& rows, Size3 factor, kernel::Pooling pooling, Size3 size, void* packed,
                    cudaStream_t stream);

}  // namespace pitchlight::cuda
