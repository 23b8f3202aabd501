#include <algorithm>

#include "cuda/draw/field_blocks.cuh"
#include "cuda/draw/pixel_blocks.cuh"
#include "cuda/draw/stack_kernels.hpp"
#include "cuda/runtime/launch.cuh"
#include "render/kernel/layered.hpp"
#include "render/kernel/light_fields.hpp"
#include "render/kernel/path_tracer.hpp"

namespace pitchlight::cuda {
namespace {

using kernel::Int3;
using kernel::Medium;
using kernel::StackParams;
using Usual = kernel::UsualFields<FieldFetch<>>;
using Simple = kernel::SimpleFields<FieldFetch<>>;

// Calls `launch` with the fields, as UsualFields where they are.
template <class Launch>
void visit_fields(const StackParams& stack, const StackHandles& handles, Launch launch) {
  const auto with = [&](auto fields) {
    fields.textures.labels = {handles.textures.labels};
    for (int i = 0; i < stack.count; ++i) fields.textures.fields[i] = {handles.textures.fields[i]};
    launch(fields);
  };
  if (handles.list != nullptr) return with(kernel::DenseFields<FieldFetch<>>{handles.list, {}});
  Usual usual{};
  std::copy_n(handles.on_host.layers, stack.count, usual.layers);
  with(usual);
}

template <class Fields>
__global__ void fill_density(StackParams stack, Fields layers, FieldRows rows, cudaSurfaceObject_t density) {
  fill_field_texel(stack, rows, density,
                   [&](Int3 at) { return kernel::density_texel(Medium<Fields>{stack, layers}, at); });
}

template <class Fields>
__global__ void fill_sky(StackParams stack, Fields layers, ValueFetch density, cudaSurfaceObject_t sky) {
  fill_field_texel(stack, all_rows(stack), sky,
                   [&](Int3 at) { return kernel::sky_texel(Medium<Fields>{stack, layers}, density, at); });
}

__global__ void fill_beam(kernel::KeyLight key, ValueFetch density, cudaSurfaceObject_t beam) {
  const Int3 at = thread_position();
  if (at.x >= key.beam.size.x || at.y >= key.beam.size.y) return;
  kernel::trace_beam(key, density, at.x, at.y,
                     [&](int z, std::uint16_t light) { write_surface(beam, {at.x, at.y, z}, light); });
}

template <kernel::Marcher Kind, class Depth>
__global__ void __launch_bounds__(block_threads, 6)
    march_key_lit(kernel::View view, kernel::LayerParams layer, kernel::KeyLight key, FieldFetch<> values,
                  Lights fields, kernel::FilmView film) {
  const auto [x, y] = thread_pixel();
  if (x >= view.width || y >= view.height) return;
  assume_usual<Depth>(view, layer, film);
  kernel::march_pixel<Kind, Depth>(view, layer, kernel::PointSampler<FieldFetch<>>{values},
                                   kernel::KeyLamp<ValueFetch>{key, fields}, film, x, y);
}

template <class Fields>
__global__ void __launch_bounds__(block_threads, 4)
    march_layers(StackParams stack, Fields layers, Lights fields, kernel::FilmView film) {
  const auto [x, y] = thread_pixel();
  if (x < stack.view.width && y < stack.view.height)
    kernel::layered_pixel(Medium<Fields>{stack, layers}, fields, film, x, y);
}

// The same for the commonest frames, with no code for the others.
template <bool Reduced, bool Labels, int Blocks>
__global__ void __launch_bounds__(block_threads, Blocks)
    march_head_lit_layers(StackParams stack, Simple layers, kernel::FilmView film) {
  const auto [x, y] = thread_pixel();
  if (x >= stack.view.width || y >= stack.view.height) return;
  stack.labels.shown = Labels;
  stack.labels.on_scans_grid = true;
  kernel::layered_pixel(Medium<Simple>{stack, layers}, kernel::Headlamp{}, Reduced, film, x, y);
}

template <class Fields>
__global__ void __launch_bounds__(block_threads, 4)
    trace_paths(StackParams stack, Fields layers, int first, int count, kernel::FilmView film) {
  const auto [x, y] = thread_pixel();
  if (x < stack.view.width && y < stack.view.height)
    kernel::trace_pixel(Medium<Fields>{stack, layers}, film, x, y, first, count);
}

// The same for one layer alone. That needs far fewer registers, so twice the warps hide each other's waits.
__global__ void __launch_bounds__(block_threads, 8)
    trace_paths_in_one_layer(StackParams stack, Usual layers, int first, int count, kernel::FilmView film) {
  const auto [x, y] = thread_pixel();
  if (x >= stack.view.width || y >= stack.view.height) return;
  stack.count = 1;
  stack.labels.shown = false;
  kernel::trace_pixel(Medium<Usual>{stack, layers}, film, x, y, first, count);
}

__global__ void develop_paths(kernel::View view, kernel::Studio studio, int samples, kernel::FilmView film) {
  const auto [x, y] = thread_pixel();
  if (x < view.width && y < view.height) kernel::develop_pixel(view, studio, film, x, y, samples);
}

}  // namespace

void launch_density_field(const StackParams& stack, const StackHandles& handles, FieldRows rows,
                          const LightHandles& fields, cudaStream_t stream) {
  visit_fields(stack, handles, [&](auto layers) {
    fill_density<<<field_blocks(stack, rows), field_block, 0, stream>>>(stack, layers, rows,
                                                                        fields.density.surface);
  });
  check_launch("A light field kernel");
}

void launch_sky_field(const StackParams& stack, const StackHandles& handles, const LightHandles& fields,
                      cudaStream_t stream) {
  visit_fields(stack, handles, [&](auto layers) {
    fill_sky<<<field_blocks(stack, all_rows(stack)), field_block, 0, stream>>>(
        stack, layers, {fields.density.texture}, fields.sky.surface);
  });
  check_launch("A light field kernel");
}

void launch_beam_field(const kernel::KeyLight& key, const LightHandles& fields, cudaStream_t stream) {
  constexpr dim3 block(16, 4);
  fill_beam<<<dim3(blocks_for(key.beam.size.x, block.x), blocks_for(key.beam.size.y, block.y)), block, 0,
              stream>>>(key, {fields.density.texture}, fields.beam.surface);
  check_launch("The shadow kernel");
}

void launch_key_lit(const StackParams& stack, const kernel::LayerParams& layer, const FieldTextures& textures,
                    const LightHandles& fields, const kernel::FilmView& film, cudaStream_t stream) {
  visit_depth(stack.view, layer, film, [&]<class Depth>(Depth) {
    const auto march = layer.marcher == kernel::Marcher::general
                           ? march_key_lit<kernel::Marcher::general, kernel::DepthFinder>
                           : march_key_lit<kernel::Marcher::lit, Depth>;
    march<<<pixel_blocks(stack.view), block_threads, 0, stream>>>(stack.view, layer, stack.key, {textures},
                                                                  fetches_of(fields), film);
  });
  check_launch("The marching kernel");
}

void launch_layers(const StackParams& stack, const StackHandles& handles, const LightHandles& fields,
                   const kernel::FilmView& film, cudaStream_t stream) {
  const bool reduced = kernel::reduces(stack, handles.on_host.layers[0]), labels = stack.labels.shown;
  visit_fields(stack, handles, [&]<class Fields>(Fields layers) {
    if constexpr (Fields::usual) {
      if (!stack.key.shadows && !stack.key.occlusion && stack.count > 0 &&
          (!labels || (!reduced && stack.labels.on_scans_grid)) &&
          std::all_of(layers.layers, layers.layers + stack.count, kernel::is_simple)) {
        const auto march = reduced  ? march_head_lit_layers<true, false, 8>
                           : labels ? march_head_lit_layers<false, true, 4>
                                    : march_head_lit_layers<false, false, 5>;
        return march<<<pixel_blocks(stack.view), block_threads, 0, stream>>>(stack, {layers}, film);
      }
    }
    march_layers<<<pixel_blocks(stack.view), block_threads, 0, stream>>>(stack, layers, fetches_of(fields),
                                                                         film);
  });
  check_launch("The kernel for layers");
}

void launch_paths(const StackParams& stack, const StackHandles& handles, int first, int count,
                  const kernel::FilmView& film, cudaStream_t stream) {
  visit_fields(stack, handles, [&]<class Fields>(Fields layers) {
    auto trace = trace_paths<Fields>;
    if constexpr (Fields::usual) {
      if (stack.count == 1 && !stack.labels.shown) trace = trace_paths_in_one_layer;
    }
    trace<<<pixel_blocks(stack.view), block_threads, 0, stream>>>(stack, layers, first, count, film);
  });
  check_launch("The path tracing kernel");
}

void launch_developing(const StackParams& stack, int samples, const kernel::FilmView& film,
                       cudaStream_t stream) {
  develop_paths<<<pixel_blocks(stack.view), block_threads, 0, stream>>>(stack.view, stack.studio, samples,
                                                                        film);
  check_launch("The kernel that filters noise");
}

}  // namespace pitchlight::cuda
