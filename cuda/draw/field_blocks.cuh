#pragma once

#include "cuda/draw/stack_kernels.hpp"
#include "cuda/runtime/launch.cuh"

// How the kernels that fill a light field share out its texels.
namespace pitchlight::cuda {

using Lights = kernel::LightTextures<ValueFetch>;

inline Lights fetches_of(const LightHandles& fields) {
  return {{fields.beam.texture}, {fields.sky.texture}};
}

inline constexpr dim3 field_block(8, 4, 4);

PITCHLIGHT_KERNEL FieldRows all_rows(const kernel::StackParams& stack) {
  return {0, 0, stack.key.matter.size.y, stack.key.matter.size.z};
}

inline dim3 field_blocks(const kernel::StackParams& stack, FieldRows rows) {
  return {blocks_for(stack.key.matter.size.x, field_block.x), blocks_for(rows.count_y, field_block.y),
          blocks_for(rows.count_z, field_block.z)};
}

// Sets the thread's texel to `texel_at(place)`.
template <class TexelAt>
__device__ void fill_field_texel(const kernel::StackParams& stack, FieldRows rows, cudaSurfaceObject_t field,
                                 const TexelAt& texel_at) {
  const kernel::Int3 within = thread_position(), at{within.x, rows.y + within.y, rows.z + within.z};
  if (within.x < stack.key.matter.size.x && within.y < rows.count_y && within.z < rows.count_z)
    write_surface(field, at, texel_at(at));
}

}  // namespace pitchlight::cuda
