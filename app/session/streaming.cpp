#include "app/session/streaming.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "app/engine/export/export.hpp"
#include "app/engine/open/opening.hpp"
#include "render/looks/added_volumes.hpp"

namespace pitchlight {
namespace {

double seconds_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

bool same_but_for_step(const VoxelRequest& a, const VoxelRequest& b) {
  return a.at_step(0) == b.at_step(0);
}

// Channels differ in brightness, so one that takes another's place gets its own automatic transfer function.
bool needs_refit(const Document& document, const Lease& next) {
  const Layer& layer = document.scene.layers.front();
  const Scene& before = document.settled;
  return scan_layers(document.scene).size() == 1 && scan_layers(before).size() == 1 &&
         layer.look == Look::values && before.layers.front().channel != next.fields().front().name.channel &&
         layer.transfer == fitted_transfer(before, before.layers.front(), document.sampled());
}

}  // namespace

DrawingNeeds window_needs(DrawingNeeds so_far, ImageSize view) {
  // In whole bands, so that an export is covered and a resize seldom changes the plan.
  return {std::max(so_far.pixels, round_up(view.pixels(), export_band_pixels)), true, so_far.light, true};
}

VoxelRequest Streaming::needed() const {
  const VoxelRequest& held = (displaced_ ? *displaced_ : document_.lease).request();
  VoxelRequest request = request_for(document_.scene, held.sources, window_needs(held.drawing, view_));
  request.streamed = held.streamed;
  // The series that had this step may have gone from the scene.
  if (request.is_open()) request.step = std::min(request.step, request.steps() - 1);
  return request;
}

// Sources that the request lacks are opened first.
void Streaming::start(State state, VoxelRequest request, LoadOptions options) {
  drop_load();
  state_ = state;
  loading_ = request;
  shows_filling_ = options.again;
  const auto open = [request, references = document_.references](const Progress& progress) mutable {
    for (const FieldName field : request.fields) {
      if (request.sources[field.source]) continue;
      const VolumeReference& volume = references.at(field.source);
      request.sources[field.source] = field.source == 0
                                          ? open_source(volume, progress)
                                          : open_beside(*request.sources.front(), volume, progress);
    }
    return request;
  };
  loader_.start(
      {open, document_.lease, std::move(options), state != State::reloading && state != State::changing});
}

void Streaming::reload() {
  VoxelRequest request = needed();
  std::ranges::fill(request.sources, nullptr);
  start(State::reloading, std::move(request));
}

void Streaming::update(SharedSource scan) {
  VoxelRequest request = needed();
  request.sources.front() = document_.references.front().array = std::move(scan);
  for (const Layer& layer : document_.scene.layers) {
    if (document_.references.at(layer.source).parts) request.sources[layer.source] = nullptr;
  }
  start(State::updating, std::move(request), {.playing = true});
}

void Streaming::upload_again(Pace pace) {
  document_.playback.playing = false;
  start(State::reloading, needed(), {.pace = pace, .again = true});
}

void Streaming::drop_load() {
  if (std::exchange(state_, State::idle) != State::idle) loader_.cancel();
  if (displaced_) document_.lease = *std::exchange(displaced_, std::nullopt);
  incoming_.reset();
}

void Streaming::cancel() {
  const bool followed_scene = state_ == State::changing || state_ == State::stepping;
  drop_load();
  if (followed_scene) put_scene_back(loading_);
}

void Streaming::stop_reading_ahead() {
  if (state_ == State::reading_ahead || state_ == State::idle) drop_load();
  document_.playback.clock.stop();
}

void Streaming::release() {
  document_.lease.release();
  if (state_ == State::idle) incoming_.reset();
}

void Streaming::put_scene_back(const VoxelRequest& failed) {
  Scene& scene = document_.scene;
  const VoxelRequest& held = document_.lease.request();
  const bool lights = failed.drawing.light && !held.drawing.light;
  if (lights) scene.light = document_.settled.light;
  scene.mask = held.mask;
  if (lights || failed.pooling != held.pooling || !document_.has_fields()) {
    scene.layers = document_.settled.layers;
    scene.mode = document_.settled.mode;
  }
  scene.step = held.step;
  document_.playback.playing = false;
  if (needed() == failed) refused_ = failed;
}

void Streaming::adopt(Lease lease) {
  if (displaced_) document_.lease = *std::exchange(displaced_, std::nullopt);
  const bool refit = needs_refit(document_, lease);
  const std::size_t notes = document_.notes().size();
  const Sources before = document_.lease.request().sources;
  const auto is_new = [&](FieldName field) { return field.source >= before.size() || !before[field.source]; };
  document_.lease = std::move(lease);
  Scene& scene = document_.scene;
  if (refit)
    scene.layers.front().transfer = fitted_transfer(scene, scene.layers.front(), document_.sampled());
  if (document_.has_fields()) fit_added_layers(scene, document_.sampled());
  if (std::ranges::any_of(document_.lease.request().fields, is_new) && document_.notes().size() > notes)
    document_.shows_notes = true;
  // A segmentation's own names are known only once it is open.
  if (const LeasedField* labels = document_.lease.labels();
      labels != nullptr && has_segmentation(scene) && is_new(labels->name))
    name_labels(labels->info, scene.layers.back().labels);
  if (document_.has_fields()) document_.settled.layers = scene.layers;
  refused_.reset();
}

void Streaming::poll() {
  if (state_ == State::idle) return;
  LoadNews news = loader_.poll();
  if (news.crowded) release();
  if (news.drawable) incoming_ = std::move(news.drawable);
  if (news.error) {
    if (state_ == State::reading_ahead) document_.playback.playing = false;
    cancel();
    std::rethrow_exception(news.error);
  }
  if (!incoming_) return;
  if (news.finished) {
    if (std::exchange(state_, State::idle) != State::reading_ahead) adopt(*std::exchange(incoming_, {}));
  } else if (!displaced_ && state_ != State::reading_ahead && (shows_filling_ || !document_.lease.pinned())) {
    displaced_ = std::exchange(document_.lease, *incoming_);
  }
}

void Streaming::bring(State state, const VoxelRequest& request) {
  const bool ahead = state == State::reading_ahead;
  incoming_.reset();
  std::optional<Lease> resident;
  try {
    if (request.is_open()) resident = loader_.cache().find(request, &document_.lease);
  } catch (const Error&) {
    put_scene_back(request);
    throw;
  }
  if (!resident) return start(state, request, {.playing = ahead});
  if (!ahead) return adopt(*std::move(resident));
  incoming_ = std::move(resident);
}

void Streaming::play() {
  Playback& playback = document_.playback;
  const auto following = [&] {
    return playback.step_after(document_.lease.request().step, document_.info().frames);
  };
  const double now = seconds_now();
  if (playback.playing && !playback.clock.running()) playback.clock.start(now);
  if (state_ != State::idle) return;
  if (incoming_ && (!playback.playing || incoming_->request().step != following())) incoming_.reset();
  if (incoming_ && playback.clock.seconds_to_next(now, playback.steps_per_second) <= 0) {
    document_.scene.step = incoming_->request().step;
    adopt(*std::exchange(incoming_, std::nullopt));
    playback.clock.note_step(now, playback.steps_per_second);
  }
  const std::optional<std::uint64_t> step = following();
  if (!step) playback.playing = false;
  if (step && playback.playing && !incoming_)
    bring(State::reading_ahead, document_.lease.request().at_step(*step));
}

void Streaming::follow(ImageSize view) {
  view_ = view;
  document_.lease.refresh_ids(!document_.lease.is_reading());
  if (!document_.playback.playing) document_.playback.clock.stop();
  if (state_ == State::reloading || state_ == State::updating) return;
  const VoxelRequest request = needed();
  document_.scene.step = request.step;
  // A step that is on its way is let finish, so that scrubbing shows steps as fast as they come.
  if (state_ != State::idle && !same_but_for_step(loading_, request)) drop_load();
  const Lease& lease = document_.lease;
  if (request == lease.request() && lease.pinned() && !displaced_) {
    document_.settled = document_.scene;
    play();
  } else if (state_ == State::idle && request != refused_) {
    bring(same_but_for_step(request, lease.request()) && lease.pinned() ? State::stepping : State::changing,
          request);
  }
}

std::optional<double> Streaming::seconds_to_wake() const {
  const Playback& playback = document_.playback;
  if (!playback.playing || state_ != State::idle || refused_) return std::nullopt;
  return incoming_ ? playback.clock.seconds_to_next(seconds_now(), playback.steps_per_second) : 0;
}

}  // namespace pitchlight
