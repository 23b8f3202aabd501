#include "app/api/kept_renderer.hpp"

#include "render/scene/animation.hpp"

namespace pitchlight::api {
namespace {

OpenedScene open(const cli::RenderRequest& request, const Progress& progress) {
  OpenRequest open = request.input.request();
  SceneFile& file = open.file;
  file.image = request.image.value_or(file.image);
  check_export({.path = "picture.png"}, file.image);
  if (request.at_seconds && !file.scene.timeline.is_film())
    throw InputError("--at needs a scene with two keyframes or more.");
  if (request.at_seconds) file.scene = scene_at(file.scene, *request.at_seconds);
  return request.input.open_scene(open, progress);
}

}  // namespace

KeptRenderer::KeptRenderer(const pitchlight_call& call, const Progress& progress) {
  cli::RenderRequest request;
  parse(call, picture_options(request), request.input);
  const std::shared_ptr<const Device> device = shared_device(request.device);
  const OpenedScene opened = open(request, progress);
  cli::print_notes(opened.sources.front()->info());
  file_ = opened.file;
  for (std::size_t i = 0; i < opened.sources.size(); ++i) file_.volumes.at(i).array = opened.sources[i];
  transparent_ = request.output.transparent;
  budget_ = request.device.memory;
  cache_ = std::make_shared<VoxelCache>(device, budget_);
  renderer_ = device->make_renderer();
  load(opened, progress);
}

void KeptRenderer::load(const OpenedScene& opened, const Progress& progress) {
  const DrawingNeeds needs{.pixels = band_pixels(opened.file.image, *cache_->device(), budget_)};
  if (lease_) lease_->release();
  lease_ = cache_->load(request_for(opened.file.scene, opened.sources, needs), lease_ ? &*lease_ : nullptr,
                        {.progress = progress});
}

void KeptRenderer::draw(const pitchlight_call& changes, std::optional<ImageSize> size,
                        const Progress& progress, const TakeBand& take) {
  cli::RenderRequest request;
  parse(changes, change_options(request), request.input);
  request.input.given = file_;
  if (size) request.image = size;
  const OpenedScene opened = open(request, progress);
  load(opened, progress);
  int top = 0;
  BandPainter(*renderer_, transparent_ || request.output.transparent)
      .draw(*lease_, opened.file, {0, 0, opened.file.image}, progress, [&](Image band) {
        const int own_top = std::exchange(top, top + band.size.height);
        take(opened.file.image, std::move(band), own_top);
      });
}

}  // namespace pitchlight::api
