#include "cuda/bricks/device_pool.cuh"

namespace pitchlight::cuda {
namespace {

using kernel::Marcher;

template <Marcher Kind, class Pool>
__global__ void __launch_bounds__(block_threads, 8)
    march_levels(kernel::View view, kernel::LayerParams layer, Pool pool, kernel::PageView pages,
                 kernel::Detailing detailing, kernel::FilmView film) {
  const auto [x, y] = thread_pixel();
  if (x >= view.width || y >= view.height) return;
  layer = std::is_same_v<Pool, QuickPool> ? as_simple(layer) : as_plain(layer);
  film.depths = nullptr;
  view.skip_empty = true;
  kernel::level_pixel<Kind>(view, layer, pool, pages, detailing, film, x, y);
}

}  // namespace

void launch_level_march(const kernel::View& view, const kernel::LayerParams& layer, const PagedHandles& paged,
                        const kernel::PageView& pages, const kernel::FilmView& film, cudaStream_t stream) {
  const auto launch = [&]<class Pool>(Pool pool) {
    const auto march =
        layer.marcher == Marcher::lit ? march_levels<Marcher::lit, Pool> : march_levels<Marcher::unlit, Pool>;
    march<<<pixel_blocks(view), block_threads, 0, stream>>>(view, layer, pool, pages, paged.detailing, film);
  };
  // Only the window takes stand-ins.
  paged.detailing.stand_ins&& is_simple(layer) ? launch(QuickPool{paged.pools.fields[0]})
                                               : launch(ExactPool{paged.pools.fields[0]});
  check_launch("The marching kernel");
}

}  // namespace pitchlight::cuda
