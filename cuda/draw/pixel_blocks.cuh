#pragma once

#include "cuda/draw/field_textures.hpp"
#include "cuda/runtime/launch.cuh"
#include "render/kernel/pixel.hpp"

// How the kernels that draw share out a tile's pixels.
namespace pitchlight::cuda {

enum class Stored { perhaps, surely };

// Reads a field, and its stored gradients.
template <Stored Gradients = Stored::perhaps>
struct FieldFetch {
  FieldTextures textures;

  __device__ float operator()(kernel::Vec3 point) const { return ValueFetch{textures.values}(point); }

  __device__ kernel::Vec3 differences(kernel::Vec3 point) const {
    if (Gradients == Stored::perhaps && textures.gradients == 0) return kernel::differences_of(*this, point);
    const float4 stored = tex3D<float4>(textures.gradients, point.x, point.y, point.z);
    return kernel::Vec3{stored.x, stored.y, stored.z} * textures.gradient_unit;
  }
};

// A warp covers a compact patch of pixels, and each four of its threads a square, as texture units expect.
inline constexpr int warp_width = 8, warp_height = 32 / warp_width;
inline constexpr int warps_across = 2, warps_down = 2;
inline constexpr int block_width = warp_width * warps_across, block_height = warp_height * warps_down;
inline constexpr int block_threads = block_width * block_height;

inline dim3 pixel_blocks(const kernel::View& view) {
  return {blocks_for(view.width, block_width), blocks_for(view.height, block_height)};
}

// Within the tile, or just beyond it.
__device__ inline int2 thread_pixel() {
  const int lane = static_cast<int>(threadIdx.x % 32), warp = static_cast<int>(threadIdx.x / 32),
            square = lane / 4;
  // Rows of blocks are started from the middle outwards, so that the last ones are usually the quickest.
  const int order = static_cast<int>(blockIdx.y), middle = static_cast<int>(gridDim.y / 2);
  const int block_row = order % 2 == 0 ? middle + order / 2 : middle - 1 - order / 2;
  return {static_cast<int>(blockIdx.x) * block_width + warp % warps_across * warp_width +
              square % (warp_width / 2) * 2 + lane % 2,
          block_row * block_height + warp / warps_across * warp_height + square / (warp_width / 2) * 2 +
              lane / 2 % 2};
}

// Calls `launch` with NoDepth for the usual frame, of a simple layer that skips, on a film with no depths,
// and else with a DepthFinder.
template <class Launch>
void visit_depth(const kernel::View& view, const kernel::LayerParams& layer, const kernel::FilmView& film,
                 Launch launch) {
  const bool usual = film.depths == nullptr && view.skip_empty && is_simple(layer);
  usual ? launch(kernel::NoDepth{}) : launch(kernel::DepthFinder{});
}

// Tells the compiler what visit_depth() knew.
template <class Depth>
__device__ void assume_usual(kernel::View& view, kernel::LayerParams& layer, kernel::FilmView& film) {
  if constexpr (std::is_same_v<Depth, kernel::NoDepth>) {
    view.skip_empty = true;
    layer = as_simple(layer);
    film.depths = nullptr;
  }
}

}  // namespace pitchlight::cuda
