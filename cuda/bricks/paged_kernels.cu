#include "cuda/bricks/device_pool.cuh"
#include "cuda/draw/field_blocks.cuh"

namespace pitchlight::cuda {
namespace {

using kernel::FilmView;
using kernel::Marcher;
using kernel::StackParams;
using Paged = kernel::PagedStack<ExactPool>;

Paged paged_of(const PagedHandles& handles) {
  Paged paged{{{}, {handles.pools.labels}}, handles.pages, handles.detailing, handles.list};
  for (int i = 0; i < kernel::most_fields; ++i) paged.pools.fields[i] = {handles.pools.fields[i]};
  return paged;
}

__global__ void fill_density(StackParams stack, Paged paged, FieldRows rows, cudaSurfaceObject_t density) {
  fill_field_texel(stack, rows, density, [&](kernel::Int3 at) {
    return paged_light_texel(stack, paged,
                             [&](const auto& medium) { return kernel::density_texel(medium, at); });
  });
}

__global__ void fill_sky(StackParams stack, Paged paged, ValueFetch density, cudaSurfaceObject_t sky) {
  fill_field_texel(stack, all_rows(stack), sky, [&](kernel::Int3 at) {
    return paged_light_texel(stack, paged,
                             [&](const auto& medium) { return kernel::sky_texel(medium, density, at); });
  });
}

template <Marcher Kind>
__global__ void __launch_bounds__(block_threads, 4)
    march(kernel::View view, kernel::LayerParams layer, Paged paged, FilmView film) {
  const auto [x, y] = thread_pixel();
  if (x < view.width && y < view.height)
    kernel::paged_march_pixel<Kind>(view, layer, paged, kernel::Headlamp{}, film, x, y);
}

template <Marcher Kind>
__global__ void __launch_bounds__(block_threads, 4)
    march_key_lit(kernel::View view, kernel::LayerParams layer, Paged paged, kernel::KeyLight key,
                  Lights fields, FilmView film) {
  const auto [x, y] = thread_pixel();
  if (x < view.width && y < view.height)
    kernel::paged_march_pixel<Kind>(view, layer, paged, kernel::KeyLamp<ValueFetch>{key, fields}, film, x, y);
}

__global__ void __launch_bounds__(block_threads, 4)
    march_layers(StackParams stack, Paged paged, Lights fields, FilmView film) {
  const int2 at = thread_pixel();
  if (at.x >= stack.view.width || at.y >= stack.view.height) return;
  paged_medium_pixel(stack, paged, film, at.x, at.y,
                     [&](const auto& medium) { kernel::layered_pixel(medium, fields, film, at.x, at.y); });
}

__global__ void __launch_bounds__(block_threads, 4)
    trace_paths(StackParams stack, Paged paged, int first, int count, FilmView film) {
  const int2 at = thread_pixel();
  if (at.x >= stack.view.width || at.y >= stack.view.height) return;
  paged_medium_pixel(stack, paged, film, at.x, at.y, [&](const auto& medium) {
    kernel::trace_pixel(medium, film, at.x, at.y, first, count);
  });
}

}  // namespace

void launch_density_field(const StackParams& stack, const PagedHandles& paged, FieldRows rows,
                          const LightHandles& fields, cudaStream_t stream) {
  fill_density<<<field_blocks(stack, rows), field_block, 0, stream>>>(stack, paged_of(paged), rows,
                                                                      fields.density.surface);
  check_launch("A light field kernel");
}

void launch_sky_field(const StackParams& stack, const PagedHandles& paged, const LightHandles& fields,
                      cudaStream_t stream) {
  fill_sky<<<field_blocks(stack, all_rows(stack)), field_block, 0, stream>>>(
      stack, paged_of(paged), {fields.density.texture}, fields.sky.surface);
  check_launch("A light field kernel");
}

void launch_layers(const StackParams& stack, const PagedHandles& paged, const LightHandles& fields,
                   const FilmView& film, cudaStream_t stream) {
  march_layers<<<pixel_blocks(stack.view), block_threads, 0, stream>>>(stack, paged_of(paged),
                                                                       fetches_of(fields), film);
  check_launch("The kernel for layers");
}

void launch_paths(const StackParams& stack, const PagedHandles& paged, int first, int count,
                  const FilmView& film, cudaStream_t stream) {
  trace_paths<<<pixel_blocks(stack.view), block_threads, 0, stream>>>(stack, paged_of(paged), first, count,
                                                                      film);
  check_launch("The path tracing kernel");
}

void launch_paged_march(const StackParams& stack, const kernel::LayerParams& layer, const PagedHandles& paged,
                        const LightHandles& fields, const FilmView& film, cudaStream_t stream) {
  if (stack.key.shadows || stack.key.occlusion) {
    const auto lit =
        layer.marcher == Marcher::general ? march_key_lit<Marcher::general> : march_key_lit<Marcher::lit>;
    lit<<<pixel_blocks(stack.view), block_threads, 0, stream>>>(stack.view, layer, paged_of(paged), stack.key,
                                                                fetches_of(fields), film);
  } else {
    kernel::visit_marcher(layer.marcher, [&](auto kind) {
      march<decltype(kind)::value>
          <<<pixel_blocks(stack.view), block_threads, 0, stream>>>(stack.view, layer, paged_of(paged), film);
    });
  }
  check_launch("The marching kernel");
}

}  // namespace pitchlight::cuda
