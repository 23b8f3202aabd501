#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>
#include <string>

#include "copy3d/text.hpp"

namespace copy3d {

// A call that CUDA refused, or one that was stopped before it got there (cudaErrorInvalidValue).
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, cudaError_t code = cudaErrorInvalidValue)
      : std::runtime_error(message), code_(code) {}

  cudaError_t code() const noexcept { return code_; }

 private:
  cudaError_t code_;
};

namespace detail {

template <class... Parts>
void check(cudaError_t code, const Parts&... call) {
  if (code == cudaSuccess) return;
  // The exception reports it; left in place, it would be blamed on the caller's next kernel launch.
  static_cast<void>(cudaGetLastError());
  throw Error(text(call..., " failed with ", cudaGetErrorName(code), ": ", cudaGetErrorString(code), "."),
              code);
}

}  // namespace detail
}  // namespace copy3d
