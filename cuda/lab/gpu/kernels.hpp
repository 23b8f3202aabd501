#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

namespace pitchlight::lab {

struct ReadParams {
  cudaTextureObject_t texture = 0;
  unsigned char* out = nullptr;  // Device memory.
  std::size_t pitch = 0;         // Bytes.
  unsigned width = 0, height = 0, depth = 0;
  unsigned channels = 1, channel_bytes = 4;  // Of `out`.
  bool floats = true;
  bool normalized_coordinates = false;
  float shift = 0, half = 0.5F;
  float centre_weight = 1, neighbour_weight = 0;
};

// Reads every voxel through tex3D, on the default stream.
cudaError_t launch_read(const ReadParams& params);

// Waits for a quarter of a second and then copies, so that whatever does not wait for it is sure to come
// first.
cudaError_t launch_produce(const void* from, void* to, std::size_t bytes, cudaStream_t stream);

}  // namespace pitchlight::lab
