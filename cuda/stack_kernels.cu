#include "cuda/launch.cuh"
#include "cuda/pixel_blocks.cuh"
#include "cuda/stack_kernels.hpp"
#include "render/kernel/layered.hpp"
#include "render/kernel/light_fields.hpp"
#include "render/kernel/path_tracer.hpp"

namespace pitchlight::cuda {
namespace {

using kernel::Int3;
using kernel::StackParams;
using Textures = kernel::StackTextures<ValueFetch>;
using Lights = kernel::LightTextures<ValueFetch>;
using Medium = kernel::Medium<ValueFetch>;

Textures fetches_of(const StackHandles& handles) {
  Textures textures{{}, {handles.labels}};
  for (int i = 0; i < kernel::most_layers; ++i) textures.channels[i] = {handles.channels[i]};
  return textures;
}

Lights fetches_of(const LightHandles& fields) {
  return {{fields.beam.texture}, {fields.sky.texture}};
}

__device__ void write_texel(cudaSurfaceObject_t field, Int3 at, std::uint16_t texel) {
#ifdef __NVCC__  // clang-tidy 19 has no surface functions.
  // A surface counts x in bytes.
  surf3Dwrite(texel, field, at.x * static_cast<int>(sizeof texel), at.y, at.z);
#endif
}

__device__ bool lies_in(Int3 at, Int3 size) {
  return at.x < size.x && at.y < size.y && at.z < size.z;
}

__global__ void fill_density(StackParams stack, Textures textures, cudaSurfaceObject_t density) {
  const Int3 at = thread_position();
  if (lies_in(at, stack.key.matter.size))
    write_texel(density, at, kernel::density_texel(Medium{stack, textures}, at));
}

__global__ void fill_sky(StackParams stack, Textures textures, ValueFetch density, cudaSurfaceObject_t sky) {
  const Int3 at = thread_position();
  if (lies_in(at, stack.key.matter.size))
    write_texel(sky, at, kernel::sky_texel(Medium{stack, textures}, density, at));
}

__global__ void fill_beam(kernel::KeyLight key, ValueFetch density, cudaSurfaceObject_t beam) {
  const Int3 at = thread_position();
  if (!lies_in(at, key.beam.size)) return;
  kernel::trace_beam(key, density, at.x, at.y,
                     [&](int z, std::uint16_t light) { write_texel(beam, {at.x, at.y, z}, light); });
}

template <kernel::Marcher Kind>
__global__ void __launch_bounds__(block_threads, 6)
    march_key_lit(kernel::FrameParams frame, kernel::KeyLight key, bool shaded, ValueFetch values,
                  Lights fields, std::uint32_t* pixels) {
  const auto [x, y] = thread_pixel();
  if (x >= frame.width || y >= frame.height) return;
  const int column = frame.left + x, row = frame.top + y;
  const kernel::Tint tint = kernel::march<Kind>(frame, kernel::PointSampler<ValueFetch>{values},
                                                kernel::cast_ray(frame, column, row), column, row,
                                                kernel::KeyLamp<ValueFetch>{key, fields, shaded});
  pixels[static_cast<std::size_t>(y) * frame.width + x] = kernel::finish_pixel(frame, tint);
}

__global__ void __launch_bounds__(block_threads, 4)
    march_layers(StackParams stack, Textures textures, Lights fields, std::uint32_t* pixels) {
  const kernel::FrameParams& frame = stack.frame;
  const auto [x, y] = thread_pixel();
  if (x >= frame.width || y >= frame.height) return;
  pixels[static_cast<std::size_t>(y) * frame.width + x] =
      kernel::layered_pixel(Medium{stack, textures}, fields, frame.left + x, frame.top + y);
}

__global__ void __launch_bounds__(block_threads, 4)
    trace_paths(StackParams stack, Textures textures, PathBatch batch, std::uint32_t* pixels) {
  const kernel::FrameParams& frame = stack.frame;
  const auto [x, y] = thread_pixel();
  if (x >= frame.width || y >= frame.height) return;
  pixels[static_cast<std::size_t>(y) * frame.width + x] =
      kernel::traced_pixel(Medium{stack, textures}, frame.left + x, frame.top + y, batch.first, batch.count,
                           batch.sums[static_cast<std::size_t>(y) * batch.sums_pitch + x]);
}

}  // namespace

void launch_matter_fields(const StackParams& stack, const StackHandles& textures, const LightHandles& fields,
                          cudaStream_t stream) {
  constexpr dim3 block(8, 4, 4);
  const Int3 size = stack.key.matter.size;
  const dim3 blocks(blocks_for(size.x, block.x), blocks_for(size.y, block.y), blocks_for(size.z, block.z));
  fill_density<<<blocks, block, 0, stream>>>(stack, fetches_of(textures), fields.density.surface);
  if (stack.key.occlusion)
    fill_sky<<<blocks, block, 0, stream>>>(stack, fetches_of(textures), {fields.density.texture},
                                           fields.sky.surface);
  check_launch("A light field kernel");
}

void launch_beam_field(const kernel::KeyLight& key, const LightHandles& fields, cudaStream_t stream) {
  constexpr dim3 block(16, 4);
  fill_beam<<<dim3(blocks_for(key.beam.size.x, block.x), blocks_for(key.beam.size.y, block.y)), block, 0,
              stream>>>(key, {fields.density.texture}, fields.beam.surface);
  check_launch("The shadow kernel");
}

void launch_key_lit(const StackParams& stack, cudaTextureObject_t values, const LightHandles& fields,
                    std::uint32_t* pixels, cudaStream_t stream) {
  const auto march = stack.frame.marcher == kernel::Marcher::general ? march_key_lit<kernel::Marcher::general>
                                                                     : march_key_lit<kernel::Marcher::lit>;
  march<<<pixel_blocks(stack.frame), block_threads, 0, stream>>>(stack.frame, stack.key, stack.shaded,
                                                                 {values}, fetches_of(fields), pixels);
  check_launch("The marching kernel");
}

void launch_layers(const StackParams& stack, const StackHandles& textures, const LightHandles& fields,
                   std::uint32_t* pixels, cudaStream_t stream) {
  march_layers<<<pixel_blocks(stack.frame), block_threads, 0, stream>>>(stack, fetches_of(textures),
                                                                        fetches_of(fields), pixels);
  check_launch("The kernel for layers");
}

void launch_paths(const StackParams& stack, const StackHandles& textures, const PathBatch& batch,
                  std::uint32_t* pixels, cudaStream_t stream) {
  trace_paths<<<pixel_blocks(stack.frame), block_threads, 0, stream>>>(stack, fetches_of(textures), batch,
                                                                       pixels);
  check_launch("The path tracing kernel");
}

}  // namespace pitchlight::cuda
