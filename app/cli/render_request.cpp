#include "app/cli/render_request.hpp"

#include <fmt/core.h>

#include "app/cli/options/open_options.hpp"
#include "app/engine/export/team_export.hpp"
#include "app/engine/export/visibility.hpp"
#include "io/base/text.hpp"
#include "io/picture/film_writer.hpp"
#include "io/volume/open_volume.hpp"
#include "render/cache/voxel_cache.hpp"
#include "render/scene/animation.hpp"

namespace pitchlight::cli {
namespace {

// Unless the flags say, a video shows the keyframes, or else the time steps, or else a turn.
ExportOptions output_for(const RenderRequest& request, const SceneFile& file, std::uint64_t frames) {
  constexpr int usual_turntable_frames = 120;
  ExportOptions output = request.output;
  output.state_folder = user_state_folder();
  output.steps = request.steps;
  if (output.steps && output.steps->last == UINT64_MAX)
    output.steps->last = std::max(frames - 1, output.steps->first);
  const Timeline& timeline = file.scene.timeline;
  if (request.keyframes && (output.film_frames() > 0 || request.at_seconds))
    throw UsageError("--keyframes does not go with --turntable, --steps or --at.");
  if ((request.keyframes || request.at_seconds) && !timeline.is_film())
    throw InputError("--keyframes and --at need a scene with two keyframes or more.");
  if (request.keyframes ||
      (is_video(output.path) && output.film_frames() == 0 && timeline.is_film() && !request.at_seconds)) {
    output.frames_per_second = request.frames_per_second.value_or(timeline.frames_per_second);
    output.keyed_frames = frames_of(timeline, std::clamp(output.frames_per_second, 0.1, 240.0));
    return output;
  }
  if (is_video(output.path) && output.film_frames() == 0) {
    if (frames > 1 && !request.input.scene.frame) {
      output.steps = {0, frames - 1};
    } else {
      output.turntable_frames = usual_turntable_frames;
    }
  }
  if (output.steps && output.turntable_frames == 0) output.frames_per_second = file.steps_per_second;
  output.frames_per_second = request.frames_per_second.value_or(output.frames_per_second);
  return output;
}

// Ranks on one GPU each take an equal share of what is free before any of them loads.
std::optional<std::uint64_t> budget_of(const Role& role, const Device& device,
                                       std::optional<std::uint64_t> given) {
  if (role.team == nullptr) return given;
  const std::stop_token stop = role.stage({}).stop;
  const std::string gpu = gpu_identity(device);
  const std::uint64_t users = std::ranges::count(role.team->exchange(gpu, stop), gpu);
  const std::uint64_t share = device.memory_limits(0).bytes / users;
  role.team->exchange({}, stop);
  return gpu.empty() || users == 1 ? given : std::min(share, given.value_or(share));
}

}  // namespace

void render_to_file(const RenderRequest& request, const Role& role) {
  OpenRequest open = request.input.request();
  SceneFile& file = open.file;
  file.image = request.image.value_or(file.image);
  check_export(output_for(request, file, 1), file.image);
  if (request.at_seconds) file.scene = scene_at(file.scene, *request.at_seconds);

  DeviceOptions wanted = request.device;
  wanted.turn = role.turn_on_host;
  const std::shared_ptr<const Device> device = choose_device(wanted);
  const std::optional<std::uint64_t> budget = budget_of(role, *device, wanted.memory);
  OpenedScene opened = request.input.open_scene(open, role.stage("Opening"));
  file = std::move(opened.file);
  const VolumeSource& scan = *opened.sources.front();
  const std::uint64_t steps = request_for(file.scene, opened.sources).steps();
  const ExportOptions output = output_for(request, file, steps);
  check_keeps_inputs(opened.sources, output.replaced_files());
  if (output.steps) {
    check_request(request_for(file.scene, opened.sources).at_step(output.steps->last));
    file.scene.step = output.steps->first;
  }
  if (output.keyed_frames > 0) file.scene = scene_at(file.scene, 0);
  if (request.input.scene.figure.slab && !exports_panes(file.scene))
    throw UsageError("--slab goes with --slice or --panes.");
  if (role.speaks()) print_notes(scan.info_at(own_step(scan.info(), file.scene.step)));

  const DrawingNeeds needs{.pixels = band_pixels(file.image, *device, budget),
                           .steps = output.steps || output.keyed_frames > 0};
  Lease lease = std::make_shared<VoxelCache>(device, budget)
                    ->load(request_for(file.scene, opened.sources, needs), nullptr,
                           {.progress = role.stage("Loading")});
  for (const std::string& note : role.speaks() ? notes_beyond_scan(lease) : std::vector<std::string>())
    fmt::print(stderr, "pitchlight: {}\n", io::printable(note));
  const std::unique_ptr<Renderer> renderer = device->make_renderer();
  const Progress rendering = role.stage("Rendering");
  lease = role.team != nullptr
              ? export_with_team(*role.team, *renderer, std::move(lease), file, output, rendering)
              : export_scene(*renderer, std::move(lease), file, output, rendering);
  if (!role.speaks() || exports_panes(file.scene) || output.keyed_frames > 0) return;
  const std::string cause = why_invisible(*renderer, lease, file.scene, file.image);
  if (!cause.empty()) fmt::print(stderr, "pitchlight: nothing is visible. {}\n", io::printable(cause));
}

}  // namespace pitchlight::cli
