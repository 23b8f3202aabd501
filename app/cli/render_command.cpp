#include <algorithm>

#include "app/cli/options/device_options.hpp"
#include "app/cli/options/open_options.hpp"
#include "app/cli/options/values.hpp"
#include "app/cli/render_request.hpp"

namespace pitchlight::cli {
namespace {

StepRange parse_steps(const std::string& text) {
  if (text == "all") return {0, UINT64_MAX};
  const std::size_t dash = text.find('-');
  if (dash == std::string::npos || dash == 0)
    throw UsageError("expected all, or a range such as 0-49 or 10-.");
  const StepRange steps{parse_count(text.substr(0, dash)),
                        dash + 1 == text.size() ? UINT64_MAX : parse_count(text.substr(dash + 1))};
  if (steps.last < steps.first) throw UsageError("the last step comes before the first.");
  return steps;
}

}  // namespace

std::vector<Option> render_options(RenderRequest& target) {
  RenderRequest& r = target;
  const auto set_frames = [&r](const std::string& text) {
    r.output.turntable_frames =
        static_cast<int>(std::min<std::uint64_t>(parse_count(text), most_turntable_frames + 1));
    if (r.output.turntable_frames == 0) throw UsageError("expected 1 or more.");
  };
  std::vector<Option> options{
      parsed("FILE", "", "A volume, a scene, or a PNG that carries one; the built-in volume if left out",
             r.input.file),
      required(parsed("-o,--output", "OUT", "The .png, .mp4 or .gif to write", r.output.path)),
      parsed("--image", "WxH", "The picture's size: the scene's, or else 1280x720", r.image,
             parse_image_size),
      flag("--transparent", "Alpha in place of the background", r.output.transparent),
      flag("--keep-paths", "Put the paths of the volume and its labels in the PNG; they may name a patient",
           r.output.keep_paths),
      {"--turntable", "FRAMES",
       "One full turn: 120 frames for .mp4 and .gif; OUT.png gives OUT_0000.png and so on", set_frames},
      parsed("--steps", "all|FIRST-LAST",
             "Time steps, from 0, as a film or numbered frames; all of them for a video with no --turntable",
             r.steps, parse_steps),
      flag("--keyframes", "The scene's keyframed film, as numbered PNG frames too; a video shows it anyway",
           r.keyframes),
      parsed("--at", "SECONDS", "The scene as its keyframes have it at this time", r.at_seconds,
             parse_number),
      parsed("--fps", "RATE",
             "Frames a second: 30 for a turntable, and for keyframes and time steps the scene's",
             r.frames_per_second, parse_number),
      parsed("--volume", "FILE", "Draw the scene with this volume in place of the one it names",
             r.input.volume)};
  add_scene_options(options, r.input.scene);
  add_open_options(options, r.input.open);
  add_device_options(options, r.device);
  return options;
}

Command render_command() {
  const auto request = std::make_shared<RenderRequest>();
  return {"render", "Write a picture or a film, with no display", render_options(*request), [request] {
            run_long_command(request->input.file.string() + "\n" + request->output.path.string(),
                             [&](const Role& role) { render_to_file(*request, role); });
            return exit_done;
          }};
}

}  // namespace pitchlight::cli
