#include "render/scene/scene.hpp"

#include <fmt/core.h>

#include <utility>

namespace pitchlight {

namespace {

// `earlier` shows the same source as `layer`, and `previous` comes just before `layer`.
void check_siblings(const Layer& earlier, const Layer& previous, const Layer& layer) {
  if (previous.source != layer.source) throw InputError("The layers of one volume must follow each other.");
  if (const Look look = layer.look == Look::values ? earlier.look : layer.look; look != Look::values)
    throw InputError(fmt::format("A volume that is shown as {} has no other layer.", name_of(look)));
  if (earlier.channel == layer.channel)
    throw InputError(fmt::format("Channel {} is shown twice.", layer.channel));
  if (earlier.placement != layer.placement)
    throw InputError("The layers of one volume must have the same placement.");
}

}  // namespace

void check_layers(const Scene& scene) {
  const std::span scan = scan_layers(scene), added = added_layers(scene);
  if (scan.empty()) throw InputError("The first layer must show the first volume.");
  if (scan.size() > most_channels)
    throw InputError(fmt::format("A scene shows up to {} channels.", most_channels));
  if (added.size() > most_added_layers)
    throw InputError(fmt::format("A scene shows up to {} layers of added volumes.", most_added_layers));
  if (std::ranges::count(scene.layers, Look::labels, &Layer::look) > 1)
    throw InputError("A scene has one set of labels.");
  if (std::ranges::any_of(added, [](const Layer& layer) { return layer.look != Look::values; }))
    throw InputError("An added volume is shown as values, and a segmentation is the last layer.");
  for (auto layer = scene.layers.begin() + 1; layer != scene.layers.end(); ++layer) {
    for (const Layer& earlier : std::span(scene.layers.begin(), layer)) {
      if (earlier.source == layer->source) check_siblings(earlier, layer[-1], *layer);
    }
  }
}

std::span<Layer> scan_layers(Scene& scene) {
  return {scene.layers.data(), scan_layers(std::as_const(scene)).size()};
}

std::span<const Layer> scan_layers(const Scene& scene) {
  return {scene.layers.begin(),
          std::ranges::find_if(scene.layers, [](const Layer& layer) { return layer.source != 0; })};
}

std::span<Layer> added_layers(Scene& scene) {
  return volume_layers(scene).subspan(scan_layers(scene).size());
}

std::span<const Layer> added_layers(const Scene& scene) {
  return volume_layers(scene).subspan(scan_layers(scene).size());
}

std::span<Layer> volume_layers(Scene& scene) {
  return {scene.layers.data(), volume_layers(std::as_const(scene)).size()};
}

std::span<const Layer> volume_layers(const Scene& scene) {
  return {scene.layers.data(), scene.layers.size() - (has_segmentation(scene) ? 1 : 0)};
}

bool has_segmentation(const Scene& scene) {
  return !scene.layers.empty() && scene.layers.back().source != 0 && scene.layers.back().look == Look::labels;
}

Layer* label_layer(Scene& scene) {
  const auto found = std::ranges::find(scene.layers, Look::labels, &Layer::look);
  return found == scene.layers.end() ? nullptr : &*found;
}

const Layer* label_layer(const Scene& scene) {
  const auto found = std::ranges::find(scene.layers, Look::labels, &Layer::look);
  return found == scene.layers.end() ? nullptr : &*found;
}

bool is_side_by_side(const Scene& scene) {
  return std::ranges::any_of(scene.layers, [](const Layer& layer) { return layer.side != Side::both; });
}

Scene seen_on(Side side, Scene scene) {
  for (Layer& layer : scene.layers)
    layer.visible = layer.visible && (side == Side::both || layer.side == Side::both || layer.side == side);
  return scene;
}

bool is_projection(RenderMode mode) {
  return mode == RenderMode::mip || mode == RenderMode::minip || mode == RenderMode::mean;
}

bool composites(RenderMode mode) {
  return mode == RenderMode::dvr || mode == RenderMode::cinematic;
}

bool uses_light(const Scene& scene) {
  return scene.mode == RenderMode::cinematic || scene.light.shadows || scene.light.occlusion;
}

}  // namespace pitchlight
