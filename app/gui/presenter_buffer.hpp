#pragma once

#include <optional>

#include "cuda/gl_interop.hpp"

namespace pitchlight::gui {

// A pixel buffer object that CUDA writes and GL reads.
class SharedBuffer {
 public:
  // Throws where the buffer cannot be registered, or where GL does not see what CUDA writes.
  explicit SharedBuffer(std::shared_ptr<cuda::Device> device);

  void reserve(std::size_t pixels);
  void write(const std::function<void(Rgba8* device_pixels)>& draw);
  unsigned gl_name() const { return buffer_.name; }
  std::vector<Fact> facts() const;

 private:
  struct GlBuffer {
    unsigned name = 0;

    GlBuffer();
    ~GlBuffer();
    GlBuffer(const GlBuffer&) = delete;
    GlBuffer& operator=(const GlBuffer&) = delete;
  };

  std::shared_ptr<cuda::Device> device_;
  GlBuffer buffer_;
  std::optional<cuda::InteropBuffer> interop_;
  std::size_t capacity_ = 0;  // Pixels.
  std::uint64_t registrations_ = 0, mappings_ = 0;
};

}  // namespace pitchlight::gui
