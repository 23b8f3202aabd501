#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#include "tests/trace/programs/lumps.hpp"

// What the traced programs share: a float32 volume, and the usual calls for it.
constexpr size_t width = 60, height = 50, depth = 40, row = width * sizeof(float);
constexpr cudaExtent elements{width, height, depth}, bytes{row, height, depth};

inline cudaPitchedPtr packed(float* data) {
  return make_cudaPitchedPtr(data, row, width, height);
}

inline cudaMemcpy3DParms between(cudaPitchedPtr from, cudaPitchedPtr to) {
  cudaMemcpy3DParms p{};
  p.srcPtr = from;
  p.dstPtr = to;
  p.extent = bytes;
  p.kind = cudaMemcpyDefault;
  return p;
}

inline cudaMemcpy3DParms upload(cudaPitchedPtr from, cudaArray_t array) {
  cudaMemcpy3DParms p = between(from, {});
  p.dstArray = array;
  p.extent = elements;
  return p;
}

inline void copy(const cudaMemcpy3DParms& p, cudaStream_t stream = nullptr) {
  stream == nullptr ? cudaMemcpy3D(&p) : cudaMemcpy3DAsync(&p, stream);
}

inline cudaArray_t make_array(cudaExtent size = elements, unsigned flags = 0) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t array = nullptr;
  cudaMalloc3DArray(&array, &format, size, flags);
  return array;
}

inline cudaArray_t make_array(float* data, unsigned flags = 0) {
  cudaArray_t array = make_array(elements, flags);
  copy(upload(packed(data), array));
  return array;
}

inline cudaPitchedPtr make_pitched(float* data = nullptr) {
  cudaPitchedPtr volume{};
  cudaMalloc3D(&volume, bytes);
  if (data != nullptr) copy(between(packed(data), volume));
  return volume;
}

inline float* make_pinned(const float* data) {
  float* pinned = nullptr;
  if (cudaMallocHost(&pinned, row * height * depth) != cudaSuccess) std::abort();
  std::copy_n(data, width * height * depth, pinned);
  return pinned;
}

inline cudaStream_t make_stream() {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

inline void order(cudaStream_t first, cudaStream_t second) {
  cudaEvent_t event = nullptr;
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  cudaEventRecord(event, first);
  cudaStreamWaitEvent(second, event);
}

inline void run(cudaGraph_t graph) {
  cudaGraphExec_t runnable = nullptr;
  cudaGraphInstantiate(&runnable, graph);
  cudaGraphLaunch(runnable, nullptr);
}

inline cudaTextureDesc clamped() {
  cudaTextureDesc description{};
  for (auto& mode : description.addressMode) mode = cudaAddressModeClamp;
  description.filterMode = cudaFilterModeLinear;
  return description;
}

inline cudaResourceDesc resource_of(cudaArray_t array) {
  cudaResourceDesc resource{};
  resource.res.array.array = array;
  return resource;
}

inline cudaTextureObject_t make_texture(cudaArray_t array, const cudaTextureDesc& description = clamped()) {
  const cudaResourceDesc resource = resource_of(array);
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &description, nullptr);
  return texture;
}

#ifdef __CUDACC__
constexpr dim3 block{width, 1, 1}, grid{1, height, depth};

inline __device__ uint3 voxel() {
  return {threadIdx.x, blockIdx.y, blockIdx.z};
}

inline __device__ float& element(void* data, size_t pitch, uint3 at) {
  return reinterpret_cast<float*>(static_cast<char*>(data) + (at.z * height + at.y) * pitch)[at.x];
}

inline __device__ float sample(cudaTextureObject_t texture, uint3 at, float offset) {
  return tex3D<float>(texture, static_cast<float>(at.x) + offset, static_cast<float>(at.y) + offset,
                      static_cast<float>(at.z) + offset);
}

// Each program is one source file.
__global__ void resample(cudaTextureObject_t texture, cudaPitchedPtr out, float offset) {
  element(out.ptr, out.pitch, voxel()) = sample(texture, voxel(), offset);
}

__global__ void fill_slices(float* data, size_t pitch, unsigned first, unsigned end) {
  if (voxel().z >= first && voxel().z < end) element(data, pitch, voxel()) += 1;
}
#endif

// For `PROGRAM NAME wrong|right`.
inline int run_named(int argc, char** argv, const std::map<std::string, void (*)(float*, bool)>& programs) {
  if (argc != 3 || !programs.contains(argv[1])) return 2;
  std::vector<float> data = pitchlight::testing::lumps(width, height, depth);
  programs.at(argv[1])(data.data(), std::string(argv[2]) == "wrong");
  return cudaDeviceSynchronize();
}
