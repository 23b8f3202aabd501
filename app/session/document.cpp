#include "app/session/document.hpp"

#include <algorithm>
#include <utility>

#include "render/scene/animation.hpp"

namespace pitchlight {

std::vector<std::string> Document::notes() const {
  std::vector<std::string> all = info().notes;
  std::ranges::copy(notes_beyond_scan(lease), std::back_inserter(all));
  return all;
}

const VolumeInfo* Document::info_of(std::size_t source) const {
  const auto found =
      std::ranges::find(lease.fields(), source, [](const LeasedField& leased) { return leased.name.source; });
  return found == lease.fields().end() ? nullptr : &found->info;
}

bool Document::has_fields() const {
  const VoxelRequest needed = request_for(scene, lease.request().sources);
  return needed.mask == lease.request().mask && needed.placements == lease.request().placements &&
         std::ranges::all_of(needed.fields, [this](FieldName name) { return lease.find(name) != nullptr; });
}

Scene Document::shown() const {
  Scene drawn = scene;
  if (!has_fields()) drawn.layers = settled.layers;
  return drawn;
}

Layer& Document::edited() {
  return scene.layers[&std::as_const(*this).edited() - scene.layers.data()];
}

const Layer& Document::edited() const {
  const std::span layers = volume_layers(scene);
  // An added volume has its turn once it is open.
  const std::size_t source = info_of(edited_source) != nullptr ? edited_source : 0;
  auto found = std::ranges::find_if(
      layers, [&](const Layer& layer) { return layer.source == source && layer.channel == edited_channel; });
  if (found == layers.end()) found = std::ranges::find(layers, source, &Layer::source);
  return found == layers.end() ? layers.front() : *found;
}

const CacheEntry& Document::edited_entry() const {
  const std::vector<FieldName> names = fields_of(edited(), info());
  const LeasedField* leased = lease.find(names.size() == 4 ? names.back() : names.front());
  return leased != nullptr ? *leased->entry : lease.first();
}

const VolumeInfo& Document::edited_info() const {
  return *info_of(edited().source);
}

SampledVolume Document::sampled(std::size_t source) const {
  if (info_of(source) == nullptr) return {info(), [](std::uint64_t) { return ValueSample(); }};
  const auto values = [this, source](std::uint64_t channel) {
    const SharedSource& own = lease.request().sources.at(source);
    const std::uint64_t steps = own->info().frames;
    for (const LeasedField& leased : lease.fields()) {
      if (steps == 1 && leased.name.source == source && leased.name.channel == channel &&
          leased.entry->source == own)
        return leased.entry->sample;
    }
    try {
      FromFile& from_file = from_files[source];
      if (from_file.source.lock() != own)
        from_file = {own, pitchlight::sampled(*own, std::min(saved.scene.step, steps - 1))};
      return from_file.volume.values(channel);
    } catch (const InputError&) {
      return ValueSample();  // The load of that channel meets the same fault, and reports it.
    }
  };
  return {*info_of(source), values, [this](std::size_t other) { return sampled(other); }};
}

Specimen Document::specimen() const {
  if (!ready() || !has_fields())
    throw InputError("The volume is still loading. Try again when it is complete.");
  return specimen_of(scene, lease.request().sources, edited(), lease.first().mask);
}

SharedSource Document::labels() const {
  if (label_layer(scene) == nullptr || !has_fields()) throw InputError("There are no labels yet.");
  return labels_of(scene, lease.request().sources);
}

SceneFile Document::file(ImageSize view) const {
  if (is_side_by_side(scene)) view.width = std::min(2 * view.width, largest_picture_side);
  return {references, view, scene, playback.steps_per_second};
}

void Document::show_time(double seconds) {
  playback.playing = false;
  scene = scene_at(std::move(scene), seconds);
  scene.step = std::min(scene.step, info().frames - 1);
}

bool Document::is_as(const SceneFile& other) const {
  SceneFile now = file({});
  now.image = other.image;
  now.scene.step = other.scene.step;
  return without_unused_volumes(std::move(now)) == without_unused_volumes(other);
}

void Document::set_mode(RenderMode mode) {
  // One that was just imported may have been made for the mode that is now chosen.
  pitchlight::set_mode(scene, sampled(), mode, edited().transfer == imported);
  if (edited().transfer != imported) imported = {};
}

void Document::show_step(std::int64_t step) {
  const auto count = static_cast<std::int64_t>(info().frames);
  playback.playing = false;
  scene.step = (step % count + count) % count;
}

void Document::toggle_playing() {
  playback.playing = !playback.playing && info().frames > 1;
  if (playback.playing && !playback.loops && scene.step + 1 == info().frames) scene.step = 0;
}

}  // namespace pitchlight
