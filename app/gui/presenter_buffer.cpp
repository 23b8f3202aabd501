#if PITCHLIGHT_HAS_CUDA

#include "app/gui/presenter_buffer.hpp"

#include <fmt/core.h>
#include <glad/gl.h>

#include <bit>

#include "render/errors.hpp"

namespace pitchlight::gui {

SharedBuffer::GlBuffer::GlBuffer() {
  glGenBuffers(1, &name);
}

SharedBuffer::GlBuffer::~GlBuffer() {
  glDeleteBuffers(1, &name);
}

SharedBuffer::SharedBuffer(std::shared_ptr<cuda::Device> device) : device_(std::move(device)) {
  // With two GPUs every call can succeed while the picture stays blank, so send one pixel through.
  constexpr std::uint8_t mark = 0xa5;
  reserve(1);
  write([&](Rgba8* pixel) {
    cuda::check(cudaMemsetAsync(pixel, mark, sizeof *pixel, device_->stream().get()), "cudaMemsetAsync");
  });
  Rgba8 seen;
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer_.name);
  glGetBufferSubData(GL_PIXEL_UNPACK_BUFFER, 0, sizeof seen, &seen);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  if (seen != Rgba8{mark, mark, mark, mark})
    throw DeviceError("OpenGL does not see what CUDA writes to a shared buffer.");
}

void SharedBuffer::reserve(std::size_t pixels) {
  if (pixels <= capacity_) return;
  // Registering is slow, so grow in powers of two instead of with each step of a resize.
  const std::size_t capacity = std::bit_ceil(pixels);
  interop_.reset();
  capacity_ = 0;
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer_.name);
  glBufferData(GL_PIXEL_UNPACK_BUFFER, static_cast<GLsizeiptr>(capacity * sizeof(Rgba8)), nullptr,
               GL_DYNAMIC_COPY);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  interop_.emplace(*device_, buffer_.name);
  capacity_ = capacity;
  ++registrations_;
}

void SharedBuffer::write(const std::function<void(Rgba8*)>& draw) {
  interop_->write(draw);
  ++mappings_;
}

std::vector<Fact> SharedBuffer::facts() const {
  return {{"PBO", fmt::format("GL buffer {}, {}", buffer_.name, binary_size(capacity_ * sizeof(Rgba8)))},
          {"State", "registered write-discard, unmapped"},
          {"Last mapped at", fmt::format("{:#x}", interop_->last_address())},
          {"Calls", fmt::format("{} maps, {} registrations", grouped(mappings_), registrations_)}};
}

}  // namespace pitchlight::gui

#endif
