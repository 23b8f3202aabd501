#include <algorithm>

#include "cuda/draw/pixel_blocks.cuh"
#include "cuda/draw/quick_kernels.hpp"
#include "render/kernel/quick_layers.hpp"

namespace pitchlight::cuda {
namespace {

using kernel::FilmView;
using kernel::LayerParams;
using kernel::Marcher;
using kernel::View;

struct QuadFetch {
  cudaTextureObject_t texture;

  __device__ kernel::Quad<float> operator()(kernel::Vec3 point) const {
    const float4 values = tex3D<float4>(texture, point.x, point.y, point.z);
    return {{values.x, values.y, values.z, values.w}};
  }
};

template <int Room>
struct Channels {
  LayerParams layers[Room];
  int count;
};

// Sets the thread's pixel to `march(view, ray, jitter)`.
template <class March>
__device__ void draw_pixel(View view, const FilmView& film, const March& march) {
  const auto [x, y] = thread_pixel();
  if (x >= view.width || y >= view.height) return;
  view.skip_empty = true;
  const int column = view.left + x, row = view.top + y;
  const kernel::Ray ray = cast_ray(view, column, row);
  const kernel::Tint tint =
      ray.length > 0 ? march(view, ray, kernel::pixel_jitter(column, row)) : kernel::Tint{};
  film.pixels[film.offset_of(x, y)] = develop(view, tint);
}

// As many blocks are resident as can be with few registers spilt.
template <Marcher Kind, int Room>
__global__ void __launch_bounds__(block_threads, composites(Kind) && Room == 4 ? 4 : 6)
    march_packed(View whole, Channels<Room> channels, QuadFetch fetch, FilmView film) {
  PITCHLIGHT_UNROLL
  for (LayerParams& layer : channels.layers) layer = as_simple(layer);
  draw_pixel(whole, film, [&](const View& view, const kernel::Ray& ray, float jitter) {
    return kernel::march_packed<Kind, Room>(view, channels.layers, channels.count, fetch, ray, jitter);
  });
}

template <Marcher Kind, class Fetch>
__global__ void __launch_bounds__(block_threads, 5)
    march_labelled(View whole, LayerParams layer, Fetch values, kernel::LabelParams labels,
                   ValueFetch numbers, FilmView film) {
  labels.on_scans_grid = true;
  draw_pixel(whole, film, [&](const View& view, const kernel::Ray& ray, float jitter) {
    return kernel::march_labelled<Kind>(view, as_simple(layer), values,
                                        kernel::LabelSampler<ValueFetch>{labels, numbers}, ray, jitter);
  });
}

template <int Room>
void launch_in_room(const View& view, std::span<const LayerParams> layers, QuadFetch fetch,
                    const FilmView& film, cudaStream_t stream) {
  Channels<Room> channels{{}, static_cast<int>(layers.size())};
  channels.layers[Room - 1] = kernel::as_spare(layers.front());
  std::ranges::copy(layers, channels.layers);
  const auto march = layers.front().marcher == Marcher::extremum ? march_packed<Marcher::extremum, Room>
                     : std::ranges::count(layers, Marcher::lit, &LayerParams::marcher) > 0
                         ? march_packed<Marcher::lit, Room>
                         : march_packed<Marcher::unlit, Room>;
  march<<<pixel_blocks(view), block_threads, 0, stream>>>(view, channels, fetch, film);
}

}  // namespace

void launch_packed(const View& view, std::span<const LayerParams> layers, cudaTextureObject_t packed,
                   const FilmView& film, cudaStream_t stream) {
  (layers.size() == 2 ? launch_in_room<2> : launch_in_room<4>)(view, layers, {packed}, film, stream);
  check_launch("The kernel for packed channels");
}

void launch_labelled(const View& view, const LayerParams& layer, const FieldTextures& textures,
                     const kernel::LabelParams& labels, cudaTextureObject_t numbers, const FilmView& film,
                     cudaStream_t stream) {
  const auto launch = [&](auto march, auto values) {
    march<<<pixel_blocks(view), block_threads, 0, stream>>>(view, layer, values, labels, {numbers}, film);
  };
  if (layer.marcher == Marcher::unlit) {
    launch(march_labelled<Marcher::unlit, ValueFetch>, ValueFetch{textures.values});
  } else if (textures.gradients == 0) {
    launch(march_labelled<Marcher::lit, ValueFetch>, ValueFetch{textures.values});
  } else {
    launch(march_labelled<Marcher::lit, FieldFetch<Stored::surely>>, FieldFetch<Stored::surely>{textures});
  }
  check_launch("The kernel for labels");
}

}  // namespace pitchlight::cuda
