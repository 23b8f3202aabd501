#include "app/engine/export/export.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <numbers>

#include "app/engine/open/volume_index.hpp"
#include "io/base/whole_file.hpp"
#include "io/picture/band_worker.hpp"
#include "io/picture/film_writer.hpp"
#include "io/volume/source_files.hpp"
#include "render/cache/voxel_cache.hpp"
#include "render/scene/animation.hpp"

namespace pitchlight {
namespace {

PngOptions png_options(SceneFile& file, const Lease& lease, const ExportOptions& options,
                       const StateFolder& state) {
  if (is_video(options.path)) return {};
  if (!options.keep_paths) set_fingerprints(file, lease.request(), state);
  return {.alpha = options.transparent, .scene = scene_to_text(file, folder_of(options.path))};
}

// Loads each time step while the one before it is drawn, where there is room for both.
class Stepper {
 public:
  Stepper(Lease lease, std::stop_token stop)
      : shown_(std::move(lease)), options_{.progress = {std::move(stop)}} {}

  const Lease& show(std::uint64_t step) {
    if (step != shown_.request().step && next_.valid()) shown_ = next_.get();
    if (step == shown_.request().step) return shown_;
    if (!shown_.cache()->has_room_for_step(shown_)) shown_.release();
    return shown_ = load(shown_, step);
  }

  void prepare(std::uint64_t step) {
    if (step == shown_.request().step || next_.valid() || !shown_.cache()->has_room_for_step(shown_)) return;
    Lease earlier = shown_;
    earlier.release();
    next_ = std::async(std::launch::async, [this, step, earlier] { return load(earlier, step); });
  }

 private:
  Lease load(const Lease& earlier, std::uint64_t step) const {
    return earlier.cache()->load(earlier.request().at_step(step), &earlier, options_);
  }

  Lease shown_;
  LoadOptions options_;
  std::future<Lease> next_;  // Last, so that it is waited for before the rest goes.
};

Scene scene_of_frame(Scene scene, const ExportOptions& options, std::uint64_t frame) {
  if (options.keyed_frames > 0)
    return scene_at(std::move(scene), static_cast<double>(frame) / options.frames_per_second);
  const std::uint64_t frames = options.film_frames();
  if (options.steps) scene.step = options.steps->first + frame * options.steps->count() / frames;
  if (frame > 0 && options.turntable_frames > 0)
    scene.camera = orbited(
        scene.camera, 2 * std::numbers::pi * (static_cast<double>(frame) / static_cast<double>(frames)), 0);
  return scene;
}

Lease export_film(BandPainter& painter, Stepper& stepper, SceneFile file, const ExportOptions& options,
                  const Progress& progress) {
  const std::unique_ptr<FilmWriter> film =
      is_video(options.path)
          ? video_writer(options.path, file.image, options.frames_per_second)
          : numbered_frame_writer(options.path, file.image, static_cast<int>(options.film_frames()));
  const StateFolder state(options.state_folder);
  const Scene still = file.scene;
  const std::uint64_t frames = options.film_frames();
  for (std::uint64_t frame = 0; frame < frames; ++frame) {
    file.scene = scene_of_frame(still, options, frame);
    const Lease& lease = stepper.show(file.scene.step);
    if (frame + 1 < frames) stepper.prepare(scene_of_frame(still, options, frame + 1).step);
    film->begin_frame(png_options(file, lease, options, state));
    painter.draw(lease, file, progress.share(frame, frames),
                 [&](Image band) { film->append(std::move(band)); });
    film->end_frame();
  }
  film->finish(progress.stop);
  return stepper.show(file.scene.step);
}

}  // namespace

std::uint64_t ExportOptions::film_frames() const {
  if (keyed_frames > 0) return keyed_frames;
  if (turntable_frames > 0) return turntable_frames;
  return steps ? steps->count() : 0;
}

std::vector<std::filesystem::path> ExportOptions::replaced_files() const {
  if (film_frames() > 0 && !is_video(path)) return frames_replaced_by(path, static_cast<int>(film_frames()));
  std::error_code missing;
  return exists(path, missing) ? std::vector{path} : std::vector<std::filesystem::path>();
}

void check_keeps_inputs(const Sources& sources, const std::vector<std::filesystem::path>& outputs) {
  for (const auto& source : sources) {
    if (const auto file = source ? find_file_of(*source, outputs) : std::nullopt) {
      throw UsageError(
          fmt::format("The output would replace the {}, which {} is part of. Choose another name.",
                      source == sources.front() ? "volume" : "labels or an added volume", file->string()));
    }
  }
}

void check_export(const ExportOptions& options, ImageSize image) {
  if (std::min(image.width, image.height) < 1 || std::max(image.width, image.height) > largest_picture_side)
    throw UsageError(
        fmt::format("Each side of a picture must be from 1 to {} pixels.", largest_picture_side));
  if (options.turntable_frames < 0 || options.turntable_frames > most_turntable_frames)
    throw UsageError(fmt::format("A turntable has at most {} frames.", most_turntable_frames));
  if (!(options.frames_per_second >= 0.1 && options.frames_per_second <= 240))
    throw UsageError("The frame rate must be from 0.1 to 240 a second.");
  if (!is_video(options.path) && lower_case_extension(options.path) != ".png")
    throw UsageError("The output's name must end in .png, .mp4 or .gif.");
  if (is_video(options.path) && options.film_frames() == 0)
    throw UsageError("A film needs at least one frame.");
  if (is_video(options.path) && options.transparent)
    throw UsageError("Only PNG keeps a transparent background. Write numbered PNG frames instead.");
}

Lease export_scene(Renderer& renderer, Lease lease, SceneFile file, const ExportOptions& options,
                   const Progress& progress) {
  check_export(options, file.image);
  if (options.steps) check_selection(lease.info(), {0, options.steps->last});
  for (const Keyframe& key :
       options.keyed_frames > 0 ? std::span(file.scene.timeline.keys) : std::span<Keyframe>())
    check_selection(lease.info(), {0, key.step});
  check_keeps_inputs(lease.request().sources, options.replaced_files());
  BandPainter painter(renderer, options.transparent);
  Stepper stepper(std::move(lease), progress.stop);
  if (options.film_frames() > 0) return export_film(painter, stepper, std::move(file), options, progress);
  const Lease& shown = stepper.show(file.scene.step);
  PngWriter png(options.path, file.image,
                png_options(file, shown, options, StateFolder(options.state_folder)));
  BandWorker encoder([&](const Image& band) { png.append(band); }, [] {});
  painter.draw(shown, file, progress, [&](Image band) { encoder.push(std::move(band)); });
  encoder.wait();
  png.finish();
  return shown;
}

}  // namespace pitchlight
