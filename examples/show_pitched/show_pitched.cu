// Fills a pitched buffer with a ring, and looks at what it really holds.
#include <cstdio>
#include <pitchlight/pitchlight.hpp>

namespace {

__global__ void fill(cudaPitchedPtr buffer) {
  const unsigned x = threadIdx.x, y = blockIdx.x, z = blockIdx.y;
  auto* row =
      reinterpret_cast<float*>(static_cast<char*>(buffer.ptr) + (z * buffer.ysize + y) * buffer.pitch);
  const float3 at{static_cast<float>(x) - 75, static_cast<float>(y) - 65, static_cast<float>(z) - 35};
  row[x] = fmaxf(20 - hypotf(hypotf(at.x, at.y) - 40, at.z), 0);
}

}  // namespace

int main() try {
  cudaPitchedPtr buffer{};
  if (cudaMalloc3D(&buffer, make_cudaExtent(150 * sizeof(float), 130, 70)) != cudaSuccess) return 1;
  fill<<<dim3(130, 70), 150>>>(buffer);
  if (cudaGetLastError() != cudaSuccess) return 1;
  pitchlight::show<float>(buffer, {copy3d::Elements{150}, 130, 70});
  return cudaFree(buffer.ptr) == cudaSuccess ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
