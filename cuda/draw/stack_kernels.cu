#include <algorithm>

#include "cuda/draw/field_blocks.cuh"
#include "cuda/draw/pixel_blocks.cuh"
#include "cuda/draw/stack_kernels.hpp"
#include "cuda/runtime/launch.cuh"
#include "render/kernel/layered.hpp"
#include "render/kernel/light_fields.hpp"
#include "render/kernel/path_tracer.hpp"

namespace pitchlight::cuda {
struct PlainFetch : ValueFetch {};
}  // namespace pitchlight::cuda

template <>
inline constexpr bool pitchlight::kernel::reads_plain_fields<pitchlight::cuda::PlainFetch> = true;

namespace pitchlight::cuda {
namespace {

using kernel::Int3;
using kernel::Medium;
using kernel::StackParams;
using kernel::StackTextures;

// Calls `launch` with the textures, as PlainFetch where every field is plain.
template <class Launch>
void visit_textures(const StackParams& stack, const StackHandles& handles, Launch launch) {
  const auto with = [&]<class Fetch>(StackTextures<Fetch> textures) {
    textures.labels.texture = handles.labels;
    for (int i = 0; i < kernel::most_fields; ++i) textures.fields[i].texture = handles.fields[i];
    launch(textures);
  };
  std::all_of(stack.fields, stack.fields + stack.count, kernel::is_plain) ? with(StackTextures<PlainFetch>{})
                                                                          : with(StackTextures<ValueFetch>{});
}

template <class Fetch>
__global__ void fill_density(StackParams stack, StackTextures<Fetch> textures, FieldRows rows,
                             cudaSurfaceObject_t density) {
  fill_field_texel(stack, rows, density,
                   [&](Int3 at) { return kernel::density_texel(Medium<Fetch>{stack, textures}, at); });
}

template <class Fetch>
__global__ void fill_sky(StackParams stack, StackTextures<Fetch> textures, ValueFetch density,
                         cudaSurfaceObject_t sky) {
  fill_field_texel(stack, all_rows(stack), sky,
                   [&](Int3 at) { return kernel::sky_texel(Medium<Fetch>{stack, textures}, density, at); });
}

__global__ void fill_beam(kernel::KeyLight key, ValueFetch density, cudaSurfaceObject_t beam) {
  const Int3 at = thread_position();
  if (at.x >= key.beam.size.x || at.y >= key.beam.size.y) return;
  kernel::trace_beam(key, density, at.x, at.y,
                     [&](int z, std::uint16_t light) { write_surface(beam, {at.x, at.y, z}, light); });
}

template <kernel::Marcher Kind, class Depth>
__global__ void __launch_bounds__(block_threads, 6)
    march_key_lit(kernel::View view, kernel::LayerParams layer, kernel::KeyLight key, ValueFetch values,
                  Lights fields, kernel::FilmView film) {
  const auto [x, y] = thread_pixel();
  if (x >= view.width || y >= view.height) return;
  assume_usual<Depth>(layer, film);
  kernel::march_pixel<Kind, Depth>(view, layer, kernel::PointSampler<ValueFetch>{values},
                                   kernel::KeyLamp<ValueFetch>{key, fields}, film, x, y);
}

template <class Fetch>
__global__ void __launch_bounds__(block_threads, 4)
    march_layers(StackParams stack, StackTextures<Fetch> textures, Lights fields, kernel::FilmView film) {
  const auto [x, y] = thread_pixel();
  if (x < stack.view.width && y < stack.view.height)
    kernel::layered_pixel(Medium<Fetch>{stack, textures}, fields, film, x, y);
}

template <class Fetch>
__global__ void __launch_bounds__(block_threads, 4)
    trace_paths(StackParams stack, StackTextures<Fetch> textures, int first, int count,
                kernel::FilmView film) {
  const auto [x, y] = thread_pixel();
  if (x < stack.view.width && y < stack.view.height)
    kernel::trace_pixel(Medium<Fetch>{stack, textures}, film, x, y, first, count);
}

}  // namespace

void launch_density_field(const StackParams& stack, const StackHandles& textures, FieldRows rows,
                          const LightHandles& fields, cudaStream_t stream) {
  visit_textures(stack, textures, [&](auto fetches) {
    fill_density<<<field_blocks(stack, rows), field_block, 0, stream>>>(stack, fetches, rows,
                                                                        fields.density.surface);
  });
  check_launch("A light field kernel");
}

void launch_sky_field(const StackParams& stack, const StackHandles& textures, const LightHandles& fields,
                      cudaStream_t stream) {
  visit_textures(stack, textures, [&](auto fetches) {
    fill_sky<<<field_blocks(stack, all_rows(stack)), field_block, 0, stream>>>(
        stack, fetches, {fields.density.texture}, fields.sky.surface);
  });
  check_launch("A light field kernel");
}

void launch_beam_field(const kernel::KeyLight& key, const LightHandles& fields, cudaStream_t stream) {
  constexpr dim3 block(16, 4);
  fill_beam<<<dim3(blocks_for(key.beam.size.x, block.x), blocks_for(key.beam.size.y, block.y)), block, 0,
              stream>>>(key, {fields.density.texture}, fields.beam.surface);
  check_launch("The shadow kernel");
}

void launch_key_lit(const StackParams& stack, cudaTextureObject_t values, const LightHandles& fields,
                    const kernel::FilmView& film, cudaStream_t stream) {
  visit_depth(stack.fields[0], film, [&]<class Depth>(Depth) {
    const auto march = stack.fields[0].marcher == kernel::Marcher::general
                           ? march_key_lit<kernel::Marcher::general, kernel::DepthFinder>
                           : march_key_lit<kernel::Marcher::lit, Depth>;
    march<<<pixel_blocks(stack.view), block_threads, 0, stream>>>(stack.view, stack.fields[0], stack.key,
                                                                  {values}, fetches_of(fields), film);
  });
  check_launch("The marching kernel");
}

void launch_layers(const StackParams& stack, const StackHandles& textures, const LightHandles& fields,
                   const kernel::FilmView& film, cudaStream_t stream) {
  visit_textures(stack, textures, [&](auto fetches) {
    march_layers<<<pixel_blocks(stack.view), block_threads, 0, stream>>>(stack, fetches, fetches_of(fields),
                                                                         film);
  });
  check_launch("The kernel for layers");
}

void launch_paths(const StackParams& stack, const StackHandles& textures, int first, int count,
                  const kernel::FilmView& film, cudaStream_t stream) {
  visit_textures(stack, textures, [&](auto fetches) {
    trace_paths<<<pixel_blocks(stack.view), block_threads, 0, stream>>>(stack, fetches, first, count, film);
  });
  check_launch("The path tracing kernel");
}

}  // namespace pitchlight::cuda
