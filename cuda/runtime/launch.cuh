#pragma once

#include <algorithm>

#include "cuda/runtime/check.hpp"
#include "cuda/upload/texel_kernels.hpp"

// What the kernel launchers share.
namespace pitchlight::cuda {

inline unsigned blocks_for(int count, unsigned per_block) {
  return (static_cast<unsigned>(count) + per_block - 1) / per_block;
}

// Calls `launch(first_slice, slices)` for runs of slices, in multiples of `granule`, that are small enough
// for a slow card to finish well within a desktop's watchdog limit.
template <class Launch>
void in_runs_of_slices(kernel::Int3 size, int granule, Launch launch) {
  constexpr std::int64_t most_voxels = std::int64_t{1} << 28;
  const std::int64_t granules = most_voxels / (std::int64_t{size.x} * size.y * granule);
  const int run = static_cast<int>(std::clamp<std::int64_t>(granules, 1, 16384)) * granule;
  for (int first = 0; first < size.z; first += run) launch(first, std::min(run, size.z - first));
}

template <class Texel>
struct TexelFetch {
  cudaTextureObject_t texture;

  __device__ Texel operator()(int x, int y, int z) const {
    return tex3D<Texel>(texture, static_cast<float>(x) + 0.5f, static_cast<float>(y) + 0.5f,
                        static_cast<float>(z) + 0.5f);
  }
};

struct ValueFetch {
  cudaTextureObject_t texture;

  __device__ float operator()(kernel::Vec3 point) const {
    return tex3D<float>(texture, point.x, point.y, point.z);
  }
};

template <class Texel>
__device__ void write_surface([[maybe_unused]] cudaSurfaceObject_t surface, [[maybe_unused]] kernel::Int3 at,
                              [[maybe_unused]] Texel texel) {
#ifdef __NVCC__  // clang-tidy has no surface functions.
  // A surface counts x in bytes.
  surf3Dwrite(texel, surface, at.x * static_cast<int>(sizeof texel), at.y, at.z);
#endif
}

// The thread's place in a three-dimensional launch.
__device__ inline kernel::Int3 thread_position() {
  return {static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x),
          static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y),
          static_cast<int>(blockIdx.z * blockDim.z + threadIdx.z)};
}

}  // namespace pitchlight::cuda
