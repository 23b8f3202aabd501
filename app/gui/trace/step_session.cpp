#include "app/gui/trace/step_session.hpp"

namespace pitchlight::gui {
namespace {

constexpr ImageSize picture_size{400, 400};

// The source, if it is all there, since the copy may have damaged it.
const MarkedVolume& fullest(const StepVolumes& step, const trace::Write& write,
                            const trace::CapturedVolume& volume) {
  const auto& [source, before, after] = step.volumes;
  return source && write.meant.bytes() >= volume.rows.bytes() ? *source : after ? *after : before.value();
}

}  // namespace

bool StepSession::update(const Request& wanted) {
  const bool ended = job_.ready();
  if (ended) shown_ = job_.take();
  if (job_.pending() || (shown_ && shown_->request == wanted)) return ended;
  job_.start([this, wanted, last = shown_.value_or(Shown{})](const Progress& progress) {
    try {
      return make(wanted, last, progress);
    } catch (const std::exception& error) {
      return Shown{.request = wanted, .failure = error.what()};
    }
  });
  return ended;
}

StepSession::Shown StepSession::make(const Request& request, const Shown& last,
                                     const Progress& progress) const {
  const trace::Capture& capture = trace_->capture;
  Shown next{request, capture.steps.at(request.step).write.value().volume};
  if (last.volume == next.volume) next.painter = last.painter;
  if (last.request.step == request.step) next.loaded = last.loaded;
  if (!next.loaded) {
    Loaded loaded{load_step(capture, request.step, *trace_->voxels, progress)};
    if (const auto typical = typical_step(capture, next.volume); typical && !next.painter) {
      const StepVolumes other =
          *typical == request.step ? StepVolumes{} : load_step(capture, *typical, *trace_->voxels, progress);
      next.painter = std::make_shared<StepPainter>(
          *device_, fullest(*typical == request.step ? loaded.step : other,
                            capture.steps[*typical].write.value(), capture.volumes[next.volume]));
    }
    for (std::size_t i = 0; i < loaded.leases.size(); ++i) {
      if (loaded.step.volumes[i] && next.painter)
        loaded.leases[i] = next.painter->upload(*loaded.step.volumes[i]);
    }
    next.loaded = std::make_shared<Loaded>(std::move(loaded));
  }
  for (std::size_t i = 0; i < next.pictures.size(); ++i) {
    if (const auto& lease = next.loaded->leases[i])
      next.pictures[i] = next.painter->paint(*lease, picture_size, request.turn, request.marked);
  }
  return next;
}

}  // namespace pitchlight::gui
