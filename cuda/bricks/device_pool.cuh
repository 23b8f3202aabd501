#pragma once

#include "cuda/bricks/paged_kernels.hpp"
#include "cuda/draw/pixel_blocks.cuh"
#include "render/kernel/bricks/paged_pixel.hpp"

// On a GPU, all slots are one texture.
namespace pitchlight::cuda {

// A float is rounded more coarsely in a slot that is further out, so a picture depends a little on which
// slots its bricks were given.
struct QuickPool {
  PoolHandle handle;

  __device__ ValueFetch in(std::uint32_t /*slot*/) const { return {handle.texture}; }
  __device__ kernel::Vec3 corner_of(std::uint32_t slot) const {
    const kernel::Int3 corner = handle.stack.corner_of(slot);
    return {static_cast<float>(corner.x), static_cast<float>(corner.y), static_cast<float>(corner.z)};
  }
};

// Points are cut short to 1/1024 of a texel, which moves none to another of the places that a texture tells
// apart. Moving them to their slot then rounds nothing.
struct ExactPool {
  struct Fetch {
    static constexpr float coarsener = 12288;  // Floats are 1/1024 apart here.

    ValueFetch values;
    kernel::Vec3 corner;

    __device__ float operator()(kernel::Vec3 point) const {
      const kernel::Vec3 cut{__fadd_rd(point.x, coarsener), __fadd_rd(point.y, coarsener),
                             __fadd_rd(point.z, coarsener)};
      return values(cut + (corner - kernel::Vec3{coarsener, coarsener, coarsener}));
    }
  };

  PoolHandle handle;

  __device__ Fetch in(std::uint32_t slot) const {
    return {{handle.texture}, QuickPool{handle}.corner_of(slot)};
  }
  __device__ static kernel::Vec3 corner_of(std::uint32_t /*slot*/) { return {}; }
};

}  // namespace pitchlight::cuda
