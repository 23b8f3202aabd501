#include "app/gui/presenter.hpp"

#include <utility>

#include "render/stopwatch.hpp"

namespace pitchlight::gui {

void Presenter::update(const Volume& volume, const Scene& scene, ImageSize size, bool interacting) {
  Subject subject{volume.request, volume.monitor->landed_slices(), volume.complete, size, scene};
  subject.scene.annotations = {};
  if (subject != subject_) {
    subject_ = std::move(subject);
    pacer_.restart(size);
    drawing_ = {};
  }
  const std::optional<FramePacer::Step> step = pacer_.next(interacting);
  if (!step) return;

  const Stopwatch stopwatch;
  FrameTimes times;
  try {
    times = path_.draw(*volume.backend, scene, step->request, unfinished_);
  } catch (const std::exception&) {
    pacer_.restart({});
    throw;
  }
  pacer_.record(*step, times.march_ms);
  drawing_ = {step->request.image,
              {drawing_.times.prepare_ms + times.prepare_ms, drawing_.times.march_ms + times.march_ms},
              drawing_.present_ms + stopwatch.ms() - times.prepare_ms - times.march_ms};
  if (!step->completes) return;

  std::swap(shown_, unfinished_);
  recent_.push_back(std::exchange(drawing_, {}));
  if (recent_.size() > frames_remembered) recent_.pop_front();
  ++frames_drawn_;
}

}  // namespace pitchlight::gui
