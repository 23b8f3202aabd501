#include "render/looks/added_volumes.hpp"

#include <fmt/core.h>

#include "render/looks/first_transfer.hpp"
#include "render/scene/layer_edits.hpp"

namespace pitchlight {

Layer& add_volume(Scene& scene, const SampledVolume& scan, std::size_t source, std::uint64_t channel) {
  if (added_layers(scene).size() == most_added_layers)
    throw InputError(fmt::format("Up to {} volumes can be added to a scan.", most_added_layers));
  rearrange(scene, scan, [&] {
    scene.layers.insert(
        scene.layers.begin() + std::ssize(volume_layers(scene)),
        {.source = source, .channel = channel, .side = is_side_by_side(scene) ? Side::right : Side::both});
  });
  return added_layers(scene).back();
}

void fit_added_layers(Scene& scene, const SampledVolume& scan) {
  for (Layer& layer : added_layers(scene)) {
    if (!awaits_look(layer)) continue;
    const SampledVolume own = scan.of(layer);
    const ValueSample values = own.values(layer.channel);
    layer.inverted = own.info.inverted;
    layer.iso_value = automatic_iso_value({own.info, values, layer.channel});
    layer.transfer = fitted_transfer(scene, layer, scan);
  }
}

void remove_volume(Scene& scene, const SampledVolume& scan, std::size_t source) {
  const auto is_its = [source](const Layer& layer) { return layer.source == source; };
  // Its file may be gone, so its values must not be asked for.
  for (Layer& layer : added_layers(scene)) {
    if (is_its(layer)) layer.transfer = {};
  }
  rearrange(scene, scan, [&] {
    std::erase_if(scene.layers, is_its);
    show_something(scene);
  });
}

void set_side_by_side(Scene& scene, const SampledVolume& scan, bool on) {
  if (on == is_side_by_side(scene)) return;
  if (on && scene.layers.size() == 1)
    throw InputError("Two views side by side need two layers: another volume, channel or segmentation.");
  rearrange(scene, scan, [&] {
    for (Layer& layer : scene.layers) layer.side = on ? Side::left : Side::both;
    if (!on) return;
    for (Layer& layer : added_layers(scene)) layer.side = Side::right;
    if (added_layers(scene).empty()) scene.layers.back().side = Side::right;
  });
}

}  // namespace pitchlight
