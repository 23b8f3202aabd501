#pragma once

#include <cuda_runtime_api.h>

#include "cuda/draw/field_textures.hpp"
#include "render/kernel/film_view.hpp"
#include "render/kernel/stack_params.hpp"

// Kernels for light, layers and paths. Pointers, those in the parameters too, are to device memory.
namespace pitchlight::cuda {

struct StackHandles {
  kernel::StackTextures<FieldTextures> textures;
  const kernel::FieldList& on_host;
  const kernel::FieldList* list;  // Null for the fields that kernel::UsualFields can hold.
};

struct FieldHandles {
  cudaTextureObject_t texture;
  cudaSurfaceObject_t surface;
};

struct LightHandles {
  FieldHandles density, sky, beam;
};

// Whole rows of a light field.
struct FieldRows {
  int y, z, count_y, count_z;
};

void launch_density_field(const kernel::StackParams& stack, const StackHandles& handles, FieldRows rows,
                          const LightHandles& fields, cudaStream_t stream);
void launch_sky_field(const kernel::StackParams& stack, const StackHandles& handles,
                      const LightHandles& fields, cudaStream_t stream);
void launch_beam_field(const kernel::KeyLight& key, const LightHandles& fields, cudaStream_t stream);

// The stack's one field under the key light.
void launch_key_lit(const kernel::StackParams& stack, const kernel::LayerParams& layer,
                    const FieldTextures& textures, const LightHandles& fields, const kernel::FilmView& film,
                    cudaStream_t stream);

void launch_layers(const kernel::StackParams& stack, const StackHandles& handles, const LightHandles& fields,
                   const kernel::FilmView& film, cudaStream_t stream);

// Adds `count` samples, from sample `first` on.
void launch_paths(const kernel::StackParams& stack, const StackHandles& handles, int first, int count,
                  const kernel::FilmView& film, cudaStream_t stream);
void launch_developing(const kernel::StackParams& stack, int samples, const kernel::FilmView& film,
                       cudaStream_t stream);

}  // namespace pitchlight::cuda
