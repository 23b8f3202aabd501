#include <algorithm>

#include "app/cli/machine_options.hpp"
#include "app/cli/open_options.hpp"
#include "app/cli/render_request.hpp"
#include "app/cli/values.hpp"
#include "io/view/film.hpp"

namespace pitchlight::cli {

Command render_command() {
  constexpr int usual_turntable_frames = 120;
  const auto request = std::make_shared<RenderRequest>();
  RenderRequest& r = *request;
  const auto set_frames = [&r](const std::string& text) {
    r.output.turntable_frames =
        static_cast<int>(std::min<std::uint64_t>(parse_count(text), most_turntable_frames + 1));
    if (r.output.turntable_frames == 0) throw UsageError("expected 1 or more.");
  };
  std::vector<Option> options{
      {"FILE", "", "A volume, a scene, or a PNG that carries one; the built-in volume if left out",
       [&r](const std::string& text) { r.file = text; }},
      {"-o,--output", "OUT", "The .png, .mp4 or .gif to write",
       [&r](const std::string& text) { r.output.path = text; }, true},
      {"--image", "WxH", "The picture's size: the scene's, or else 1280x720",
       [&r](const std::string& text) { r.image = parse_image_size(text); }},
      flag("--transparent", "Alpha in place of the background", r.output.transparent),
      {"--turntable", "FRAMES",
       "One full turn: 120 frames for .mp4 and .gif; OUT.png gives OUT_0000.png and so on", set_frames},
      {"--fps", "RATE", "Frames a second; 30 if left out",
       [&r](const std::string& text) { r.output.frames_per_second = parse_number(text); }},
      {"--volume", "FILE", "Draw the scene with this volume in place of the one it names",
       [&r](const std::string& text) { r.volume = text; }}};
  add_scene_options(options, r.scene);
  add_open_options(options, r.open);
  add_machine_options(options, r.machine);
  return {"render", "Write a picture or a turntable film, with no display", std::move(options), [request] {
            ExportOptions& output = request->output;
            if (is_video(output.path) && output.turntable_frames == 0)
              output.turntable_frames = usual_turntable_frames;
            render_to_file(*request);
            return exit_done;
          }};
}

}  // namespace pitchlight::cli
