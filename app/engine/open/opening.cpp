#include "app/engine/open/opening.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "app/engine/open/kept_views.hpp"
#include "app/engine/open/volume_search.hpp"
#include "io/base/url.hpp"
#include "io/base/whole_file.hpp"
#include "io/looks/label_file.hpp"
#include "io/volume/open_volume.hpp"
#include "render/looks/added_volumes.hpp"
#include "render/looks/builtin_volume.hpp"
#include "render/looks/data_kind.hpp"
#include "render/looks/first_layers.hpp"
#include "render/looks/first_scene.hpp"
#include "render/looks/first_view.hpp"
#include "render/select/derived_sources.hpp"

namespace pitchlight {
namespace {

using Source = std::shared_ptr<const VolumeSource>;

// Null where the axes do not fit the file any more.
Source open_with_axes(VolumeReference& volume, const std::string& axes, const Progress& progress) {
  try {
    const Source source = open_volume(volume.path, {.axes = axes}, progress);
    volume.options.axes = axes;
    return source;
  } catch (const InputError&) {
    return nullptr;
  }
}

// What the user last said about the file's axes or layout holds, since the view that was left rests on it.
Source open_as_before(VolumeReference& volume, const KeptViews& views, const Progress& progress) {
  const OpenOptions last = views.options_of(volume.path);
  volume.options.segments_by_place = last.segments_by_place;
  if (volume.options == OpenOptions() && !last.axes.empty() && last == OpenOptions{.axes = last.axes}) {
    if (Source source = open_with_axes(volume, last.axes, progress)) return source;
  }
  try {
    return open_source(volume, progress);
  } catch (const NeedsLayout&) {
    if (volume.options.raw != RawOptions() || last.raw == RawOptions()) throw;
    volume.options.raw = last.raw;
    if (!volume.options.spacing)
      std::tie(volume.options.spacing, volume.options.spacing_in_millimetres) =
          std::tie(last.spacing, last.spacing_in_millimetres);
  }
  return open_source(volume, progress);
}

// The view comes back even if its other volumes do not.
void restore(SceneFile view, const Progress& progress, OpenedScene& opened) {
  Scene& scene = view.scene;
  opened.origin = SceneOrigin::kept_view;
  view.image = opened.file.image;
  opened.sources.resize(view.volumes.size());
  std::uint64_t steps = opened.sources.front()->info().frames;
  std::vector<std::size_t> lost;
  for (Layer& layer : scene.layers) {
    Source& source = opened.sources.at(layer.source);
    try {
      if (!source) source = open_beside(*opened.sources.front(), view.volumes[layer.source], progress);
      steps = std::max(steps, source->info().frames);
    } catch (const InputError& error) {
      const bool labels = layer.look == Look::labels;
      opened.problem = (labels ? "The view's segmentation is left out. " : "An added volume is left out. ") +
                       std::string(error.what());
      layer.transfer = {};  // So that its values are not asked for.
      if (!labels) lost.push_back(layer.source);
    }
  }
  scene.step = std::min(scene.step, steps - 1);
  const SampledVolume volume =
      sampled(scene, [&](std::size_t index) -> const VolumeSource& { return *opened.sources.at(index); });
  if (has_segmentation(scene) && !opened.sources.back()) set_segmentation(scene, volume, std::nullopt);
  for (const std::size_t source : lost) remove_volume(scene, volume, source);
  opened.file = std::move(view);
}

void open_further_volume(std::size_t index, const OpenRequest& request, const StateFolder& state,
                         const Progress& progress, OpenedScene& opened) {
  VolumeReference& volume = opened.file.volumes.at(index);
  try {
    if (index < opened.unadjusted.volumes.size() && !volume.parts) {
      opened.sources[index] = open_referenced(volume, request.origin, state, progress);
      opened.unadjusted.volumes[index] = volume;
    } else {
      opened.sources[index] = open_beside(*opened.sources.front(), volume, progress);
    }
  } catch (VolumeNotFound& missing) {
    missing.source = index;
    throw;
  } catch (const io::NeedsNetwork&) {
    throw;
  } catch (const InputError& error) {
    throw InputError(error.what());
  }
}

}  // namespace

SampledVolume sampled(const Scene& scene, const SourceAt& sources) {
  const auto taken = std::make_shared<std::map<std::size_t, SampledVolume>>();
  const auto volume_at = [&scene, sources, taken](std::size_t index) {
    const VolumeSource& source = sources(index);
    if (!taken->contains(index)) taken->emplace(index, sampled(source, own_step(source.info(), scene.step)));
    SampledVolume volume = taken->at(index);
    volume.info = placed(volume.info, std::ranges::find(scene.layers, index, &Layer::source)->placement);
    return volume;
  };
  SampledVolume scan = volume_at(0);
  scan.added = volume_at;
  return scan;
}

Source open_source(const VolumeReference& volume, const Progress& progress) {
  if (volume.array) return volume.array;
  return volume.path.empty() ? builtin_volume() : open_volume(volume.path, volume.options, progress);
}

Source open_beside(const VolumeSource& scan, const VolumeReference& volume, const Progress& progress) {
  return volume.parts && !volume.array ? labels_of_parts(scan, *volume.parts, progress)
                                       : open_source(volume, progress);
}

void show_parts(SceneFile& file, const SampledVolume& scan, const Threshold& threshold) {
  Scene& scene = file.scene;
  if (scene.layers.front().look == Look::labels)
    throw InputError("The volume is shown as labels. Show it as values to threshold it.");
  file.volumes.push_back({.parts = PartsRecipe{threshold, scene.mask}});
  set_segmentation(scene, scan, file.volumes.size() - 1);
  scene.layers.back().labels = {};
}

Scene automatic_scene(const VolumeReference& reference, const VolumeSource& source, const Opening& opening,
                      ImageSize image) {
  const auto [channel, step] = opening.selection;
  // The step may be one of an added volume's.
  const SampledVolume volume = sampled(source, own_step(source.info(), step));
  const bool built_in = reference.path.empty();
  const ValueSample values = volume.values(channel);
  Scene scene = built_in ? builtin_scene() : first_scene(volume.info, values, channel);
  scene.step = step;
  scene.annotations.overlays = opening.overlays;
  if (built_in) {
    // It is composed for a picture that is at least as wide as it is tall.
    scene.camera = zoomed(scene.camera, std::min(1.0, image.aspect()));
    return scene;
  }
  // A header's segments do not decide, because programs copy them into whatever they compute from it.
  const bool named = lower_case_extension(reference.path.stem()) == ".seg" && why_not_labels(values).empty();
  if (named || (opening.finds_labels && is_label_map(volume.info, values))) {
    show_as(scene, volume, Look::labels);
    read_labels_of(reference.path, scene.layers.front().labels);
    name_labels(volume.info, scene.layers.front().labels);
  } else {
    show_whole_file(scene, volume);
  }
  scene.camera = clear_of_walls(scene, volume);
  scene.camera = framed_on_visible(scene, volume, image.aspect());
  return scene;
}

void open_scene(const OpenRequest& request, const StateFolder& state, const Progress& progress,
                OpenedScene& opened) {
  const KeptViews views(request.takes_kept_view ? state : StateFolder());
  opened = {.file = request.file,
            .origin = request.has_scene ? SceneOrigin::scene_file : SceneOrigin::automatic};
  SceneFile& file = opened.file;
  opened.sources = {request.has_scene ? open_referenced(file.volumes.front(), request.origin, state, progress)
                                      : open_as_before(file.volumes.front(), views, progress)};
  const VolumeSource& scan = *opened.sources.front();
  if (request.takes_kept_view && !file.volumes.front().path.empty()) {
    if (std::optional<SceneFile> view = views.view_of(file.volumes.front(), scan))
      restore(*std::move(view), progress, opened);
  }
  if (opened.origin == SceneOrigin::automatic)
    file.scene = automatic_scene(file.volumes.front(), scan, request.opening, file.image);
  opened.unadjusted = file;
  const auto source_at = [&](std::size_t index) -> const VolumeSource& {
    opened.sources.resize(file.volumes.size());
    if (!opened.sources.at(index)) open_further_volume(index, request, state, progress, opened);
    return *opened.sources[index];
  };
  if (request.opening.adjust) request.opening.adjust(source_at, opened.origin, file);
  for (const Layer& layer : file.scene.layers) source_at(layer.source);
}

}  // namespace pitchlight
