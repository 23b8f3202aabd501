#include "cuda/gl_interop.hpp"

#include <cuda_gl_interop.h>

namespace pitchlight::cuda {

std::optional<int> device_of_gl_context() {
  unsigned count = 0;
  int ordinal = 0;
  if (cudaGLGetDevices(&count, &ordinal, 1, cudaGLDeviceListAll) == cudaSuccess && count > 0) return ordinal;
  static_cast<void>(cudaGetLastError());
  return std::nullopt;
}

InteropBuffer::InteropBuffer(const Device& device, unsigned gl_buffer) : device_(device) {
  device.bind();
  check(cudaGraphicsGLRegisterBuffer(&raw_, gl_buffer, cudaGraphicsRegisterFlagsWriteDiscard),
        "cudaGraphicsGLRegisterBuffer");
}

void InteropBuffer::write(const std::function<void(Rgba8*)>& draw) {
  cudaStream_t stream = device_.stream().get();
  check(cudaGraphicsMapResources(1, &raw_, stream), "cudaGraphicsMapResources");
  try {
    void* pointer = nullptr;
    std::size_t bytes = 0;
    check(cudaGraphicsResourceGetMappedPointer(&pointer, &bytes, raw_),
          "cudaGraphicsResourceGetMappedPointer");
    last_address_ = reinterpret_cast<std::uintptr_t>(pointer);
    draw(static_cast<Rgba8*>(pointer));
  } catch (const std::exception&) {
    // The first error is the one to report.
    static_cast<void>(cudaGraphicsUnmapResources(1, &raw_, stream));
    throw;
  }
  check(cudaGraphicsUnmapResources(1, &raw_, stream), "cudaGraphicsUnmapResources");
}

}  // namespace pitchlight::cuda
