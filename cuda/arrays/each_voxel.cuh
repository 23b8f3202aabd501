#pragma once

#include "cuda/arrays/device_rows.hpp"
#include "cuda/runtime/launch.cuh"

namespace pitchlight::cuda {

template <class Work>
__global__ void work_on_voxels(Size3 size, std::uint64_t count, Work work) {
  const std::uint64_t threads = std::uint64_t{gridDim.x} * blockDim.x;
  for (std::uint64_t i = std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += threads) {
    const std::uint64_t row = i / size.x;
    work(Index3{i - row * size.x, row % size.y, row / size.y}, i);
  }
}

inline constexpr unsigned voxel_block_threads = 256, most_voxel_blocks = 1024;

// Calls `work(place, how_many_come_before)` for each voxel of a box.
template <class Work>
void launch_for_each(Size3 size, const Work& work, cudaStream_t stream) {
  const auto blocks =
      std::min<std::uint64_t>(divide_up(size.voxels(), voxel_block_threads), most_voxel_blocks);
  work_on_voxels<<<static_cast<unsigned>(blocks), voxel_block_threads, 0, stream>>>(size, size.voxels(),
                                                                                    work);
  check_launch("A kernel for an array");
}

}  // namespace pitchlight::cuda
