#include <fmt/core.h>

#include "app/cli/command.hpp"
#include "app/gui/presenter_check.hpp"
#include "app/version.hpp"
#include "render/builtin_volume.hpp"

namespace pitchlight::cli {
namespace {

void say(std::string_view name, std::string_view value) {
  fmt::print("{:<18}{}\n", name, value);
}

bool problem(std::string_view name, std::string_view cause, std::string_view remedy) {
  say(name, fmt::format("PROBLEM: {}", cause));
  say("", fmt::format("Remedy: {}", remedy));
  return false;
}

bool check_gpu(const Machine& machine) {
  if (!machine.uses_cuda())
    return problem("CUDA", machine.why_not_cuda() + " The CPU draws instead.", machine.remedy());
  try {
    for (const Fact& fact : machine.facts()) say(fact.name, fact.value);
    render_image(*machine.load(builtin_volume()), builtin_scene(), {{64, 64}});
    say("Upload", "the built-in volume was uploaded, verified and drawn");
    return true;
  } catch (const Error& error) {
    return problem(
        "Upload", error.what(),
        "Close other programs that use the GPU, and check nvidia-smi. --backend cpu works meanwhile.");
  }
}

bool check_window() {
  try {
    const gui::DisplayCheck display = gui::check_display({});
    say("OpenGL", display.renderer + ", " + display.version);
    if (display.path == gui::PixelPath::Kind::host_copy) {
      return problem("Interop",
                     display.reason + " Frames go through host memory instead, which is a little slower.",
                     "On a laptop with two GPUs, start Pitchlight with __NV_PRIME_RENDER_OFFLOAD=1 "
                     "__GLX_VENDOR_LIBRARY_NAME=nvidia. "
                     "WSL2, forwarded X and VirtualGL usually have no interop.");
    }
    say("Interop", display.path == gui::PixelPath::Kind::interop
                       ? "works: OpenGL read back what CUDA wrote to a PBO"
                       : "not tried, since it needs CUDA");
    return true;
  } catch (const Error& error) {
    return problem("Window", error.what(),
                   "Run it in a desktop session, or connect with ssh -X; without a GPU's driver, install "
                   "libgl1-mesa-dri. "
                   "`pitchlight render` needs no display.");
  }
}

int run() {
  say("Pitchlight", fmt::format("{}, built {} CUDA", version(), PITCHLIGHT_HAS_CUDA ? "with" : "without"));
  const bool gpu = check_gpu(Machine()), window = check_window();
  return gpu && window ? exit_done : exit_finding;
}

}  // namespace

Command doctor_command() {
  return {"doctor", "Check the GPU, its driver, OpenGL and interop, and give remedies", {}, run};
}

}  // namespace pitchlight::cli
