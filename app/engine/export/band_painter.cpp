#include "app/engine/export/band_painter.hpp"

#include <algorithm>
#include <utility>

#include "app/engine/export/legend.hpp"
#include "app/engine/export/overlays.hpp"
#include "app/engine/export/slice_overlays.hpp"
#include "app/engine/measure/slice_image.hpp"
#include "render/base/stopwatch.hpp"
#include "render/kernel/developing.hpp"

namespace pitchlight {
namespace {

void paste(const Image& from, Image& to, int left, int top) {
  for (int y = std::max(0, -top); y < std::min(from.size.height, to.size.height - top); ++y)
    std::copy_n(&from.at(0, y), from.size.width, &to.at(left, top + y));
}

}  // namespace

std::uint64_t band_pixels(ImageSize image, const Device& device, std::optional<std::uint64_t> budget) {
  return std::min<std::uint64_t>(image.pixels(),
                                 std::uint64_t{export_band_pixels} * (device.is_gpu() && !budget ? 8 : 1));
}

bool exports_panes(const Scene& scene) {
  return scene.annotations.slices.shown && scene.annotations.slices.exported;
}

// Paths are traced a few at a time, and also in the rows around the band that its filter reads.
void BandPainter::expose(const Lease& lease, const Scene& scene, FrameRequest request,
                         const Progress& progress) {
  if (scene.mode != RenderMode::cinematic) {
    renderer_.finish(scene, lease, request, film_, progress);
    return progress.advance(1);
  }
  const Tile band = request.drawn();
  const int top = std::max(band.y - kernel::filter_reach, 0),
            end = std::min(band.y + band.size.height + kernel::filter_reach, request.image.height);
  request.tile = {band.x, top, {band.size.width, end - top}};
  constexpr double run_ms = 100;
  const int samples = scene.cinematic.samples;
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
  request.run = {samples, 0, std::exchange(request.tile, band)};
  renderer_.render(scene, lease, request, film_);
}

// Clearing a band's memory takes longer than a GPU takes to draw it. So once there are several bands, another
// thread clears each one's beforehand.
Image BandPainter::blank_band(ImageSize size) {
  Image blank = next_blank_.valid() ? next_blank_.get() : Image();
  if (std::exchange(last_band_, size) == size)
    next_blank_ = std::async(std::launch::async, [size] { return Image(size); });
  return blank;
}

BandPainter::PanePainter BandPainter::volume_painter(const Lease& lease, const Scene& scene, ImageSize size) {
  const Drawing overlays = overlays_of(scene, lease.info(), size, legend_of(lease));
  const Depths depths = scene.annotations.marks.empty() ? Depths::none : Depths::hiding;
  return [&, scene, overlays, depths, size](const Tile& rows, const Progress& progress) {
    expose(lease, scene, {.image = size, .tile = rows, .transparent = transparent_, .depths = depths},
           progress);
    Image band = film_.image(blank_band(rows.size));
    paint(overlays, band, rows.y, film_.depths());
    return band;
  };
}

BandPainter::PanePainter BandPainter::slice_painter(const Lease& lease, const Scene& scene, Pane pane,
                                                    ImageSize size) {
  const SliceSettings& settings = scene.annotations.slices;
  const Overlays& shown = scene.annotations.overlays;
  const SliceShot shot(pane, settings, lease.info(), size);
  const bool with_volume = std::ranges::count(settings.panes, Pane::volume) > 0;
  const bool crossed = settings.panes.size() > (with_volume ? 2U : 1U);
  Drawing overlays = slice_overlays(
      scene, lease.info(), shot, {crossed && shown.orientation_cube, shown.orientation_cube, shown.scale_bar},
      design_unit(size));
  if (!with_volume && pane == settings.panes.front()) {
    add_captions(overlays, scene, lease.info(), size);
    if (shown.colour_bar) add_slice_legend(overlays, scene, legend_of(lease), size);
  }
  return [&, scene, overlays, shot](const Tile& rows, const Progress& progress) {
    // With a row more on each side, for the outlines of labels.
    const Tile wider{0, rows.y - 1, {rows.size.width, rows.size.height + 2}};
    Image band(rows.size);
    paste(slice_image(renderer_, lease, scene, shot, {.stop = progress.stop, .strict = true}, wider), band, 0,
          -1);
    const Rgba8 behind = transparent_ ? Rgba8() : to_rgba8(scene.background);
    std::ranges::replace_if(band.pixels, [](Rgba8 pixel) { return pixel.a == 0; }, behind);
    paint(overlays, band, rows.y);
    progress.advance(1);
    return band;
  };
}

void BandPainter::draw(Lease lease, const SceneFile& file, const Tile& rows, const Progress& whole,
                       const TakeBand& take) {
  const Scene& scene = file.scene;
  const ImageSize size = file.image;
  const SliceSettings layout =
      exports_panes(scene) ? scene.annotations.slices : SliceSettings{.panes = {Pane::volume}};
  // Reading all of a streamed volume once takes about as long as drawing it.
  const bool surveys = std::ranges::count(layout.panes, Pane::volume) > 0 && lease.plan().streams() &&
                       lease.plan().pools.front().surveys;
  if (surveys) lease.survey(whole.share(0, 2));
  const Progress progress = surveys ? whole.share(1, 2) : whole;

  const std::vector<View> views = views_of(scene, layout, size, static_cast<int>(2.5 * design_unit(size)));
  std::vector<PanePainter> painters;
  for (const auto& [pane, side, tile] : views) {
    if (tile.size.pixels() == 0) throw UsageError("The picture is too small for so many panes.");
    const Scene seen = seen_on(side, scene);
    painters.push_back(pane == Pane::volume ? volume_painter(lease, seen, tile.size)
                                            : slice_painter(lease, seen, pane, tile.size));
  }
  const Rgba8 between = to_rgba8(glm::mix(scene.background, glm::dvec3(0.5), 0.35), transparent_ ? 0 : 1);
  const DrawingNeeds& needs = lease.request().drawing;
  const auto band_rows = static_cast<int>(
      std::max<std::uint64_t>(needs.window ? 0 : needs.pixels, export_band_pixels) / size.width);
  const int bottom = rows.y + rows.size.height;
  for (int top = rows.y; top < bottom; top += band_rows) {
    const Tile strip{0, top, {size.width, std::min(band_rows, bottom - top)}};
    const Progress of_band =
        progress.share((top - rows.y) / band_rows, divide_up(rows.size.height, band_rows));
    if (views.size() == 1) {
      take(painters.front()(strip, of_band));
      continue;
    }
    Image band(strip.size);
    std::ranges::fill(band.pixels, between);
    for (std::size_t i = 0; i < views.size(); ++i) {
      const auto [left, own_top, own] = views[i].tile;
      const int first = std::max(top, own_top), end = std::min(top + band.size.height, own_top + own.height);
      if (first >= end) continue;
      const Progress part = of_band.share(i, views.size());
      paste(painters[i]({0, first - own_top, {own.width, end - first}}, part), band, left, first - top);
    }
    take(std::move(band));
  }
}

}  // namespace pitchlight
