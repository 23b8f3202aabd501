#pragma once

#include <cuda_runtime_api.h>

#include "render/kernel/stack_params.hpp"

// Kernels for light, layers and paths. Pointers, those in the parameters too, are to device memory.
namespace pitchlight::cuda {

using StackHandles = kernel::StackTextures<cudaTextureObject_t>;

struct FieldHandles {
  cudaTextureObject_t texture;
  cudaSurfaceObject_t surface;
};

struct LightHandles {
  FieldHandles density, sky, beam;
};

// Fills the density field, and the sky's where the light has occlusion.
void launch_matter_fields(const kernel::StackParams& stack, const StackHandles& textures,
                          const LightHandles& fields, cudaStream_t stream);
void launch_beam_field(const kernel::KeyLight& key, const LightHandles& fields, cudaStream_t stream);

// The one channel of `stack.frame` under the key light.
void launch_key_lit(const kernel::StackParams& stack, cudaTextureObject_t values, const LightHandles& fields,
                    std::uint32_t* pixels, cudaStream_t stream);

void launch_layers(const kernel::StackParams& stack, const StackHandles& textures, const LightHandles& fields,
                   std::uint32_t* pixels, cudaStream_t stream);

struct PathBatch {
  int first, count;  // Samples.
  kernel::Tint* sums;
  int sums_pitch;  // Pixels.
};

void launch_paths(const kernel::StackParams& stack, const StackHandles& textures, const PathBatch& batch,
                  std::uint32_t* pixels, cudaStream_t stream);

}  // namespace pitchlight::cuda
