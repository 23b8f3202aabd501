#pragma once

#include <functional>

#include "cuda/device.hpp"
#include "render/image.hpp"

// Each needs a current GL context.
namespace pitchlight::cuda {

// The CUDA device that the GL context is on. Empty where it is on none, as with integrated graphics or
// forwarded X.
std::optional<int> device_of_gl_context();

// A GL buffer that CUDA can write. It must go before the buffer does.
class InteropBuffer : private Handle<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> {
 public:
  InteropBuffer(const Device& device, unsigned gl_buffer);

  // Maps the buffer on the device's stream for as long as `draw` runs. Its old contents are discarded.
  void write(const std::function<void(Rgba8* device_pixels)>& draw);

  // Where the buffer was last mapped. CUDA may move it between frames.
  std::uint64_t last_address() const { return last_address_; }

 private:
  const Device& device_;
  std::uint64_t last_address_ = 0;
};

}  // namespace pitchlight::cuda
