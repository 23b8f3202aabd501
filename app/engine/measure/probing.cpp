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
      if (channels.size() < volume.channels) channels.push_back({{0, channels.size()}, title});
    }
  } else if (scan_layers(scene).size() == 1) {
    const std::uint64_t channel = scene.layers.front().channel;
    const bool named = volume.channels > 1 && !channel_name(channel, volume).empty();
    channels.push_back({field_of(scene.layers.front()), named ? channel_name(channel, volume) : "Value"});
  } else {
    for (const Layer& layer : scan_layers(scene)) {
      if (layer.visible) channels.push_back({field_of(layer), channel_title(layer.channel, volume)});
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

void read_labels(const Lease& lease, const Scene& scene, glm::dvec3 world, Readings& readings) {
  const LeasedField* leased = lease.labels();
  const Layer* layer = label_layer(scene);
  const std::optional<Index3> voxel =
      leased != nullptr && layer != nullptr ? voxel_at(leased->info, world) : std::nullopt;
  if (!voxel) return;
  const LabelId value = read_at(lease, leased, *voxel, read_label).value_or(0);
  const Label shown = layer->labels.shown_at(leased->info, value);
  for (const LabelId id : ids_at(leased->info, value)) {
    if (id == shown.id) readings.label = shown;
    if (id != shown.id) readings.overlapping.push_back(layer->labels.label(id));
  }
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
  Readings readings{*voxel, centre_of(volume, *voxel), channels_to_read(scene, volume)};
  for (ChannelReading& reading : readings.channels) {
    reading.volume = &volume;
    const LeasedField* leased = lease.find(reading.field);
    reading.stored = read_at(lease, leased, *voxel, read_voxel);
    if (reading.stored && !volume.label_sets.empty())
      reading.stored = LabelLook().shown_at(volume, static_cast<LabelId>(*reading.stored)).id;
  }
  for (const Layer& layer : added_layers(scene)) {
    const LeasedField* leased = layer.visible ? lease.find(field_of(layer)) : nullptr;
    if (const auto own = leased != nullptr ? voxel_at(leased->info, world) : std::nullopt)
      readings.channels.push_back({leased->name, layer_title(layer, leased->info),
                                   read_at(lease, leased, *own, read_voxel), &leased->info});
  }
  read_labels(lease, scene, world, readings);
  return readings;
}

bool is_probing(const Lease& lease) {
  return std::ranges::any_of(lease.brick_fields(), [](BrickField* field) { return field->peeker().busy(); });
}

std::string label_text(const Label& label) {
  return label.name.empty() ? title_of(label) : fmt::format("{} ({})", label.name, label.id);
}

std::string labels_text(const Readings& readings) {
  std::string text = readings.label ? label_text(*readings.label) : "";
  for (const Label& other : readings.overlapping) text += ", " + label_text(other);
  return text;
}

std::string probe_line(const Lease& lease, const Scene& scene, glm::dvec3 world) {
  const VolumeInfo& volume = lease.info();
  const Look look = scene.layers.front().look;
  const std::optional<Readings> found = readings_at(lease, scene, world);
  if (!found) return "";
  std::string line = to_string(found->voxel) + "   " + position_text(found->world, volume);
  for (const auto& [field, title, stored, own] : found->channels) {
    if (stored && field.source != 0) {
      line += fmt::format("   {} = {}", title, exact_text(*stored, *own));
      continue;
    }
    if (!stored || (look == Look::labels && found->label)) continue;
    if (title != "Value") {
      std::string name = look == Look::rgb ? title.substr(0, 1) : channel_name(field.channel, volume);
      if (name.empty()) name = fmt::format("ch{}", field.channel);
      line += fmt::format("   {} = {}", name, exact_text(*stored, volume));
      continue;
    }
    line += "   = " + exact_text(*stored, volume);
    if (volume.slope != 1 || volume.intercept != 0)
      line += " (stored " + stored_text(*stored, volume.type) + ")";
  }
  return found->label ? line + "   " + labels_text(*found) : line;
}

}  // namespace pitchlight
