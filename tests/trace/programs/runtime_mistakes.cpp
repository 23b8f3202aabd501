// traced_static NAME wrong|right: one classic mistake, or its corrected form. As in the programs that these
// are modelled on, results go unchecked and nothing is freed.
#include <cuda_runtime.h>

#include <chrono>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

namespace {

constexpr size_t width = 60, height = 50, depth = 40, row = width * sizeof(float);

cudaArray_t make_array(size_t array_width = width, size_t array_depth = depth) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t array = nullptr;
  cudaMalloc3DArray(&array, &format, make_cudaExtent(array_width, height, array_depth));
  return array;
}

cudaMemcpy3DParms upload(void* data, size_t pitch, cudaArray_t array) {
  cudaMemcpy3DParms p{};
  p.srcPtr = make_cudaPitchedPtr(data, pitch, width, height);
  p.dstArray = array;
  p.extent = make_cudaExtent(width, height, depth);
  p.kind = cudaMemcpyDefault;
  return p;
}

void flat_copy(float* data, bool wrong) {
  void* pitched = nullptr;
  size_t pitch = 0;
  cudaMallocPitch(&pitched, &pitch, row, height * depth);
  if (wrong) cudaMemcpy(pitched, data, row * height * depth, cudaMemcpyHostToDevice);
  if (!wrong) cudaMemcpy2D(pitched, pitch, data, row, row, height * depth, cudaMemcpyHostToDevice);
  const cudaMemcpy3DParms p = upload(pitched, pitch, make_array());
  cudaMemcpy3D(&p);
}

void extent_in_bytes(float* data, bool wrong) {
  cudaMemcpy3DParms p = upload(data, row, make_array());
  if (wrong) p.extent.width = row;
  cudaMemcpy3DAsync(&p);
}

void address_of_pointer(float* data, bool wrong) {
  const cudaMemcpy3DParms p = upload(wrong ? static_cast<void*>(&data) : data, row, make_array());
  cudaMemcpy3D(&p);
}

void array_in_bytes(float* data, bool wrong) {
  const cudaMemcpy3DParms p = upload(data, row, make_array(wrong ? row : width));
  cudaMemcpy3D(&p);
}

void wrap(float* /*data*/, bool wrong) {
  cudaResourceDesc resource{};
  resource.res.array.array = make_array();
  cudaTextureDesc description{};
  for (auto& mode : description.addressMode) mode = cudaAddressModeWrap;
  description.normalizedCoords = wrong ? 0 : 1;
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &description, nullptr);
}

void error_twice(float* /*data*/, bool wrong) {
  make_array();
  cudaSetDevice(-1);
  const cudaError_t error = cudaGetLastError();
  if (error != cudaSuccess) std::puts(cudaGetErrorString(wrong ? cudaGetLastError() : error));
}

void tight_pitch(float* data, bool wrong) {
  cudaMemcpy3DParms fill = upload(data, row, nullptr);
  fill.extent.width = row;
  cudaMalloc3D(&fill.dstPtr, fill.extent);
  cudaMemcpy3D(&fill);
  const cudaMemcpy3DParms p = upload(fill.dstPtr.ptr, wrong ? row : fill.dstPtr.pitch, make_array());
  cudaMemcpy3D(&p);
}

void width_in_elements(float* data, bool wrong) {
  cudaMemcpy2DToArray(make_array(width, 0), 0, 0, data, row, wrong ? width : row, height,
                      cudaMemcpyHostToDevice);
}

// For measuring the tracer: the time of a copy so small that the call is all there is to it.
void time_small_copies(float* data, bool /*wrong*/) {
  constexpr int count = 20'000;
  cudaMemcpy3DParms p = upload(data, row, make_array());
  p.extent = make_cudaExtent(width, 2, 2);
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < count; ++i) cudaMemcpy3D(&p);
  const std::chrono::duration<double, std::micro> taken = std::chrono::steady_clock::now() - start;
  std::printf("%.2f microseconds a copy\n", taken.count() / count);
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)(float*, bool)> programs{{"flat-copy", flat_copy},
                                                               {"extent-in-bytes", extent_in_bytes},
                                                               {"address-of-pointer", address_of_pointer},
                                                               {"array-in-bytes", array_in_bytes},
                                                               {"wrap", wrap},
                                                               {"error-twice", error_twice},
                                                               {"tight-pitch", tight_pitch},
                                                               {"width-in-elements", width_in_elements},
                                                               {"time-small-copies", time_small_copies}};
  if (argc != 3 || !programs.contains(argv[1])) return 2;
  std::vector<float> data(width * height * depth, 1.0F);
  programs.at(argv[1])(data.data(), std::string(argv[2]) == "wrong");
  return cudaDeviceSynchronize();
}
