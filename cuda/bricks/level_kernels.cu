#include "cuda/bricks/device_pool.cuh"

namespace pitchlight::cuda {
namespace {

using kernel::Marcher;

template <Marcher Kind>
__global__ void __launch_bounds__(block_threads, 7)
    march_levels(kernel::View view, kernel::LayerParams layer, DevicePool pool, kernel::PageView pages,
                 kernel::Detailing detailing, kernel::FilmView film) {
  const auto [x, y] = thread_pixel();
  if (x >= view.width || y >= view.height) return;
  assume_usual<kernel::NoDepth>(layer, film);
  view.skip_empty = true;
  kernel::level_pixel<Kind>(view, layer, pool, pages, detailing, film, x, y);
}

}  // namespace

void launch_level_march(const kernel::View& view, const kernel::LayerParams& layer, const PagedHandles& paged,
                        const kernel::PageView& pages, const kernel::FilmView& film, cudaStream_t stream) {
  const auto march =
      layer.marcher == Marcher::lit ? march_levels<Marcher::lit> : march_levels<Marcher::unlit>;
  march<<<pixel_blocks(view), block_threads, 0, stream>>>(view, layer, {paged.pools.fields[0]}, pages,
                                                          paged.detailing, film);
  check_launch("The marching kernel");
}

}  // namespace pitchlight::cuda
