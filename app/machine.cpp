#include "app/machine.hpp"

#include <fmt/core.h>

#include <thread>

#include "render/cpu/cpu_backend.hpp"
#include "render/upload_monitor.hpp"

namespace pitchlight {

Machine::Machine(MachineOptions options) : options_(options) {
  if (options.backend == BackendChoice::cpu) {
    why_not_cuda_ = "--backend cpu was given.";
    return;
  }
  why_not_cuda_ = "This build has no CUDA back end.";
  if (options.backend == BackendChoice::cuda)
    throw DeviceError(why_not_cuda_ + " Run `pitchlight doctor` for the remedy.");
}

std::string Machine::name() const {
  return fmt::format("CPU, {} cores", std::thread::hardware_concurrency());
}

std::vector<Fact> Machine::facts() const {
  return {};
}

std::unique_ptr<Backend> Machine::make_backend(std::shared_ptr<const VolumeSource> source,
                                               Selection selection) const {
  return cpu::make_backend(std::move(source), selection);
}

std::unique_ptr<Backend> Machine::load(std::shared_ptr<const VolumeSource> source, Selection selection,
                                       Progress progress) const {
  std::unique_ptr<Backend> backend = make_backend(std::move(source), selection);
  UploadMonitor monitor(std::move(progress));
  backend->upload(monitor);
  return backend;
}

}  // namespace pitchlight
