#include "app/gui/presenter_path.hpp"

#include <glad/gl.h>

#if PITCHLIGHT_HAS_CUDA
#include "app/gui/presenter_buffer.hpp"
#endif

namespace pitchlight::gui {
namespace {

// `pixels` is an offset instead, while a pixel buffer is bound.
void copy_to_texture(const Tile& tile, const Rgba8* pixels) {
  glTexSubImage2D(GL_TEXTURE_2D, 0, tile.x, tile.y, tile.size.width, tile.size.height, GL_RGBA,
                  GL_UNSIGNED_BYTE, pixels);
}

}  // namespace

#if PITCHLIGHT_HAS_CUDA

PixelPath::PixelPath(const Machine& machine) : reason_(machine.why_not_cuda()) {
  if (!machine.uses_cuda()) return;
  if (machine.options().host_copy) {
    fall_back("--host-copy was given.");
  } else if (cuda::device_of_gl_context() != machine.cuda_device()->ordinal()) {
    fall_back(std::string("OpenGL runs on ") + reinterpret_cast<const char*>(glGetString(GL_RENDERER)) +
              ", not on CUDA's GPU.");
  } else {
    try {
      shared_ = std::make_unique<SharedBuffer>(machine.cuda_device());
      kind_ = Kind::interop;
      reason_ = "CUDA and OpenGL share the GPU, so frames never leave it.";
    } catch (const Error& error) {
      fall_back(error.what());
    }
  }
}

// Empty where interop has just failed. An error from the back end itself is not interop's, and is passed on.
std::optional<FrameTimes> PixelPath::draw_shared(Backend& backend, const Scene& scene,
                                                 const FrameRequest& request, const Tile& tile) {
  FrameTimes times;
  bool drawing = false;
  try {
    shared_->reserve(tile.size.pixels());
    shared_->write([&](Rgba8* pixels) {
      drawing = true;
      times = backend.render(scene, request, {pixels, true});
      drawing = false;
    });
  } catch (const Error& error) {
    if (drawing) throw;
    fall_back(error.what());
    return std::nullopt;
  }
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, shared_->gl_name());
  copy_to_texture(tile, nullptr);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  return times;
}

std::vector<Fact> PixelPath::facts() const {
  return shared_ ? shared_->facts() : std::vector<Fact>{{"PBO", "not in use"}};
}

#else

class SharedBuffer {};

PixelPath::PixelPath(const Machine& machine) : reason_(machine.why_not_cuda()) {}

std::vector<Fact> PixelPath::facts() const {
  return {{"PBO", "not in use"}};
}

#endif

PixelPath::~PixelPath() = default;

void PixelPath::fall_back(std::string reason) {
  shared_.reset();
  kind_ = Kind::host_copy;
  reason_ = std::move(reason);
}

FrameTimes PixelPath::draw(Backend& backend, const Scene& scene, const FrameRequest& request,
                           Texture& texture) {
  const Tile tile = request.tile.value_or(Tile{0, 0, request.image});
  texture.bind(request.image);
#if PITCHLIGHT_HAS_CUDA
  if (shared_) {
    if (const auto times = draw_shared(backend, scene, request, tile)) return *times;
  }
#endif
  host_pixels_.resize(tile.size.pixels());
  const FrameTimes times = backend.render(scene, request, {host_pixels_.data()});
  copy_to_texture(tile, host_pixels_.data());
  return times;
}

std::string PixelPath::name() const {
  if (kind_ == Kind::cpu) return "CPU";
  return kind_ == Kind::interop ? "CUDA, interop PBO" : "CUDA, host copy";
}

}  // namespace pitchlight::gui
