#include "render/scene/layer_edits.hpp"

#include <glm/geometric.hpp>

#include <algorithm>

#include "render/scene/transfer_edits.hpp"

namespace pitchlight {

void put_channel_first(Scene& scene, std::uint64_t channel) {
  const std::span layers = scan_layers(scene);
  const auto found = std::ranges::find(layers, channel, &Layer::channel);
  if (found == layers.end()) {
    layers.front().channel = channel;
  } else if (found != layers.begin()) {
    // A lone surface stays the first layer's.
    if (!found->has_surface) std::swap(found->has_surface, layers.front().has_surface);
    std::rotate(layers.begin(), found, found + 1);
  }
}

void remove_channel(Scene& scene, std::uint64_t channel) {
  if (scan_layers(scene).size() == 1) return;
  std::erase_if(scene.layers,
                [channel](const Layer& layer) { return layer.source == 0 && layer.channel == channel; });
  const std::span left = scan_layers(scene);
  if (volume_layers(scene).size() == 1) left.front().visible = true;
  show_something(scene);
  if (std::ranges::none_of(left, &Layer::has_surface)) left.front().has_surface = true;
}

void show_something(Scene& scene) {
  if (std::ranges::none_of(scene.layers, &Layer::visible)) {
    for (Layer& layer : scan_layers(scene)) layer.visible = true;
  }
  if (std::ranges::count(scene.layers, scene.layers.front().side, &Layer::side) == std::ssize(scene.layers)) {
    for (Layer& layer : scene.layers) layer.side = Side::both;
  }
}

bool awaits_look(const Layer& layer) {
  return layer.source != 0 && layer.look == Look::values && layer.transfer == TransferFunction();
}

void renumber_sources(Scene& scene, const std::map<std::size_t, std::size_t>& numbers) {
  for (Layer& layer : scene.layers) layer.source = numbers.at(layer.source);
  for (Keyframe& key : scene.timeline.keys) {
    std::erase_if(key.looks, [&](const KeyedLook& look) { return !numbers.contains(look.source); });
    for (KeyedLook& look : key.looks) look.source = numbers.at(look.source);
  }
}

void share_lighting(Scene& scene, const TransferFunction& model) {
  for (Layer& layer : scene.layers) {
    layer.transfer.lighting = model.lighting;
    layer.transfer.interpolate = model.interpolate;
  }
}

glm::dvec3 tint_of(const TransferFunction& transfer) {
  const auto vividness = [](const ColourPoint& point) {
    const auto [least, most] = std::minmax({point.colour.r, point.colour.g, point.colour.b});
    return most - 0.9 * least;  // Among greys, the lightest.
  };
  return transfer.colours.empty() ? glm::dvec3(1.0)
                                  : std::ranges::max(transfer.colours, {}, vividness).colour;
}

TransferFunction tinted(TransferFunction transfer, glm::dvec3 tint) {
  const ValueRange window = window_of(transfer);
  transfer.colours = {{window.low, 0.6 * tint}, {window.at(0.6), tint}};
  return transfer;
}

glm::dvec3 unused_tint(std::span<const Layer> in_use) {
  // Green and magenta come first because they stay apart under red-green colour blindness.
  constexpr std::array<glm::dvec3, most_channels> tints{{{0.2, 1, 0.3},
                                                         {1, 0.25, 0.9},
                                                         {0.2, 0.6, 1},
                                                         {1, 0.75, 0.15},
                                                         {1, 0.2, 0.15},
                                                         {0.15, 1, 0.95},
                                                         {0.55, 0.25, 1},
                                                         {0.7, 1, 0.15},
                                                         {1, 0.65, 0.7},
                                                         {0.15, 0.2, 1},
                                                         {1, 0.45, 0.05},
                                                         {0.65, 1, 0.7},
                                                         {1, 0.15, 0.5},
                                                         {0.65, 0.7, 1},
                                                         {1, 1, 0.5},
                                                         {0.1, 0.65, 0.55}}};
  for (const double least_distance : {0.45, 0.2}) {
    for (const glm::dvec3 tint : tints) {
      const auto alike = [&](const Layer& other) {
        return glm::distance(tint_of(other.transfer), tint) < least_distance;
      };
      if (std::ranges::none_of(in_use, alike)) return tint;
    }
  }
  return glm::dvec3(1.0);
}

void set_all_visible(LabelLook& look, bool visible) {
  look.unlisted_visible = visible;
  look.listed.set_all_visible(visible);
}

std::string title_of(const Label& label) {
  return label.name.empty() ? "Label " + std::to_string(label.id) : label.name;
}

}  // namespace pitchlight
