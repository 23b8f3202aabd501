#include "app/cli/options/device_options.hpp"

#include "app/cli/options/values.hpp"

namespace pitchlight::cli {
namespace {

DeviceChoice parse_backend(const std::string& text) {
  if (text == "auto") return DeviceChoice::automatic;
  if (text == "cuda") return DeviceChoice::cuda;
  if (text == "cpu") return DeviceChoice::cpu;
  refuse_value(text, "auto, cuda or cpu");
}

}  // namespace

void add_device_options(std::vector<Option>& options, DeviceOptions& target) {
  options.push_back(parsed("--backend", "auto|cuda|cpu",
                           "What draws the volume; auto takes the GPU where there is one", target.choice,
                           parse_backend));
  options.push_back(parsed("--gpu-memory", "SIZE",
                           "The most memory to draw with, such as 2GiB; a larger volume is streamed",
                           target.memory, parse_byte_size));
}

}  // namespace pitchlight::cli
