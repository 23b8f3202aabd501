#include "app/cli/render_request.hpp"

#include <fmt/core.h>

#include "app/cli/options/open_options.hpp"
#include "app/cli/terminal_progress.hpp"
#include "app/engine/export/visibility.hpp"
#include "app/engine/open/volume_search.hpp"
#include "io/base/text.hpp"
#include "io/picture/film_writer.hpp"
#include "io/volume/open_volume.hpp"
#include "render/cache/voxel_cache.hpp"

namespace pitchlight::cli {
namespace {

SceneFile scene_to_render(const RenderRequest& request) {
  SceneFile file = read_scene(request.file);
  VolumeReference& scan = file.volumes.front();
  if (!request.volume.empty()) scan.path = request.volume;
  if (request.open.raw != RawOptions{}) scan.options.raw = request.open.raw;
  if (request.open.spacing) scan.options.spacing = request.open.spacing;
  if (!request.open.series.empty()) scan.options.series = request.open.series;
  if (!request.open.axes.empty()) scan.options.axes = request.open.axes;
  if (request.open.sequence) scan.options.sequence = true;
  return file;
}

// With advice in the terms of the command line.
OpenedScene open_for_terminal(const OpenRequest& open, const RenderRequest& request,
                              const Progress& progress) {
  OpenedScene opened;
  const VolumeReference& scan = open.file.volumes.front();
  try {
    open_scene(open, StateFolder(user_state_folder()), progress, opened);
  } catch (const NeedsLayout&) {
    open_or_advise(scan.path, scan.options);
    throw;
  } catch (const VolumeNotFound& missing) {
    if (missing.source > 0)
      io::refuse(request.file,
                 fmt::format("its segmentation {} Say where it is with --labels FILE, or give --no-labels.",
                             missing.what()));
    if (!request.volume.empty()) open_volume(scan.path, scan.options);  // Which says why it cannot.
    io::refuse(request.file,
               fmt::format("its volume {} Say where it is with --volume FILE.", missing.what()));
  }
  return opened;
}

// A video of a time series shows its steps unless it is to be a turntable, as that of any other volume is.
ExportOptions output_for(const RenderRequest& request, const SceneFile& file, std::uint64_t frames) {
  constexpr int usual_turntable_frames = 120;
  ExportOptions output = request.output;
  output.state_folder = user_state_folder();
  output.steps = request.steps;
  if (output.steps && output.steps->last == UINT64_MAX)
    output.steps->last = std::max(frames - 1, output.steps->first);
  if (is_video(output.path) && output.film_frames() == 0) {
    if (frames > 1 && !request.scene.frame) {
      output.steps = {0, frames - 1};
    } else {
      output.turntable_frames = usual_turntable_frames;
    }
  }
  if (output.steps && output.turntable_frames == 0) output.frames_per_second = file.steps_per_second;
  output.frames_per_second = request.frames_per_second.value_or(output.frames_per_second);
  return output;
}

void print_remarks(const Lease& lease) {
  const auto print = [](const std::string& text) {
    if (!text.empty()) fmt::print(stderr, "pitchlight: {}\n", io::printable(text));
  };
  if (const LeasedField* labels = lease.labels(); labels != nullptr && labels->name.source != 0) {
    for (const std::string& note : labels->info.notes) print("Segmentation: " + note);
    print(label_channels_note(labels->info));
  }
}

}  // namespace

void render_to_file(const RenderRequest& request) {
  if (holds_transfer(request.file))
    io::refuse(request.file, "this is a transfer function. Give it with --transfer.");
  const bool from_scene = holds_scene(request.file);
  if (!from_scene && !request.volume.empty()) throw UsageError("--volume goes with a scene.");
  SceneFile file =
      from_scene ? scene_to_render(request) : SceneFile{.volumes = {{request.file, request.open}}};
  file.image = request.image.value_or(file.image);
  check_export(output_for(request, file, 1), file.image);

  TerminalProgress progress;
  const std::shared_ptr<const Device> device = choose_device(request.device);
  OpenedScene opened = open_for_terminal({file, request.file, opening_with(request.scene), from_scene},
                                         request, progress.stage("Opening"));
  file = std::move(opened.file);
  const VolumeSource& scan = *opened.sources.front();
  const ExportOptions output = output_for(request, file, scan.info().frames);
  check_keeps_inputs(opened.sources, output.replaced_files());
  if (output.steps) {
    check_selection(scan.info(), {0, output.steps->last});
    file.scene.step = output.steps->first;
  }
  print_notes(scan.info_at(file.scene.step));

  const DrawingNeeds needs{.pixels = std::min<std::uint64_t>(file.image.pixels(), export_band_pixels),
                           .steps = output.steps.has_value()};
  Lease lease = std::make_shared<VoxelCache>(device, request.device.memory)
                    ->load(request_for(file.scene, opened.sources, needs), nullptr,
                           {.progress = progress.stage("Loading")});
  print_remarks(lease);
  const std::unique_ptr<Renderer> renderer = device->make_renderer();
  lease = export_scene(*renderer, std::move(lease), file, output, progress.stage("Rendering"));
  const std::string cause = why_invisible(*renderer, lease, file.scene, file.image);
  if (!cause.empty()) fmt::print(stderr, "pitchlight: nothing is visible. {}\n", io::printable(cause));
}

}  // namespace pitchlight::cli
