#include "app/gui/display/presenter.hpp"

#include <tuple>
#include <utility>

#include "render/cache/voxel_cache.hpp"

namespace pitchlight::gui {

void Presenter::follow(Subject subject, bool complete) {
  subject.scene.annotations = {};
  if (subject == subject_) return;
  const Scene& scene = subject.scene;
  // A volume that is still landing is marched instead.
  const int samples =
      scene.mode == RenderMode::cinematic && complete ? std::max(scene.cinematic.samples, 1) : 0;
  // These change how the sums of light are shown, and not the sums.
  Cinematic& old = subject_.scene.cinematic;
  std::tie(old.samples, old.exposure, old.tone_map) =
      std::tie(scene.cinematic.samples, scene.cinematic.exposure, scene.cinematic.tone_map);
  subject_.scene.background = scene.background;
  subject_.depths = subject.depths;
  if (subject == subject_ && pacer_.can_develop(samples)) {
    pacer_.develop_again(samples);
  } else {
    pacer_.restart(subject.size, samples);
    drawing_ = {};
    finisher_ = {};
    pass_detail_ = {};
  }
  subject_ = std::move(subject);
}

FrameTimes Presenter::draw(const Lease& lease, const Scene& scene, FrameRequest request,
                           FilmTextures& textures) {
  request.depths = subject_.depths;
  request.fetching = Fetching::watching;
  request.uses_extras = true;
  awaited_ = lease.arrivals();
  const Stopwatch stopwatch;
  FrameTimes times;
  try {
    times = path_.draw(scene, lease, request, textures);
  } catch (const std::exception&) {
    pacer_.restart({});
    finisher_ = {};
    throw;
  }
  drawn_ms_ = stopwatch.ms();
  since_drawn_ = {};
  drawing_ = {request.image,
              {drawing_.times.prepare_ms + times.prepare_ms, drawing_.times.march_ms + times.march_ms},
              drawing_.present_ms + drawn_ms_ - times.prepare_ms - times.march_ms};
  return times;
}

void Presenter::count_frame() {
  recent_.push_back(std::exchange(drawing_, {}));
  if (recent_.size() > frames_remembered) recent_.pop_front();
  ++frames_drawn_;
}

void Presenter::sharpen(const Lease& lease, const Scene& scene) {
  // Most of the time is left to the loaders, and a window with no vertical sync must not spin.
  constexpr double nap_ms = 3;
  if (awaited_) {
    lease.await_bricks(nap_ms);
    if (lease.is_reading() && (lease.arrivals() == awaited_ || since_drawn_.ms() < drawn_ms_)) return;
  }
  FrameRequest request = finisher_.next({.image = subject_.size});
  // Pixels that fell behind catch up, and no others take samples.
  if (const int taken = pacer_.samples_taken(); taken > 0)
    request.run = {taken, 0, Tile{0, 0, subject_.size}};
  draw(lease, scene, request, shown_);
  count_frame();
  const bool waits = finisher_.record(renderer_->detail()) == Finisher::Outcome::waits;
  detail_ = finisher_.drawn();
  if (waits) detail_.include(renderer_->detail());
  if (!waits) awaited_.reset();
}

void Presenter::use_spare_memory(const Lease& lease) const {
  if (!recent_.empty() && has_begun(lease)) lease.cache()->use_spare_memory(lease, subject_.scene);
}

void Presenter::update(const Lease& lease, const Scene& scene, ImageSize size, Depths depths,
                       bool interacting) {
  follow({lease.revision(), lease.cache()->extras().bytes(), size, depths, scene},
         lease.pinned() && lease.complete());
  if (!finisher_.done()) return sharpen(lease, scene);
  const std::optional<FramePacer::Step> step = pacer_.next(interacting);
  if (!step) return;
  pacer_.record(*step, draw(lease, scene, step->request, unfinished_).march_ms);
  pass_detail_.include(renderer_->detail());
  if (!step->completes) return;

  std::swap(shown_, unfinished_);
  count_frame();
  detail_ = std::exchange(pass_detail_, {});
  if (step->request.image == size && !detail_.complete())
    finisher_ = Finisher({0, 0, size}, pacer_.affordable_rows());
}

}  // namespace pitchlight::gui
