#include "app/gui/presenter_path.hpp"

#include <glad/gl.h>

namespace pitchlight::gui {

class PixelPath::SharedBuffer {};

PixelPath::PixelPath(const Machine& machine) : reason_(machine.why_not_cuda()) {}

PixelPath::~PixelPath() = default;

FrameTimes PixelPath::draw(Backend& backend, const Scene& scene, const FrameRequest& request,
                           Texture& texture) {
  const Tile tile = request.tile.value_or(Tile{0, 0, request.image});
  texture.bind(request.image);
  host_pixels_.resize(tile.size.pixels());
  const FrameTimes times = backend.render(scene, request, {host_pixels_.data()});
  glTexSubImage2D(GL_TEXTURE_2D, 0, tile.x, tile.y, tile.size.width, tile.size.height, GL_RGBA,
                  GL_UNSIGNED_BYTE, host_pixels_.data());
  return times;
}

std::string PixelPath::name() const {
  return kind_ == Kind::interop ? "CUDA, interop PBO" : kind_ == Kind::host_copy ? "CUDA, host copy" : "CPU";
}

std::vector<Fact> PixelPath::facts() const {
  return {};
}

}  // namespace pitchlight::gui
