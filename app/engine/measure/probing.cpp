#include "app/engine/measure/probing.hpp"

#include <fmt/core.h>

#include "app/engine/measure/readouts.hpp"
#include "render/bricks/brick_field.hpp"
#include "render/scene/layer_edits.hpp"

namespace pitchlight {
namespace {

std::vector<ChannelReading> channels_to_read(const Scene& scene, const VolumeInfo& volume) {
  std::vector<ChannelReading> channels;
  if (scene.layers.front().look == Look::rgb) {
    for (const char* title : {"Red", "Green", "Blue", "Alpha"}) {
      if (channels.size() < volume.channels) channels.push_back({channels.size(), title});
    }
  } else if (scan_layers(scene).size() == 1) {
    const std::uint64_t channel = scene.layers.front().channel;
    const bool named = volume.channels > 1 && !channel_name(channel, volume).empty();
    channels.push_back({channel, named ? channel_name(channel, volume) : "Value"});
  } else {
    for (const Layer& layer : scan_layers(scene)) {
      if (layer.visible) channels.push_back({layer.channel, channel_title(layer.channel, volume)});
    }
  }
  return channels;
}

// Calls `read(source, selection, voxel)`. Empty if the file can no longer be read, or if the voxel of a
// streamed field has yet to come.
template <class Read>
auto read_at(const Lease& lease, const LeasedField* leased, Index3 voxel, Read read)
    -> std::optional<decltype(read(*leased->entry->source, {}, voxel))> {
  if (leased == nullptr) return std::nullopt;
  const CacheEntry& entry = *leased->entry;
  try {
    if (!lease.plan().streams()) return read(*entry.source, entry.selection, voxel);
    const auto alone =
        lease.pinned() ? lease.field(*leased)->bricks()->peeker().peek(entry.source, entry.selection, voxel)
                       : nullptr;
    if (alone) return read(*alone, {}, {});
  } catch (const InputError&) {
    return std::nullopt;
  }
  return std::nullopt;
}

std::optional<Label> label_at(const Lease& lease, const Scene& scene, glm::dvec3 world) {
  const LeasedField* leased = lease.labels();
  const Layer* layer = label_layer(scene);
  const std::optional<Index3> voxel =
      leased != nullptr && layer != nullptr ? voxel_at(leased->info, world) : std::nullopt;
  if (!voxel) return std::nullopt;
  const LabelId id = read_at(lease, leased, *voxel, read_label).value_or(0);
  return id == 0 ? std::nullopt : std::optional(layer->labels.label(id));
}

std::string exact_text(double stored, const VolumeInfo& volume) {
  if (volume.padding && volume.padding->holds(stored)) return "padding";
  if (volume.slope != 1 || volume.intercept != 0) return value_text(volume.to_physical(stored), volume);
  return stored_text(stored, volume.type) + (volume.value_unit.empty() ? "" : " " + volume.value_unit);
}

}  // namespace

std::optional<Readings> readings_at(const Lease& lease, const Scene& scene, glm::dvec3 world) {
  const VolumeInfo& volume = lease.info();
  const std::optional<Index3> voxel = voxel_at(volume, world);
  if (!voxel) return std::nullopt;
  Readings readings{*voxel, centre_of(volume, *voxel), channels_to_read(scene, volume),
                    label_at(lease, scene, world)};
  for (ChannelReading& reading : readings.channels)
    reading.stored =
        read_at(lease, lease.find({0, reading.channel, scene.layers.front().look == Look::labels}), *voxel,
                read_voxel);
  return readings;
}

bool is_probing(const Lease& lease) {
  return std::ranges::any_of(lease.brick_fields(), [](BrickField* field) { return field->peeker().busy(); });
}

std::string label_text(const Label& label) {
  return label.name.empty() ? title_of(label) : fmt::format("{} ({})", label.name, label.id);
}

std::string probe_line(const Lease& lease, const Scene& scene, glm::dvec3 world) {
  const VolumeInfo& volume = lease.info();
  const Look look = scene.layers.front().look;
  const std::optional<Readings> found = readings_at(lease, scene, world);
  if (!found) return "";
  std::string line = to_string(found->voxel) + "   " + position_text(found->world, volume);
  for (const auto& [channel, title, stored] : found->channels) {
    if (!stored || (look == Look::labels && found->label)) continue;
    if (title != "Value") {
      std::string name = look == Look::rgb ? title.substr(0, 1) : channel_name(channel, volume);
      if (name.empty()) name = fmt::format("ch{}", channel);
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
