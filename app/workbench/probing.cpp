#include "app/workbench/probing.hpp"

#include <fmt/core.h>

#include <cmath>

#include "app/workbench/layer_samples.hpp"
#include "app/workbench/readouts.hpp"
#include "render/layer_edits.hpp"

namespace pitchlight {
namespace {

std::vector<ChannelReading> channels_to_read(const Scene& scene, const VolumeInfo& volume) {
  std::vector<ChannelReading> channels;
  if (scene.colouring == Colouring::rgb) {
    for (const char* title : {"Red", "Green", "Blue", "Alpha"}) {
      if (channels.size() < volume.channels) channels.push_back({channels.size(), title});
    }
  } else if (scene.colouring == Colouring::labels || scene.other_channels.empty()) {
    channels.push_back({scene.selection.channel, "Value"});
  } else {
    for (const Channel& channel : channels_of(scene)) {
      if (channel.visible) channels.push_back({channel.index, fmt::format("Channel {}", channel.index)});
    }
  }
  return channels;
}

std::optional<Label> label_at(const Volume& volume, const Scene& scene, glm::dvec3 world) {
  const Layer* layer = label_layer(volume, scene);
  const std::optional<Probe> found =
      layer != nullptr ? probe(*layer->source, layer->selection, world) : std::nullopt;
  if (!found || !found->stored) return std::nullopt;
  const double id = std::round(layer->info().to_physical(*found->stored));
  if (!(id >= 1 && id <= greatest_label_id)) return std::nullopt;
  return scene.labels.label(static_cast<std::int32_t>(id));
}

std::string exact_text(double stored, const VolumeInfo& volume) {
  if (volume.slope != 1 || volume.intercept != 0) return value_text(volume.to_physical(stored), volume);
  return stored_text(stored, volume.type) + (volume.value_unit.empty() ? "" : " " + volume.value_unit);
}

}  // namespace

std::optional<Readings> readings_at(const Volume& volume, const Scene& scene, glm::dvec3 world) {
  const std::optional<Index3> voxel = voxel_at(volume.info(), world);
  if (!voxel) return std::nullopt;
  Readings readings{*voxel, centre_of(volume.info(), *voxel), channels_to_read(scene, volume.info()),
                    label_at(volume, scene, world)};
  std::erase_if(readings.channels,
                [&](const ChannelReading& reading) { return reading.channel >= volume.info().channels; });
  for (ChannelReading& reading : readings.channels)
    reading.stored = probe(*volume.source, {reading.channel, volume.selection.frame}, world)->stored;
  return readings;
}

std::string label_text(const Label& label) {
  return label.name.empty() ? title_of(label) : fmt::format("{} ({})", label.name, label.id);
}

std::string probe_line(const Document& document, glm::dvec3 world) {
  const VolumeInfo& volume = document.info();
  const Scene& scene = document.scene;
  const std::optional<Readings> found = readings_at(*document.volume, scene, world);
  if (!found) return "";
  std::string line = to_string(found->voxel) + "   " + position_text(found->world, volume);
  for (const auto& [channel, title, stored] : found->channels) {
    if (!stored || (scene.colouring == Colouring::labels && found->label)) continue;
    if (title != "Value") {
      const std::string name =
          scene.colouring == Colouring::rgb ? title.substr(0, 1) : fmt::format("ch{}", channel);
      line += fmt::format("   {} = {}", name, exact_text(*stored, volume));
      continue;
    }
    line += "   = " + exact_text(*stored, volume);
    if (volume.slope != 1 || volume.intercept != 0)
      line += " (stored " + stored_text(*stored, volume.type) + ")";
  }
  return found->label ? line + "   " + label_text(*found->label) : line;
}

}  // namespace pitchlight
