#include "cuda/draw/extra_kernels.hpp"
#include "cuda/runtime/launch.cuh"

namespace pitchlight::cuda {
namespace {

__device__ std::uint16_t to_half(float value) {
  constexpr float largest = 6e4f;
  std::uint16_t bits = 0;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(kernel::clamp(value, -largest, largest)));
  return bits;
}

__global__ void store_gradients(ValueFetch values, kernel::Int3 size, int first_slice, float per_unit,
                                cudaSurfaceObject_t gradients) {
  kernel::Int3 at = thread_position();
  at.z += first_slice;
  if (at.x >= size.x || at.y >= size.y) return;
  const kernel::Vec3 slope = kernel::differences_of(values, kernel::centre_of(at)) * per_unit;
  write_surface(gradients, at, ushort4{to_half(slope.x), to_half(slope.y), to_half(slope.z), 0});
}

// A Word holds all of a voxel's texels.
template <class Word>
__global__ void pack_channels(Channels channels, int bits, int first_slice, cudaSurfaceObject_t packed) {
  kernel::Int3 at = thread_position();
  at.z += first_slice;
  if (at.x >= channels.size.x || at.y >= channels.size.y) return;
  Word word = 0;
  for (int i = 0; i < channels.count; ++i) {
    const float texel =
        ValueFetch{channels.nearest[i]}(kernel::centre_of(at)) * static_cast<float>((1 << bits) - 1);
    word |= static_cast<Word>(static_cast<Word>(rintf(texel)) << (i * bits));
  }
  write_surface(packed, at, word);
}

constexpr dim3 block(16, 8);

dim3 blocks_of(kernel::Int3 size, int slices) {
  return {blocks_for(size.x, block.x), blocks_for(size.y, block.y), static_cast<unsigned>(slices)};
}

}  // namespace

void launch_store_gradients(cudaTextureObject_t nearest, kernel::Int3 size, float unit,
                            cudaSurfaceObject_t gradients, cudaStream_t stream) {
  in_runs_of_slices(size, 1, [&](int first, int slices) {
    store_gradients<<<blocks_of(size, slices), block, 0, stream>>>({nearest}, size, first, 1 / unit,
                                                                   gradients);
    check_launch("The gradient kernel");
  });
}

void launch_pack_channels(const Channels& channels, cudaSurfaceObject_t packed, cudaStream_t stream) {
  const int bits = channels.texel == VoxelType::uint8 ? 8 : 16,
            word_bits = bits * (channels.count > 2 ? 4 : 2);
  const auto pack = word_bits == 16   ? pack_channels<unsigned short>
                    : word_bits == 32 ? pack_channels<unsigned>
                                      : pack_channels<unsigned long long>;
  in_runs_of_slices(channels.size, 1, [&](int first, int slices) {
    pack<<<blocks_of(channels.size, slices), block, 0, stream>>>(channels, bits, first, packed);
    check_launch("The kernel that packs channels");
  });
}

}  // namespace pitchlight::cuda
