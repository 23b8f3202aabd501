#include "app/cli/machine_options.hpp"

#include "app/cli/values.hpp"

namespace pitchlight::cli {
namespace {

BackendChoice parse_backend(const std::string& text) {
  if (text == "auto") return BackendChoice::automatic;
  if (text == "cuda") return BackendChoice::cuda;
  if (text == "cpu") return BackendChoice::cpu;
  throw UsageError("expected auto, cuda or cpu, but got \"" + text + "\".");
}

}  // namespace

void add_machine_options(std::vector<Option>& options, MachineOptions& target) {
  options.push_back({"--backend", "auto|cuda|cpu",
                     "What draws the volume; auto takes the GPU where there is one",
                     [&target](const std::string& text) { target.backend = parse_backend(text); }});
  options.push_back({"--gpu-memory", "SIZE",
                     "The most memory to draw with, such as 2GiB; a larger volume is shown reduced",
                     [&target](const std::string& text) { target.memory = parse_byte_size(text); }});
}

Option host_copy_option(MachineOptions& target) {
  return flag("--host-copy", "Bring frames to the window through host memory instead of CUDA-GL interop",
              target.host_copy);
}

}  // namespace pitchlight::cli
