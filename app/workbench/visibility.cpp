#include "app/workbench/visibility.hpp"

#include <fmt/core.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

#include "app/workbench/geometry.hpp"
#include "app/workbench/overlays.hpp"
#include "app/workbench/readouts.hpp"
#include "render/layer_edits.hpp"
#include "render/transfer_edits.hpp"

namespace pitchlight {
namespace {

bool out_of_view(const Corners& box, const Camera& camera, ImageSize image) {
  glm::dvec2 low(HUGE_VAL), high(-HUGE_VAL);
  int behind = 0;
  for (const glm::dvec3 corner : box) {
    const auto seen = project(camera, image, corner);
    behind += seen ? 0 : 1;
    if (seen) low = glm::min(low, *seen), high = glm::max(high, *seen);
  }
  if (behind > 0) return behind == 8;
  return high.x < 0 || high.y < 0 || low.x > image.width || low.y > image.height ||
         glm::distance(low, high) < 2;
}

std::string why_misplaced(const VolumeInfo& volume, const Scene& scene, ImageSize image) {
  const glm::dvec3 kept = scene.crop.high - scene.crop.low;
  if (std::min({kept.x, kept.y, kept.z}) <= 0) return "The crop box is empty. Reset the crop.";
  const Corners box = corners_of(volume, scene.crop);
  const auto cut_away = [&](glm::dvec3 corner) {
    return dot(corner - scene.clip.point, scene.clip.normal) >= 0;
  };
  if (scene.clip.enabled && std::ranges::all_of(box, cut_away))
    return "The clip plane cuts away the whole volume. Move it, flip it or turn it off.";
  return out_of_view(box, scene.camera, image) ? "The volume is out of view. Fit the view to it." : "";
}

std::string why_clear(const VolumeInfo& volume, const Scene& scene, ValueRange data) {
  const std::string values =
      fmt::format("the volume's values run from {:.6g} to {}", data.low, value_text(data.high, volume));
  if (scene.mode == RenderMode::iso) {
    if (scene.iso_value <= data.high) return "";
    return fmt::format("The isosurface is at {:.6g}, but {}. Lower the iso value.", scene.iso_value, values);
  }
  if (peak_opacity(scene.transfer, data) > 0) return "";
  if (data.width() == 0)
    return fmt::format("Every voxel holds {}, which has no opacity.", value_text(data.low, volume));
  if (peak_opacity(scene.transfer, span_of(scene.transfer)) == 0)
    return "The opacity is zero everywhere. Raise a point of the transfer function, or pick a preset.";
  return fmt::format(
      "The transfer function is clear for all of the data: {}. Fit it to the data, or pick a preset.",
      values);
}

bool shows_labels(const LabelLook& look, std::span<const std::int32_t> ids) {
  return look.visible && look.opacity > 0 &&
         std::ranges::any_of(ids, [&](std::int32_t id) { return look.label(id).visible; });
}

std::string why_hidden(const Scene& scene, std::span<const std::int32_t> label_ids) {
  if (shows_labels(scene.labels, label_ids)) return "";
  if (scene.colouring == Colouring::labels)
    return label_ids.empty() ? "The volume holds no label id above 0." : "Every label is hidden. Show some.";
  if (scene.mode == RenderMode::iso && !scene.visible && !scene.other_channels.empty())
    return "The surface is the selected channel's, which is hidden. Show it, or select another.";
  if (std::ranges::any_of(channels_of(scene), &Channel::visible)) return "";
  return label_ids.empty() ? "Every channel is hidden. Show one."
                           : "The scan and every label are hidden. Show some.";
}

std::string why_dark(const Scene& scene) {
  const Light& light = scene.light;
  const glm::dvec3 all =
      light.key_strength * light.key_colour + light.sky_strength * (light.sky_colour + light.ground_colour);
  const bool dark =
      scene.mode == RenderMode::cinematic && glm::length(all) * std::exp2(scene.cinematic.exposure) < 1e-3;
  return dark ? "There is too little light. Raise the key light, the sky or the exposure." : "";
}

// Looks at a small picture, for the causes that depend on where the voxels are.
std::string why_blank(Backend& backend, Scene scene, ImageSize image) {
  // The same matter, at a small part of the cost.
  if (scene.mode == RenderMode::cinematic) scene.mode = RenderMode::dvr;
  scene.light = {};
  const auto look = [&](double longest_side) {
    const double shrink = std::min(1.0, longest_side / std::max(image.width, image.height));
    const auto side = [shrink](int pixels) { return std::max(1, static_cast<int>(pixels * shrink)); };
    return render_image(backend, scene,
                        {.image = {side(image.width), side(image.height)}, .transparent = true});
  };
  const Rgba8 background = to_rgba8(scene.background);
  const auto shows = [background](Rgba8 pixel) {
    const int contrast = std::max({std::abs(pixel.r - background.r), std::abs(pixel.g - background.g),
                                   std::abs(pixel.b - background.b)});
    return contrast * pixel.a > 2 * 255;
  };
  if (std::ranges::any_of(look(32).pixels, shows)) return "";
  const Image full = look(640);  // A thin structure can slip between a few rays.
  if (std::ranges::any_of(full.pixels, shows)) return "";
  if (std::ranges::any_of(full.pixels, [](Rgba8 pixel) { return pixel.a > 64; }))
    return "The volume has the colour of the background. Change its colours, its lighting or the background.";
  if (scene.colouring == Colouring::labels)
    return "No label on show is in view. Show more, widen the cut or fit the view.";
  if (scene.mode == RenderMode::minip)
    return "Every ray's lowest value is a clear one, such as the air around a body. Crop to the inside.";
  if (scene.mode == RenderMode::mean) return "Every ray's mean is a clear value. Lower the level.";
  if (scene.mode == RenderMode::dvr && !scene.transfer.gradient_opacities.empty())
    return "Gradient opacity makes everything in view clear. Lower it, or turn it off.";
  return "What is in view is clear or too faint to see. Raise the opacity, widen the cut or fit the view.";
}

}  // namespace

std::string why_invisible(Backend& backend, const VolumeInfo& volume, const Scene& scene, ImageSize image,
                          std::span<const std::int32_t> label_ids) {
  // The statistics are the selected channel's, so they tell all only where it is alone.
  const bool alone = scene.colouring == Colouring::transfer && scene.other_channels.empty() &&
                     !shows_labels(scene.labels, label_ids);
  const Statistics& statistics = backend.statistics();
  if (alone && std::ranges::all_of(statistics.histogram, [](std::uint64_t count) { return count == 0; }))
    return "Every voxel is NaN or infinite.";
  std::string cause = why_misplaced(volume, scene, image);
  if (cause.empty()) cause = why_hidden(scene, label_ids);
  if (cause.empty()) cause = why_dark(scene);
  if (cause.empty() && alone) cause = why_clear(volume, scene, {statistics.min, statistics.max});
  return cause.empty() ? why_blank(backend, scene, image) : cause;
}

}  // namespace pitchlight
