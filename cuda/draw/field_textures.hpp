#pragma once

#include <cuda_runtime_api.h>

namespace pitchlight::cuda {

// How a kernel reads one dense field.
struct FieldTextures {
  cudaTextureObject_t values;
  cudaTextureObject_t gradients;  // 0 where they are not stored.
  float gradient_unit;
};

}  // namespace pitchlight::cuda
