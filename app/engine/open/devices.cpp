#include "app/engine/open/devices.hpp"

#include <fmt/core.h>

#include <variant>

#include "io/base/limits.hpp"
#include "render/base/errors.hpp"
#include "render/cpu/cpu_device.hpp"

#if PITCHLIGHT_HAS_CUDA
#include "cuda/cuda_device.hpp"
#include "cuda/runtime/gl_interop.hpp"
#endif

namespace pitchlight {
namespace {

std::variant<std::shared_ptr<Device>, Obstacle> start_gpu([[maybe_unused]] const DeviceOptions& options) {
#if PITCHLIGHT_HAS_CUDA
  if (const auto obstacle = cuda::find_obstacle()) return *obstacle;
  try {
    return cuda::make_device(options.gl_is_current ? cuda::device_of_gl_context().value_or(0)
                                                   : options.turn % cuda::gpu_count());
  } catch (const Error& error) {
    return Obstacle{
        error.what(),
        "Check with nvidia-smi that the GPU is free. If this build has no code for it, build again with "
        "CUDAARCHS=native; cards older than Turing need CUDA Toolkit 12."};
  }
#else
  return Obstacle{"This build has no CUDA support.",
                  "Install CUDA Toolkit 12 or 13 from https://developer.nvidia.com/cuda-downloads and build "
                  "again. If it is installed, the build says why it is not used."};
#endif
}

}  // namespace

std::shared_ptr<const Device> choose_device(const DeviceOptions& options) {
  const auto memory = [] { return io::free_memory() / 4 * 3; };
  if (options.choice == DeviceChoice::cpu) return cpu::make_device({"--backend cpu was given."}, memory);
  const auto gpu = start_gpu(options);
  const auto* obstacle = std::get_if<Obstacle>(&gpu);
  if (obstacle == nullptr) return std::get<0>(gpu);
  if (options.choice == DeviceChoice::cuda) throw DeviceError(obstacle->cause + " " + obstacle->remedy);
  return cpu::make_device(*obstacle, memory);
}

std::string gpu_identity([[maybe_unused]] const Device& device) {
  std::string identity;
#if PITCHLIGHT_HAS_CUDA
  if (!device.is_gpu()) return identity;
  for (const char byte : cuda::context_of(device).properties().uuid.bytes)
    identity += fmt::format("{:02x}", static_cast<unsigned char>(byte));
#endif
  return identity;
}

}  // namespace pitchlight
