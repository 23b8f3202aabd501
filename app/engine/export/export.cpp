#include "app/engine/export/export.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <numbers>

#include "app/engine/export/overlays.hpp"
#include "app/engine/open/volume_index.hpp"
#include "io/base/whole_file.hpp"
#include "io/picture/film_writer.hpp"
#include "io/volume/source_files.hpp"
#include "render/base/stopwatch.hpp"
#include "render/cache/voxel_cache.hpp"

namespace pitchlight {
namespace {

using TakeBand = std::function<void(const Image& band)>;

// Draws pictures in bands, which bound the memory, give the window its turns at the GPU, and let a cancel
// take hold.
class BandPainter {
 public:
  BandPainter(Renderer& renderer, bool transparent)
      : renderer_(renderer), film_(renderer.device()), transparent_(transparent) {}

  void draw(Lease lease, const SceneFile& file, const Progress& whole, const TakeBand& take) {
    // Reading all of a streamed volume once takes about as long as drawing it.
    const bool surveys = lease.plan().streams() && lease.plan().pools.front().surveys;
    lease.survey(whole.share(0, 2));
    const Progress progress = surveys ? whole.share(1, 2) : whole;
    const ImageSize size = file.image;
    const Statistics& statistics = lease.fields().front().contents()->statistics;
    const Drawing overlays =
        overlays_of(file.scene, lease.info(), {statistics.min, statistics.max}, size, lease.label_ids());
    const Depths depths = file.scene.annotations.rulers.empty() ? Depths::none : Depths::hiding;
    const int rows = export_band_pixels / size.width;
    for (int top = 0; top < size.height; top += rows) {
      const Tile tile{0, top, {size.width, std::min(rows, size.height - top)}};
      expose(lease, file.scene, {.image = size, .tile = tile, .transparent = transparent_, .depths = depths},
             progress.share(top / rows, divide_up(size.height, rows)));
      Image band = film_.image();
      paint(overlays, band, top, film_.depths());
      take(band);
    }
  }

 private:
  // Paths are traced a few at a time.
  void expose(const Lease& lease, const Scene& scene, FrameRequest request, const Progress& progress) {
    constexpr double run_ms = 100;
    const int samples = scene.mode == RenderMode::cinematic ? scene.cinematic.samples : 1;
    for (SampleRun run; run.first < samples;) {
      const Stopwatch stopwatch;
      request.run = run;
      const auto advance = [&](double part) { progress.advance((run.first + part * run.count) / samples); };
      renderer_.finish(scene, lease, request, film_, {progress.stop, advance});
      advance(1);
      run.first += run.count;
      // Each run loads its bricks again where they do not all fit, so those runs are long.
      const double fewest = lease.plan().streams() ? std::min(4 * run.count, 64) : 1;
      const double affordable = std::clamp(run.count * run_ms / stopwatch.ms(), fewest, 4.0 * run.count);
      run.count = std::min(static_cast<int>(affordable), samples - run.first);
    }
  }

  Renderer& renderer_;
  Film film_;
  bool transparent_;
};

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

Lease export_film(BandPainter& painter, Stepper& stepper, SceneFile file, const ExportOptions& options,
                  const Progress& progress) {
  const std::unique_ptr<FilmWriter> film =
      is_video(options.path)
          ? video_writer(options.path, file.image, options.frames_per_second)
          : numbered_frame_writer(options.path, file.image, static_cast<int>(options.film_frames()));
  const StateFolder state(options.state_folder);
  const Camera start = file.scene.camera;
  const std::uint64_t frames = options.film_frames(), still = file.scene.step;
  const StepRange steps = options.steps.value_or(StepRange{still, still});
  const auto step_of = [&](std::uint64_t frame) { return steps.first + frame * steps.count() / frames; };
  for (std::uint64_t frame = 0; frame < frames; ++frame) {
    if (frame > 0 && options.turntable_frames > 0)
      file.scene.camera = orbited(
          start, 2 * std::numbers::pi * (static_cast<double>(frame) / static_cast<double>(frames)), 0);
    file.scene.step = step_of(frame);
    const Lease& lease = stepper.show(step_of(frame));
    if (frame + 1 < frames) stepper.prepare(step_of(frame + 1));
    film->begin_frame(png_options(file, lease, options, state));
    painter.draw(lease, file, progress.share(frame, frames), [&](const Image& band) { film->append(band); });
    film->end_frame();
  }
  film->finish(progress.stop);
  return stepper.show(step_of(frames - 1));
}

}  // namespace

std::uint64_t ExportOptions::film_frames() const {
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
                      source == sources.front() ? "volume" : "labels", file->string()));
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
  check_keeps_inputs(lease.request().sources, options.replaced_files());
  BandPainter painter(renderer, options.transparent);
  Stepper stepper(std::move(lease), progress.stop);
  if (options.film_frames() > 0) return export_film(painter, stepper, std::move(file), options, progress);
  const Lease& shown = stepper.show(file.scene.step);
  PngWriter png(options.path, file.image,
                png_options(file, shown, options, StateFolder(options.state_folder)));
  painter.draw(shown, file, progress, [&](const Image& band) { png.append(band); });
  png.finish();
  return shown;
}

}  // namespace pitchlight
