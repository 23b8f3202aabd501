#pragma once

#include "cuda/launch.cuh"
#include "render/kernel/frame_params.hpp"

// How the kernels that draw share out a tile's pixels.
namespace pitchlight::cuda {

// A warp covers a compact patch of pixels, and each four of its threads a square, as texture units expect.
inline constexpr int warp_width = 8, warp_height = 32 / warp_width;
inline constexpr int warps_across = 2, warps_down = 2;
inline constexpr int block_width = warp_width * warps_across, block_height = warp_height * warps_down;
inline constexpr int block_threads = block_width * block_height;

inline dim3 pixel_blocks(const kernel::FrameParams& frame) {
  return {blocks_for(frame.width, block_width), blocks_for(frame.height, block_height)};
}

// Within the tile, or just beyond it.
__device__ inline int2 thread_pixel() {
  const int lane = static_cast<int>(threadIdx.x % 32), warp = static_cast<int>(threadIdx.x / 32),
            square = lane / 4;
  return {static_cast<int>(blockIdx.x) * block_width + warp % warps_across * warp_width +
              square % (warp_width / 2) * 2 + lane % 2,
          static_cast<int>(blockIdx.y) * block_height + warp / warps_across * warp_height +
              square / (warp_width / 2) * 2 + lane / 2 % 2};
}

}  // namespace pitchlight::cuda
