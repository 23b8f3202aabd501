#include "cuda/draw/march_kernels.hpp"
#include "cuda/draw/pixel_blocks.cuh"
#include "render/kernel/pixel.hpp"

namespace pitchlight::cuda {
namespace {

// Caps a thread at 64 registers: fewer would spill, and more would leave too few warps to hide the fetches.
constexpr int resident_blocks = 8;

template <kernel::Marcher Kind, class Depth, class Fetch>
__global__ void __launch_bounds__(block_threads, resident_blocks)
    march(kernel::View view, kernel::LayerParams layer, Fetch fetch, kernel::FilmView film) {
  const auto [x, y] = thread_pixel();
  if (x >= view.width || y >= view.height) return;
  assume_usual<Depth>(view, layer, film);
  kernel::march_pixel<Kind, Depth>(view, layer, kernel::PointSampler<Fetch>{fetch}, kernel::Headlamp{}, film,
                                   x, y);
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

void launch_march(const kernel::View& view, const kernel::LayerParams& layer, const FieldTextures& textures,
                  const kernel::FilmView& film, cudaStream_t stream) {
  visit_depth(view, layer, film, [&]<class Depth>(Depth) {
    kernel::visit_marcher(layer.marcher, [&](auto kind) {
      constexpr kernel::Marcher chosen = decltype(kind)::value;
      const auto launch = [&]<class Fetch>(Fetch fetch) {
        march<chosen, Depth><<<pixel_blocks(view), block_threads, 0, stream>>>(view, layer, fetch, film);
      };
      if constexpr (chosen == kernel::Marcher::lit || chosen == kernel::Marcher::general) {
        if (textures.gradients != 0) return launch(FieldFetch<Stored::surely>{textures});
      }
      launch(ValueFetch{textures.values});
    });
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
