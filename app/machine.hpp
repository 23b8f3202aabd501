#pragma once

#include <memory>
#include <string>
#include <vector>

#include "render/backend.hpp"
#include "render/progress.hpp"
#include "render/upload_report.hpp"

namespace pitchlight {

namespace cuda {
class Device;
}

enum class BackendChoice { automatic, cuda, cpu };

struct MachineOptions {
  BackendChoice backend = BackendChoice::automatic;
  bool host_copy = false;               // Do without CUDA-GL interop even where it is to be had.
  bool gl_is_current = false;           // Set by the window, to prefer the GPU that its GL context is on.
  std::optional<std::uint64_t> memory;  // Bytes that volumes and their pictures may take, on either back end.
};

struct MemoryLimits {
  std::uint64_t bytes = 0;
  bool given = false;  // By the user, instead of being what is free.
  bool on_device = false;
  std::vector<Size3> largest;  // A resident volume must fit in one of these. The first is the most even.
};

// What this process draws with. Cheap to copy.
class Machine {
 public:
  // Throws DeviceError where CUDA is demanded and cannot be had.
  explicit Machine(MachineOptions options = {});

  const MachineOptions& options() const { return options_; }
  bool uses_cuda() const { return device_ != nullptr; }
  const std::shared_ptr<cuda::Device>& cuda_device() const { return device_; }
  std::string name() const;                                          // "NVIDIA H100", or "CPU, 8 cores".
  const std::string& why_not_cuda() const { return why_not_cuda_; }  // A sentence; empty when CUDA is in use.
  const std::string& remedy() const { return remedy_; }
  std::vector<Fact> facts() const;  // The GPU's limits and its memory now.
  bool lost() const;                // The GPU has failed for good.
  // What volumes may take from now on, given that they hold `held` bytes already.
  MemoryLimits memory_limits(std::uint64_t held = 0) const;

  // Allocates room for the volume, which Backend::upload then fills. Throws OutOfMemory or InputError.
  std::unique_ptr<Backend> make_backend(std::shared_ptr<const VolumeSource> source,
                                        Selection selection = {}) const;
  // Both steps, for callers that can wait.
  std::unique_ptr<Backend> load(std::shared_ptr<const VolumeSource> source, Selection selection = {},
                                Progress progress = {}) const;

 private:
  void start_cuda();

  MachineOptions options_;
  std::shared_ptr<cuda::Device> device_;
  std::string why_not_cuda_, remedy_;
};

}  // namespace pitchlight
