#include "app/cli/render_request.hpp"

#include <fmt/core.h>

#include "app/cli/open_options.hpp"
#include "app/cli/terminal_progress.hpp"
#include "app/workbench/document.hpp"
#include "app/workbench/visibility.hpp"
#include "io/open_volume.hpp"
#include "io/text.hpp"
#include "render/builtin_volume.hpp"

namespace pitchlight::cli {
namespace {

SceneFile scene_to_render(const RenderRequest& request) {
  SceneFile file = read_scene(request.file);
  if (!request.volume.empty()) file.volume.path = request.volume;
  if (request.open.raw != RawOptions{}) file.volume.options.raw = request.open.raw;
  if (request.open.spacing) file.volume.options.spacing = request.open.spacing;
  if (!request.open.series.empty()) file.volume.options.series = request.open.series;
  if (request.volume.empty() && !file.volume.path.empty() && !exists(file.volume.path)) {
    io::refuse(request.file, fmt::format("its volume is no longer at {}. Say where it is with --volume FILE.",
                                         io::printable(file.volume.path.string())));
  }
  return file;
}

std::shared_ptr<const VolumeSource> open_source(const VolumeReference& volume, const Progress& progress) {
  if (volume.path.empty()) return builtin_volume();
  try {
    return open_volume(volume.path, volume.options, progress);
  } catch (const NeedsLayout&) {
    return open_or_advise(volume.path, volume.options);
  }
}

}  // namespace

void render_to_file(const RenderRequest& request) {
  if (holds_transfer(request.file))
    io::refuse(request.file, "this is a transfer function. Give it with --transfer.");
  const bool from_scene = holds_scene(request.file);
  if (!from_scene && !request.volume.empty()) throw UsageError("--volume goes with a scene.");
  SceneFile file = from_scene ? scene_to_render(request) : SceneFile{.volume = {request.file, request.open}};
  file.image = request.image.value_or(file.image);
  check_export(request.output, file.image);
  if (std::error_code missing; equivalent(request.output.path, file.volume.path, missing))
    throw UsageError("The output would replace the volume.");

  TerminalProgress progress;
  const Machine machine(request.machine);
  const std::shared_ptr<const VolumeSource> source = open_source(file.volume, progress.stage("Opening"));
  const VolumeInfo& info = source->info();
  const Selection selection = request.scene.selection_over(file.scene.selection);
  check_selection(info, selection);
  const ValueSample values = sample_values(*source, selection);
  if (!from_scene) file.scene = opening_scene(file.volume, info, values, file.image);
  file.scene.selection = selection;
  apply_scene_options(request.scene, info, values, file.image, !from_scene, file.scene);

  const std::unique_ptr<Backend> backend = machine.load(source, selection, progress.stage("Loading"));
  export_scene(*backend, info, file, request.output, progress.stage("Rendering"));
  const std::string cause = why_invisible(*backend, info, file.scene, file.image);
  if (!cause.empty()) fmt::print(stderr, "pitchlight: nothing is visible. {}\n", io::printable(cause));
}

}  // namespace pitchlight::cli
