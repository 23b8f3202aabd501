#include "app/session/document.hpp"

#include <algorithm>
#include <utility>

#include "render/scene/animation.hpp"
#include "render/scene/transfer_edits.hpp"

namespace pitchlight {

std::vector<std::string> Document::notes() const {
  std::vector<std::string> all = info().notes;
  if (const LeasedField* labels = lease.labels(); labels != nullptr && labels->name.source != 0) {
    for (const std::string& note : labels->info.notes) all.push_back("Segmentation: " + note);
    if (std::string note = label_channels_note(labels->info); !note.empty()) all.push_back(std::move(note));
  }
  return all;
}

bool Document::has_fields() const {
  return scene.mask == lease.request().mask &&
         std::ranges::all_of(request_for(scene, lease.request().sources).fields,
                             [this](FieldName name) { return lease.find(name) != nullptr; });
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
  const std::span layers = scan_layers(scene);
  const auto found = std::ranges::find(layers, edited_channel, &Layer::channel);
  return found == layers.end() ? layers.front() : *found;
}

const CacheEntry& Document::edited_entry() const {
  const std::vector<FieldName> names = fields_of(edited(), info());
  const LeasedField* leased = lease.find(names.size() == most_channels ? names.back() : names.front());
  return leased != nullptr ? *leased->entry : lease.first();
}

ValueRange Document::data_range() const {
  const Contents* known = edited_entry().contents();
  return known != nullptr ? ValueRange{known->statistics.min, known->statistics.max}
                          : usual_range(edited_entry().sample);
}

SampledVolume Document::sampled() const {
  const auto values = [this](std::uint64_t channel) {
    for (const LeasedField& leased : lease.fields()) {
      if (info().frames == 1 && leased.name.source == 0 && leased.name.channel == channel)
        return leased.entry->sample;
    }
    try {
      if (from_file.source.lock() != source())
        from_file = {source(), pitchlight::sampled(*source(), std::min(saved.scene.step, info().frames - 1))};
      return from_file.volume.values(channel);
    } catch (const InputError&) {
      return ValueSample();  // The load of that channel meets the same fault, and reports it.
    }
  };
  return {info(), values};
}

Specimen Document::specimen() const {
  if (!ready() || !has_fields())
    throw InputError("The volume is still loading. Try again when it is complete.");
  return {source(), {edited().channel, scene.step}, scene.crop, lease.first().mask};
}

std::shared_ptr<const VolumeSource> Document::labels() const {
  const Layer* layer = label_layer(scene);
  if (layer == nullptr || !has_fields()) throw InputError("There are no labels yet.");
  return lease.request().sources.at(layer->source);
}

void Document::show_time(double seconds) {
  playback.playing = false;
  scene = scene_at(std::move(scene), seconds);
  scene.step = std::min(scene.step, info().frames - 1);
}

bool Document::is_as(const SceneFile& other) const {
  SceneFile now = file(other.image);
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
