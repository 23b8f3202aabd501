#include "cuda/arrays/scratch.hpp"

namespace pitchlight::cuda {

void use_drawing_gpu() {
  check(cudaSetDevice(drawing_gpu), "cudaSetDevice");
}

// Pitchlight's own, since the device's default pool is the caller's, and gives its memory back at each wait.
// It lasts until the program ends.
cudaMemPool_t scratch_pool() {
  static cudaMemPool_t pool = [] {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, drawing_gpu};
    cudaMemPool_t made = nullptr;
    check(cudaMemPoolCreate(&made, &properties), "cudaMemPoolCreate");
    std::uint64_t kept_bytes = 64 << 20;
    check(cudaMemPoolSetAttribute(made, cudaMemPoolAttrReleaseThreshold, &kept_bytes),
          "cudaMemPoolSetAttribute");
    return made;
  }();
  return pool;
}

}  // namespace pitchlight::cuda
