#include "app/workbench/export.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "app/workbench/overlays.hpp"
#include "io/view/film.hpp"
#include "io/view/whole_file.hpp"

namespace pitchlight {
namespace {

// In bands, which bound the memory, give the window its turns at the back end, and let a cancel take hold.
void draw_bands(Backend& backend, const VolumeInfo& volume, const SceneFile& file, bool transparent,
                const std::function<void(const Image& band, double fraction)>& take) {
  const ImageSize size = file.image;
  const Statistics& statistics = backend.statistics();
  const Drawing overlays = overlays_of(file.scene, volume, {statistics.min, statistics.max}, size);
  const int rows = export_band_pixels / size.width;
  for (int top = 0; top < size.height; top += rows) {
    const Tile tile{0, top, {size.width, std::min(rows, size.height - top)}};
    Image band = render_image(backend, file.scene, {.image = size, .tile = tile, .transparent = transparent});
    paint(overlays, band, top);
    take(band, static_cast<double>(top + tile.size.height) / size.height);
  }
}

PngOptions png_options(const SceneFile& file, const ExportOptions& options) {
  return {.alpha = options.transparent, .scene = scene_to_text(file, folder_of(options.path))};
}

void export_turntable(Backend& backend, const VolumeInfo& volume, SceneFile file,
                      const ExportOptions& options, const Progress& progress) {
  const std::unique_ptr<FilmWriter> film =
      is_video(options.path) ? video_writer(options.path, file.image, options.frames_per_second)
                             : numbered_frame_writer(options.path, file.image);
  const Camera start = file.scene.camera;
  for (int frame = 0; frame < options.turntable_frames; ++frame) {
    if (frame > 0)
      file.scene.camera = orbited(start, 2 * std::numbers::pi * frame / options.turntable_frames, 0);
    film->begin_frame(png_options(file, options));
    draw_bands(backend, volume, file, options.transparent, [&](const Image& band, double fraction) {
      progress.advance((frame + fraction) / options.turntable_frames);
      film->append(band);
    });
    film->end_frame();
  }
  film->finish(progress.stop);
}

}  // namespace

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
  if (is_video(options.path) && options.turntable_frames == 0)
    throw UsageError("A film needs at least one frame.");
  if (is_video(options.path) && options.transparent)
    throw UsageError("Only PNG keeps a transparent background. Write numbered PNG frames instead.");
}

void export_scene(Backend& backend, const VolumeInfo& volume, const SceneFile& file,
                  const ExportOptions& options, const Progress& progress) {
  check_export(options, file.image);
  if (options.turntable_frames > 0) return export_turntable(backend, volume, file, options, progress);
  PngWriter png(options.path, file.image, png_options(file, options));
  draw_bands(backend, volume, file, options.transparent, [&](const Image& band, double fraction) {
    progress.advance(fraction);
    png.append(band);
  });
  png.finish();
}

}  // namespace pitchlight
