#include "app/engine/export/visibility.hpp"

#include <fmt/core.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

#include "app/engine/export/overlays.hpp"
#include "app/engine/measure/geometry.hpp"
#include "app/engine/measure/readouts.hpp"
#include "render/scene/transfer_edits.hpp"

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

// Statistics and ids of a streamed volume are of a part of it, so a message about them says so.
std::string resident_words(const LeasedField& leased) {
  return leased.entry->pool && !leased.surveyed ? "the part that has been read" : "the volume";
}

// For a layer that is the only one on show.
std::string why_clear(const LeasedField& leased, const Layer& layer, RenderMode mode) {
  const Contents& contents = *leased.contents();
  const std::string where = resident_words(leased);
  if (contents.range.low > contents.range.high)
    return fmt::format("Every voxel of {} is NaN or infinite.", where);
  const ValueRange data{contents.statistics.min, contents.statistics.max};
  const std::string values =
      fmt::format("the values of {} run from {:.10g} to {:.10g}", where, data.low, data.high);
  if (mode == RenderMode::iso) {
    return data.holds(layer.iso_value)
               ? ""
               : fmt::format("The isosurface is at {:.10g}, but {}. Change the iso value.", layer.iso_value,
                             values);
  }
  if (peak_opacity(layer.transfer, data) > 0) return "";
  if (data.width() == 0 && !contents.has_gaps && !leased.info.padding)
    return fmt::format("Every voxel of {} holds {}, which has no opacity.", where,
                       value_text(data.low, leased.info));
  if (peak_opacity(layer.transfer, span_of(layer.transfer)) == 0)
    return "The opacity is zero everywhere. Raise a point of the transfer function, or pick a preset.";
  return fmt::format(
      "The transfer function is clear for all of the data: {}. Fit it to the data, or pick a preset.",
      values);
}

// Empty where some labels are on show.
std::string why_no_labels(const LeasedField& leased, const Layer& layer) {
  const std::vector<LabelId>& ids = *leased.ids;
  if (ids.empty()) return fmt::format("There is no label id above 0 in {}.", resident_words(leased));
  if (!layer.visible) return "The labels are turned off. Make them visible.";
  if (!(layer.labels.opacity > 0)) return "The labels have no opacity. Raise it.";
  if (std::ranges::any_of(ids, [&](LabelId id) { return layer.labels.label(id).visible; })) return "";
  return fmt::format("Every label in {} is hidden. Show some.", resident_words(leased));
}

std::string why_hidden(const Lease& lease, const Scene& scene) {
  const Layer* labels = label_layer(scene);
  const bool labelled = labels != nullptr && lease.labels() != nullptr;
  std::string of_labels = labelled ? why_no_labels(*lease.labels(), *labels) : "";
  if (labelled && (of_labels.empty() || scene.layers.size() == 1)) return of_labels;
  const auto drawn = [&](const Layer& layer) {
    return layer.visible && (layer.has_surface || scene.mode != RenderMode::iso);
  };
  const std::span scan = volume_layers(scene);
  if (std::ranges::none_of(scan, &Layer::visible))
    return labelled          ? "The scan is hidden. " + of_labels
           : scan.size() > 1 ? (added_layers(scene).empty() ? "Every channel is hidden. Show one."
                                                            : "Every layer is hidden. Show one.")
                             : "The volume is hidden. Show it.";
  if (std::ranges::none_of(scan, drawn))
    return "No visible channel has a surface. Turn on Surface of this channel for one.";
  const Layer& first = *std::ranges::find_if(scan, drawn);
  const LeasedField* leased = lease.find(field_of(first));
  const bool alone =
      first.look == Look::values && std::ranges::count_if(scan, drawn) == 1 && leased != nullptr;
  return alone ? why_clear(*leased, first, scene.mode) : "";
}

std::string why_dark(const Scene& scene) {
  const Light& light = scene.light;
  const glm::dvec3 all =
      light.key_strength * light.key_colour + light.sky_strength * (light.sky_colour + light.ground_colour);
  // Against any other background, the volume shows as a silhouette.
  const bool dark = scene.mode == RenderMode::cinematic && glm::length(scene.background) < 0.1 &&
                    glm::length(all) * std::exp2(scene.cinematic.exposure) < 1e-3;
  return dark ? "There is too little light. Raise the key light, the sky or the exposure." : "";
}

enum class Sight { nothing, like_background, something };

Sight look_at(Renderer& renderer, const Lease& lease, Scene scene, ImageSize image) {
  constexpr int band_pixels = 1 << 18;
  // The same matter, at a small part of the cost.
  if (scene.mode == RenderMode::cinematic) scene.mode = RenderMode::dvr;
  scene.light = {};
  const Rgba8 background = to_rgba8(scene.background);
  Sight sight = Sight::nothing;
  // A thin structure can slip between the rays of a small picture, so the last look is at every pixel.
  for (const double longest_side : {32.0, 256.0, HUGE_VAL}) {
    const double shrink = std::min(1.0, longest_side / std::max(image.width, image.height));
    const ImageSize size{std::max(1, static_cast<int>(image.width * shrink)),
                         std::max(1, static_cast<int>(image.height * shrink))};
    for (int top = 0, rows = band_pixels / size.width; top < size.height; top += rows) {
      const Tile band{0, top, {size.width, std::min(rows, size.height - top)}};
      for (const Rgba8 pixel : renderer.render(scene, lease, {size, band, true}).pixels) {
        const int contrast = std::max({std::abs(pixel.r - background.r), std::abs(pixel.g - background.g),
                                       std::abs(pixel.b - background.b)});
        if (contrast * pixel.a > 2 * 255) return Sight::something;
        if (pixel.a > 64) sight = Sight::like_background;
      }
      // Only a look that has all of its bricks can tell that there is nothing.
      if (size == image && (!renderer.detail().complete() || !renderer.detail().failure.empty()))
        return Sight::something;
    }
  }
  return sight;
}

// For the causes that depend on where the voxels are.
std::string why_blank(const Scene& scene) {
  const Layer& first = scene.layers.front();
  if (first.look == Look::labels)
    return "No visible label is in view. Show more, widen the cut or fit the view.";
  if (scene.mode == (first.inverted ? RenderMode::mip : RenderMode::minip))
    return "The lowest value along each ray in view is clear or faint, as the air around a body is. Crop to "
           "the inside.";
  if (scene.mode == RenderMode::mean)
    return "The mean along each ray in view is a clear or faint value. Lower the level.";
  if (scene.mode == RenderMode::iso)
    return "The surface is not in view. Change the iso value, widen the cut or fit the view.";
  return fmt::format(
      "What is in view is clear, or too faint or thin to see. Raise the {}, widen the cut or zoom in.",
      first.transfer.gradient_opacities.empty() ? "opacity" : "opacity or the gradient opacity");
}

}  // namespace

std::string why_invisible(Renderer& renderer, const Lease& lease, const Scene& scene, ImageSize image) {
  const Sight sight = look_at(renderer, lease, scene, image);
  if (sight == Sight::something) return why_dark(scene);
  if (sight == Sight::like_background)
    return "The volume has the colour of the background. Change its colours, its lighting or the background.";
  std::string cause = why_misplaced(lease.info(), scene, image);
  if (cause.empty()) cause = why_hidden(lease, scene);
  return cause.empty() ? why_blank(scene) : cause;
}

}  // namespace pitchlight
