#pragma once

#include "cuda/bricks/paged_kernels.hpp"
#include "cuda/draw/pixel_blocks.cuh"
#include "render/kernel/bricks/paged_pixel.hpp"

namespace pitchlight::cuda {

// On a GPU, all slots are one texture.
struct DevicePool {
  PoolHandle handle;

  __device__ ValueFetch in(std::uint32_t /*slot*/) const { return {handle.texture}; }
  __device__ kernel::Vec3 corner_of(std::uint32_t slot) const {
    const kernel::Int3 corner = handle.stack.corner_of(slot);
    return {static_cast<float>(corner.x), static_cast<float>(corner.y), static_cast<float>(corner.z)};
  }
};

}  // namespace pitchlight::cuda
