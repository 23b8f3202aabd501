#include "cuda/lab/gpu/kernels.hpp"

namespace pitchlight::lab {
namespace {

__device__ uint4 fetch_floats(const ReadParams& p, float x, float y, float z) {
  float4 value = tex3D<float4>(p.texture, x, y, z);
  if (p.neighbour_weight != 0) {
    value.x *= p.centre_weight;
    for (float d = -1; d <= 1; d += 2) {
      value.x +=
          p.neighbour_weight * (tex3D<float>(p.texture, x + d, y, z) + tex3D<float>(p.texture, x, y + d, z) +
                                tex3D<float>(p.texture, x, y, z + d));
    }
  }
  return make_uint4(__float_as_uint(value.x), __float_as_uint(value.y), __float_as_uint(value.z),
                    __float_as_uint(value.w));
}

__global__ void read_voxels(ReadParams p) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y,
                 k = blockIdx.z;
  if (i >= p.width || j >= p.height) return;
  float x = static_cast<float>(i) + p.shift + p.half, y = static_cast<float>(j) + p.half,
        z = static_cast<float>(k) + p.half;
  if (p.normalized_coordinates) {
    x /= static_cast<float>(p.width);
    y /= static_cast<float>(p.height);
    z /= static_cast<float>(p.depth);
  }
  const uint4 texel = p.floats ? fetch_floats(p, x, y, z) : tex3D<uint4>(p.texture, x, y, z);
  const unsigned lanes[4] = {texel.x, texel.y, texel.z, texel.w};
  unsigned char* row = p.out + (std::size_t{k} * p.height + j) * p.pitch;
  for (unsigned channel = 0; channel < p.channels; ++channel) {
    const unsigned at = i * p.channels + channel;
    if (p.channel_bytes == 4) reinterpret_cast<unsigned*>(row)[at] = lanes[channel];
    if (p.channel_bytes == 2) reinterpret_cast<unsigned short*>(row)[at] = lanes[channel];
    if (p.channel_bytes == 1) row[at] = lanes[channel];
  }
}

__device__ unsigned long long nanoseconds() {
  unsigned long long now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

__global__ void produce_slowly(const unsigned char* from, unsigned char* to, std::size_t bytes) {
  for (const unsigned long long start = nanoseconds(); nanoseconds() - start < 250'000'000;) {
  }
  for (std::size_t i = threadIdx.x; i < bytes; i += blockDim.x) to[i] = from[i];
}

}  // namespace

cudaError_t launch_read(const ReadParams& params) {
  const dim3 block(32, 8), grid((params.width + 31) / 32, (params.height + 7) / 8, params.depth);
  read_voxels<<<grid, block>>>(params);
  return cudaGetLastError();
}

cudaError_t launch_produce(const void* from, void* to, std::size_t bytes, cudaStream_t stream) {
  produce_slowly<<<1, 256, 0, stream>>>(static_cast<const unsigned char*>(from),
                                        static_cast<unsigned char*>(to), bytes);
  return cudaGetLastError();
}

}  // namespace pitchlight::lab
