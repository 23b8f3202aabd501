#include "app/engine/export/export.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/engine/export/frames.hpp"
#include "io/base/whole_file.hpp"
#include "io/picture/film_writer.hpp"
#include "io/volume/source_files.hpp"

namespace pitchlight {
namespace {

void export_film(Frames& frames, const ExportOptions& options, const Progress& progress) {
  const Tile rows = frames.all_rows();
  const std::uint64_t count = options.film_frames();
  const std::unique_ptr<FilmWriter> film =
      is_video(options.path) ? video_writer(options.path, rows.size, options.frames_per_second)
                             : numbered_frame_writer(options.path, rows.size, static_cast<int>(count));
  for (std::uint64_t frame = 0; frame < count; ++frame) {
    const PngOptions png = frames.go_to(frame);
    if (frame + 1 < count) frames.prepare(frame + 1);
    film->begin_frame(png);
    frames.draw(rows, progress.share(frame, count), [&](Image band) { film->append(std::move(band)); });
    film->end_frame();
  }
  film->finish(progress.stop);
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
  Frames frames(renderer, std::move(lease), std::move(file), options, progress.stop);
  if (options.film_frames() > 0) {
    export_film(frames, options, progress);
  } else {
    frames.write_png(options.path, frames.all_rows(), frames.go_to(0), progress);
  }
  return frames.lease();
}

}  // namespace pitchlight
