#include "app/cli/window_command.hpp"

#include <fmt/core.h>

#include "app/cli/options/device_options.hpp"
#include "app/cli/options/open_options.hpp"
#include "app/cli/options/values.hpp"
#include "io/base/text.hpp"
#include "io/picture/png.hpp"

namespace pitchlight::cli {
namespace {

// Nobody asked for this file, so it replaces only a picture of our own.
std::filesystem::path fallback_picture_path() {
  std::filesystem::path path = "pitchlight.png";
  for (int number = 2; exists(path) && !read_png_scene(path); ++number)
    path = fmt::format("pitchlight-{}.png", number);
  return path;
}

int show(WindowRequest& request) {
  RenderRequest& picture = request.picture;
  try {
    gui::run_workbench(workbench_of(request));
  } catch (const gui::NoDisplay& error) {
    picture.output.path = fallback_picture_path();
    fmt::print(stderr, "pitchlight: {} Drawing a picture instead.\n", io::printable(error.what()));
    render_to_file(picture, {TerminalProgress().stages()});
    fmt::print("Wrote {}\n", picture.output.path.string());
  }
  return exit_done;
}

}  // namespace

gui::WorkbenchOptions workbench_of(const WindowRequest& request) {
  const SceneInput& input = request.picture.input;
  gui::WorkbenchOptions options{
      input.file,    input.open, opening_with(input.scene), request.play, request.picture.device,
      request.window};
  if (input.find_array) options.request = input.request();
  Opening& opening = options.request ? options.request->opening : options.opening;
  opening.adjust = [&request, apply_flags = opening.adjust](const SourceAt& sources, SceneOrigin origin,
                                                            SceneFile& file) {
    apply_flags(sources, origin, file);
    file.steps_per_second = request.steps_per_second.value_or(file.steps_per_second);
  };
  return options;
}

std::vector<Option> window_options(WindowRequest& target) {
  WindowRequest& r = target;
  const auto set_scale = [&r](const std::string& text) {
    const double scale = parse_number(text);
    if (scale < 0.5 || scale > 4) throw UsageError("expected a factor from 0.5 to 4.");
    r.window.scale = static_cast<float>(scale);
  };
  const auto set_rate = [&r](const std::string& text) {
    const double rate = parse_number(text);
    if (rate < least_steps_per_second || rate > most_steps_per_second)
      throw UsageError(
          fmt::format("expected a rate from {} to {}.", least_steps_per_second, most_steps_per_second));
    r.steps_per_second = rate;
  };
  std::vector<Option> options{
      parsed("FILE", "",
             "A volume, a folder of slices, a time series or a scene; the built-in volume if left out",
             r.picture.input.file),
      parsed("--window", "WxH", "The window's size", r.window.size, parse_image_size),
      {"--ui-scale", "FACTOR", "The size of text and controls; the desktop's if left out", set_scale},
      flag("--play", "Start playing a time series", r.play),
      {"--fps", "RATE", "Time steps a second; the scene's, or else 10", set_rate}};
  add_scene_options(options, r.picture.input.scene);
  add_open_options(options, r.picture.input.open);
  add_device_options(options, r.picture.device);
  options.push_back(flag("--host-copy",
                         "Bring frames to the window through host memory instead of CUDA-GL interop",
                         r.picture.device.host_copy));
  return options;
}

Command window_command() {
  const auto request = std::make_shared<WindowRequest>();
  return {"", "Pitchlight, a volume renderer. With no command, it opens the window.",
          window_options(*request), [request] { return show(*request); }};
}

}  // namespace pitchlight::cli
