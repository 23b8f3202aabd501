// traced_static NAME wrong|right: one classic mistake, or its corrected form. As in the programs that these
// are modelled on, results go unchecked and nothing is freed.
#include <chrono>

#include "tests/trace/programs/volume_program.cuh"

namespace {

void flat_copy(float* data, bool wrong) {
  void* pitched = nullptr;
  size_t pitch = 0;
  cudaMallocPitch(&pitched, &pitch, row, height * depth);
  if (wrong) cudaMemcpy(pitched, data, row * height * depth, cudaMemcpyHostToDevice);
  if (!wrong) cudaMemcpy2D(pitched, pitch, data, row, row, height * depth, cudaMemcpyHostToDevice);
  const cudaMemcpy3DParms p = upload(make_cudaPitchedPtr(pitched, pitch, width, height), make_array());
  cudaMemcpy3D(&p);
}

void extent_in_bytes(float* data, bool wrong) {
  cudaMemcpy3DParms p = upload(packed(data), make_array());
  if (wrong) p.extent.width = row;
  cudaMemcpy3DAsync(&p);
}

void address_of_pointer(float* data, bool wrong) {
  const cudaMemcpy3DParms p = upload(packed(wrong ? reinterpret_cast<float*>(&data) : data), make_array());
  cudaMemcpy3D(&p);
}

void array_in_bytes(float* data, bool wrong) {
  const cudaMemcpy3DParms p = upload(packed(data), make_array({wrong ? row : width, height, depth}));
  cudaMemcpy3D(&p);
}

void wrap(float* /*data*/, bool wrong) {
  cudaTextureDesc description = clamped();
  description.addressMode[0] = cudaAddressModeWrap;
  description.normalizedCoords = wrong ? 0 : 1;
  make_texture(make_array(), description);
}

void error_twice(float* /*data*/, bool wrong) {
  make_array();
  cudaSetDevice(-1);
  const cudaError_t error = cudaGetLastError();
  if (error != cudaSuccess) std::puts(cudaGetErrorString(wrong ? cudaGetLastError() : error));
}

void tight_pitch(float* data, bool wrong) {
  cudaMemcpy3DParms p = upload(make_pitched(data), make_array());
  if (wrong) p.srcPtr.pitch = row;
  cudaMemcpy3D(&p);
}

void width_in_elements(float* data, bool wrong) {
  cudaMemcpy2DToArray(make_array({width, height, 0}), 0, 0, data, row, wrong ? width : row, height,
                      cudaMemcpyHostToDevice);
}

// For measuring the tracer: the time of a copy so small that the call is all there is to it.
void time_small_copies(float* data, bool /*wrong*/) {
  constexpr int count = 20'000;
  cudaMemcpy3DParms p = upload(packed(data), make_array());
  p.extent = make_cudaExtent(width, 2, 2);
  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < count; ++i) cudaMemcpy3D(&p);
  const std::chrono::duration<double, std::micro> taken = std::chrono::steady_clock::now() - start;
  std::printf("%.2f microseconds a copy\n", taken.count() / count);
}

}  // namespace

int main(int argc, char** argv) {
  return run_named(argc, argv,
                   {{"flat-copy", flat_copy},
                    {"extent-in-bytes", extent_in_bytes},
                    {"address-of-pointer", address_of_pointer},
                    {"array-in-bytes", array_in_bytes},
                    {"wrap", wrap},
                    {"error-twice", error_twice},
                    {"tight-pitch", tight_pitch},
                    {"width-in-elements", width_in_elements},
                    {"time-small-copies", time_small_copies}});
}
