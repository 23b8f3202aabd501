#include "render/backend.hpp"

namespace pitchlight {

Image render_image(Backend& backend, const Scene& scene, const FrameRequest& request) {
  Image image(request.tile ? request.tile->size : request.image);
  backend.render(scene, request, {image.pixels.data()});
  return image;
}

}  // namespace pitchlight
