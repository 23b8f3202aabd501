#pragma once

#include <optional>

#include "render/cache/device.hpp"

namespace pitchlight {

enum class DeviceChoice { automatic, cuda, cpu };

struct DeviceOptions {
  DeviceChoice choice = DeviceChoice::automatic;
  bool host_copy = false;               // Do without CUDA-GL interop even where it is to be had.
  bool gl_is_current = false;           // Set by the window, to prefer the GPU that its GL context is on.
  std::optional<std::uint64_t> memory;  // Bytes that volumes and their pictures may take, on either device.
  int turn = 0;                         // Processes on one host take its GPUs in turn, from 0.
};

// Throws DeviceError where CUDA is demanded and cannot be had.
std::shared_ptr<const Device> choose_device(const DeviceOptions& options = {});

// The same in every process that uses this GPU, however it numbers them. Empty for the CPU.
std::string gpu_identity(const Device& device);

}  // namespace pitchlight
