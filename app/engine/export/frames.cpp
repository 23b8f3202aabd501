#include "app/engine/export/frames.hpp"

#include <numbers>

#include "app/engine/open/volume_index.hpp"
#include "io/picture/band_worker.hpp"
#include "io/picture/film_writer.hpp"
#include "render/cache/voxel_cache.hpp"
#include "render/scene/animation.hpp"

namespace pitchlight {

Frames::Frames(Renderer& renderer, Lease lease, SceneFile file, ExportOptions options, std::stop_token stop)
    : options_(std::move(options)),
      file_(std::move(file)),
      still_(file_.scene),
      state_(options_.state_folder),
      painter_(renderer, options_.transparent),
      stop_(std::move(stop)),
      shown_(std::move(lease)) {
  check_export(options_, file_.image);
  if (options_.steps) check_selection(shown_.info(), {0, options_.steps->last});
  for (const Keyframe& key :
       options_.keyed_frames > 0 ? std::span(still_.timeline.keys) : std::span<Keyframe>())
    check_selection(shown_.info(), {0, key.step});
  check_keeps_inputs(shown_.request().sources, options_.replaced_files());
}

Scene Frames::scene_of(std::uint64_t frame) const {
  if (options_.keyed_frames > 0)
    return scene_at(still_, static_cast<double>(frame) / options_.frames_per_second);
  Scene scene = still_;
  const std::uint64_t frames = options_.film_frames();
  if (options_.steps) scene.step = options_.steps->first + frame * options_.steps->count() / frames;
  if (frame > 0 && options_.turntable_frames > 0)
    scene.camera = orbited(
        scene.camera, 2 * std::numbers::pi * (static_cast<double>(frame) / static_cast<double>(frames)), 0);
  return scene;
}

Lease Frames::load(const Lease& earlier, std::uint64_t step) const {
  return earlier.cache()->load(earlier.request().at_step(step), &earlier, {.progress = {stop_}});
}

PngOptions Frames::go_to(std::uint64_t frame) {
  file_.scene = scene_of(frame);
  const std::uint64_t step = file_.scene.step;
  if (step != shown_.request().step && next_.valid()) shown_ = next_.get();
  if (step != shown_.request().step) {
    if (!shown_.cache()->has_room_for_step(shown_)) shown_.release();
    shown_ = load(shown_, step);
  }
  if (is_video(options_.path)) return {};
  if (!options_.keep_paths) set_fingerprints(file_, shown_.request(), state_);
  return {.alpha = options_.transparent, .scene = scene_to_text(file_, folder_of(options_.path))};
}

void Frames::prepare(std::uint64_t frame) {
  const std::uint64_t step = scene_of(frame).step;
  if (step == shown_.request().step || next_.valid() || !shown_.cache()->has_room_for_step(shown_)) return;
  Lease earlier = shown_;
  earlier.release();
  next_ = std::async(std::launch::async, [this, step, earlier] { return load(earlier, step); });
}

void Frames::draw(const Tile& rows, const Progress& progress, const BandPainter::TakeBand& take) {
  painter_.draw(shown_, file_, rows, progress, take);
}

void Frames::write_png(const std::filesystem::path& path, const Tile& rows, const PngOptions& options,
                       const Progress& progress) {
  PngWriter png(path, rows.size, options);
  BandWorker encoder([&](const Image& band) { png.append(band); }, [] {});
  draw(rows, progress, [&](Image band) { encoder.push(std::move(band)); });
  encoder.wait();
  png.finish();
}

}  // namespace pitchlight
