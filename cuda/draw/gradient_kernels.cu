#include "cuda/draw/gradient_kernels.hpp"
#include "cuda/runtime/launch.cuh"

namespace pitchlight::cuda {
namespace {

__device__ std::uint16_t to_half(float value) {
  constexpr float largest = 6e4f;
  std::uint16_t bits = 0;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(kernel::clamp(value, -largest, largest)));
  return bits;
}

__global__ void store_gradients(ValueFetch values, kernel::Int3 size, int first_slice, float per_unit,
                                cudaSurfaceObject_t gradients) {
  kernel::Int3 at = thread_position();
  at.z += first_slice;
  if (at.x >= size.x || at.y >= size.y) return;
  const kernel::Vec3 slope = kernel::differences_of(values, kernel::centre_of(at)) * per_unit;
  write_surface(gradients, at, ushort4{to_half(slope.x), to_half(slope.y), to_half(slope.z), 0});
}

}  // namespace

void launch_store_gradients(cudaTextureObject_t nearest, kernel::Int3 size, float unit,
                            cudaSurfaceObject_t gradients, cudaStream_t stream) {
  constexpr dim3 block(16, 8);
  in_runs_of_slices(size, 1, [&](int first, int slices) {
    const dim3 blocks(blocks_for(size.x, block.x), blocks_for(size.y, block.y), slices);
    store_gradients<<<blocks, block, 0, stream>>>({nearest}, size, first, 1 / unit, gradients);
    check_launch("The gradient kernel");
  });
}

}  // namespace pitchlight::cuda
