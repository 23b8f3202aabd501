#include "app/cli/scene_input.hpp"

#include <fmt/core.h>

#include "app/cli/options/values.hpp"
#include "app/engine/open/volume_search.hpp"
#include "io/base/text.hpp"
#include "io/base/user_folders.hpp"
#include "io/looks/transfer_file.hpp"
#include "io/volume/open_volume.hpp"

namespace pitchlight::cli {

namespace {

OpenRequest with_arrays(OpenRequest request, const std::function<void(VolumeReference&)>& find_array) {
  if (!find_array) return request;
  std::ranges::for_each(request.file.volumes, find_array);
  // Flags name further volumes, and ask for their values at once.
  request.opening.adjust = [find_array, adjust = request.opening.adjust](
                               const SourceAt& sources, SceneOrigin origin, SceneFile& file) {
    const auto source_at = [&](std::size_t index) -> const VolumeSource& {
      find_array(file.volumes.at(index));
      return sources(index);
    };
    adjust(source_at, origin, file);
    std::ranges::for_each(file.volumes, find_array);
  };
  return request;
}

}  // namespace

OpenRequest SceneInput::request() const {
  if (holds_transfer(file)) io::refuse(file, "this is a transfer function. Give it with --transfer.");
  OpenRequest request{{.volumes = {{file, open}}}, file, opening_with(scene), given || holds_scene(file)};
  if (!request.has_scene && !volume.empty()) throw UsageError("--volume goes with a scene.");
  if (!request.has_scene) return with_arrays(std::move(request), find_array);
  request.file = given ? *given : read_scene(file);
  VolumeReference& scan = request.file.volumes.front();
  if (!volume.empty()) scan.path = volume;
  if (open.raw != RawOptions{}) scan.options.raw = open.raw;
  if (open.spacing) scan.options.spacing = open.spacing;
  for (Layer& layer : scan_layers(request.file.scene)) {
    if (open.spacing) layer.placement = {.turn = layer.placement.turn, .shift = layer.placement.shift};
  }
  if (open.magnitude) scan.options.magnitude = true;
  if (open.spacing_in_millimetres) scan.options.spacing_in_millimetres = true;
  if (!open.series.empty()) scan.options.series = open.series;
  if (!open.axes.empty()) scan.options.axes = open.axes;
  if (open.sequence) scan.options.sequence = true;
  return with_arrays(std::move(request), find_array);
}

OpenedScene SceneInput::open_scene(const OpenRequest& request, const Progress& progress) const {
  OpenedScene opened;
  const VolumeReference& scan = request.file.volumes.front();
  try {
    pitchlight::open_scene(request, StateFolder(user_state_folder()), progress, opened);
  } catch (const NeedsLayout&) {
    open_or_advise(scan.path, scan.options);
    throw;
  } catch (const VolumeNotFound& missing) {
    if (std::ranges::count(added_layers(request.file.scene), missing.source, &Layer::source) > 0)
      io::refuse(file,
                 fmt::format("a volume that it adds {} Give --no-added, and --add FILE for where it is now.",
                             missing.what()));
    if (missing.source > 0)
      io::refuse(file,
                 fmt::format("its segmentation {} Say where it is with --labels FILE, or give --no-labels.",
                             missing.what()));
    if (!volume.empty()) open_volume(scan.path, scan.options);  // Which says why it cannot.
    io::refuse(file, fmt::format("its volume {} Say where it is with --volume FILE.", missing.what()));
  }
  return opened;
}

const Layer& SceneInput::specimen_layer(const Scene& opened) const {
  if (of_added == 0) return opened.layers.front();
  if (scene.select.threshold)
    throw UsageError("--threshold works on the scan, so it does not go with --of-added.");
  if (of_added > added_layers(opened).size())
    throw InputError(fmt::format("--of-added is {}, but there are {} added volumes.", of_added,
                                 added_layers(opened).size()));
  return added_layers(opened)[of_added - 1];
}

Specimen SceneInput::specimen(const OpenedScene& opened, const Progress& progress) const {
  const Scene& own = opened.file.scene;
  return specimen_of(own, opened.sources, specimen_layer(own),
                     Mask(*opened.sources.front(), own.mask, progress));
}

void add_specimen_options(std::vector<Option>& options, SceneInput& target) {
  options.insert(options.begin(),
                 required(parsed("FILE", "", "A volume, or a scene, whose crop, mask and labels then count",
                                 target.file)));
  options.push_back(
      parsed("--volume", "FILE", "Use this volume in place of the one that the scene names", target.volume));
  std::vector<Option> all;
  add_scene_options(all, target.scene);
  std::ranges::copy_if(all, std::back_inserter(options), [](const Option& option) {
    return io::is_one_of(
        option.name,
        "--channel --frame --crop-from --crop-to --labels --no-labels --label-table "
        "--threshold --min-voxels --largest --enclosed --keep-largest --add --add-channel --add-magnitude "
        "--add-series --add-spacing --add-turn --add-centred --add-shift --no-added");
  });
  options.push_back(parsed(
      "--of-added", "N", "Take the values of an added volume, from 1, in place of the scan's",
      target.of_added, [](const std::string& text) { return parse_count_in(text, 1, most_added_layers); }));
  add_open_options(options, target.open);
}

}  // namespace pitchlight::cli
