#include "app/cli/scene_input.hpp"

#include <fmt/core.h>

#include "app/engine/open/volume_search.hpp"
#include "io/base/text.hpp"
#include "io/base/user_folders.hpp"
#include "io/looks/transfer_file.hpp"
#include "io/volume/open_volume.hpp"

namespace pitchlight::cli {

OpenRequest SceneInput::request() const {
  if (holds_transfer(file)) io::refuse(file, "this is a transfer function. Give it with --transfer.");
  OpenRequest request{{.volumes = {{file, open}}}, file, opening_with(scene), holds_scene(file)};
  if (!request.has_scene && !volume.empty()) throw UsageError("--volume goes with a scene.");
  if (!request.has_scene) return request;
  request.file = read_scene(file);
  VolumeReference& scan = request.file.volumes.front();
  if (!volume.empty()) scan.path = volume;
  if (open.raw != RawOptions{}) scan.options.raw = open.raw;
  if (open.spacing) scan.options.spacing = open.spacing;
  if (open.spacing_in_millimetres) scan.options.spacing_in_millimetres = true;
  if (!open.series.empty()) scan.options.series = open.series;
  if (!open.axes.empty()) scan.options.axes = open.axes;
  if (open.sequence) scan.options.sequence = true;
  return request;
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
    if (missing.source > 0)
      io::refuse(file,
                 fmt::format("its segmentation {} Say where it is with --labels FILE, or give --no-labels.",
                             missing.what()));
    if (!volume.empty()) open_volume(scan.path, scan.options);  // Which says why it cannot.
    io::refuse(file, fmt::format("its volume {} Say where it is with --volume FILE.", missing.what()));
  }
  return opened;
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
    return io::is_one_of(option.name,
                         "--channel --frame --crop-from --crop-to --labels --no-labels --label-table "
                         "--threshold --min-voxels --largest --enclosed --keep-largest");
  });
  add_open_options(options, target.open);
}

}  // namespace pitchlight::cli
