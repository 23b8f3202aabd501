#pragma once

#include "cuda/draw/stack_kernels.hpp"
#include "render/kernel/bricks/brick.hpp"
#include "render/kernel/bricks/page_table.hpp"

// Kernels that draw streamed fields. Pointers, those in the parameters too, are to device memory.
namespace pitchlight::cuda {

struct PoolHandle {
  cudaTextureObject_t texture;
  kernel::SlotStack stack;
};

struct PagedHandles {
  kernel::StackTextures<PoolHandle> pools;
  const kernel::StackTextures<kernel::PageView>* pages;
  kernel::Detailing detailing;
  const kernel::FieldList* list;
};

// Each does what its namesake in stack_kernels.hpp does.
void launch_density_field(const kernel::StackParams& stack, const PagedHandles& paged, FieldRows rows,
                          const LightHandles& fields, cudaStream_t stream);
void launch_sky_field(const kernel::StackParams& stack, const PagedHandles& paged, const LightHandles& fields,
                      cudaStream_t stream);
void launch_layers(const kernel::StackParams& stack, const PagedHandles& paged, const LightHandles& fields,
                   const kernel::FilmView& film, cudaStream_t stream);
void launch_paths(const kernel::StackParams& stack, const PagedHandles& paged, int first, int count,
                  const kernel::FilmView& film, cudaStream_t stream);

// The stack's one field, under the headlight or the key light.
void launch_paged_march(const kernel::StackParams& stack, const kernel::LayerParams& layer,
                        const PagedHandles& paged, const LightHandles& fields, const kernel::FilmView& film,
                        cudaStream_t stream);

// The same under the headlight, and quicker, where suits_level_march() allows it.
void launch_level_march(const kernel::View& view, const kernel::LayerParams& layer, const PagedHandles& paged,
                        const kernel::PageView& pages, const kernel::FilmView& film, cudaStream_t stream);

}  // namespace pitchlight::cuda
