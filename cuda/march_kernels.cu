#include "cuda/march_kernels.hpp"
#include "cuda/pixel_blocks.cuh"
#include "render/kernel/pixel.hpp"

namespace pitchlight::cuda {
namespace {

// Caps a thread at 64 registers: fewer would spill, and more would leave too few warps to hide the fetches.
constexpr int resident_blocks = 8;

template <kernel::Marcher Kind>
__global__ void __launch_bounds__(block_threads, resident_blocks)
    march(kernel::FrameParams frame, cudaTextureObject_t values, std::uint32_t* pixels) {
  const auto [x, y] = thread_pixel();
  const int column = frame.left + x, row = frame.top + y;
  const kernel::Ray ray = kernel::cast_ray(frame, column, row);
  if (x >= frame.width || y >= frame.height) return;
  const kernel::Tint tint =
      kernel::march<Kind>(frame, kernel::PointSampler<ValueFetch>{{values}}, ray, column, row);
  pixels[static_cast<std::size_t>(y) * frame.width + x] = kernel::finish_pixel(frame, tint);
}

__global__ void sample_plane(kernel::PlaneParams plane, cudaTextureObject_t values, float* samples) {
  const kernel::Int3 at = thread_position();
  if (at.x >= plane.width || at.y >= plane.height) return;
  samples[static_cast<std::size_t>(at.y) * plane.width + at.x] =
      kernel::sample_plane_point(plane, ValueFetch{values}, at.x, at.y);
}

}  // namespace

cudaError_t probe_kernels() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, sample_plane);
}

void launch_march(const kernel::FrameParams& frame, cudaTextureObject_t values, std::uint32_t* pixels,
                  cudaStream_t stream) {
  kernel::visit_marcher(frame.marcher, [&](auto kind) {
    march<decltype(kind)::value><<<pixel_blocks(frame), block_threads, 0, stream>>>(frame, values, pixels);
  });
  check_launch("The marching kernel");
}

void launch_sample_plane(const kernel::PlaneParams& plane, cudaTextureObject_t values, float* samples,
                         cudaStream_t stream) {
  constexpr dim3 block(16, 8);
  sample_plane<<<dim3(blocks_for(plane.width, block.x), blocks_for(plane.height, block.y)), block, 0,
                 stream>>>(plane, values, samples);
  check_launch("The slice kernel");
}

}  // namespace pitchlight::cuda
