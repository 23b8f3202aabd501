#include "os/team/launcher.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <cstdlib>

#include "os/process.hpp"
#include "render/base/errors.hpp"

namespace pitchlight {
namespace {

long number_in(const char* variable) {
  const char* text = std::getenv(variable);
  return text != nullptr ? std::strtol(text, nullptr, 10) : 0;
}

// 0 where no launcher started this process.
long copies_started() {
  if (number_in("PITCHLIGHT_ALONE") != 0) return 0;
  if (const long copies = number_in("OMPI_COMM_WORLD_SIZE"); copies > 0) return copies;
  // A shell from `srun --pty` is one task of its step, and what is typed into it runs once.
  if (number_in("SLURM_PTY_PORT") != 0) return 0;
  for (const char* variable : {"PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (number_in(variable) > 1) return number_in(variable);
  }
  return 0;
}

[[noreturn]] void refuse_launch(const std::string& cause) {
  throw Error(fmt::format(
      "This was started by a launcher such as mpirun, but its copies cannot share the work, so nothing was "
      "written. {}\nIf each copy has a job of its own, set PITCHLIGHT_ALONE=1.",
      cause));
}

std::filesystem::path find_module() {
  try {
    return find_own_program("libpitchlight-mpi.so");
  } catch (const Error&) {
    refuse_launch(
        "This Pitchlight has no MPI support. Install the package pitchlight-mpi, or install "
        "libopenmpi-dev and run scripts/build -DPITCHLIGHT_MPI=ON.");
  }
}

}  // namespace

std::unique_ptr<Messenger> start_messenger() {
  const long copies = copies_started();
  if (copies == 0) return nullptr;
  // MPI's own plug-ins look for its symbols among the global ones. It cannot be unloaded.
  void* module = dlopen(find_module().c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* start = module != nullptr ? dlsym(module, "pitchlight_start_mpi") : nullptr;
  if (start == nullptr) refuse_launch(fmt::format("MPI could not be loaded: {}.", dlerror()));
  std::unique_ptr<Messenger> messenger(reinterpret_cast<decltype(&pitchlight_start_mpi)>(start)());
  if (!messenger) refuse_launch("This MPI library does not allow threads.");
  if (messenger->size() != copies) {
    refuse_launch(fmt::format(
        "MPI found {} of the {}. Use the mpirun of the MPI that Pitchlight was built with, or srun "
        "--mpi=pmix.",
        messenger->size(), copies));
  }
  return messenger;
}

}  // namespace pitchlight
