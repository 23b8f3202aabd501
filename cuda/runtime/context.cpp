#include "cuda/runtime/context.hpp"

#include <fmt/core.h>

#include "cuda/draw/march_kernels.hpp"

namespace pitchlight::cuda {
namespace {

std::string version_text(int version) {
  return version == 0 ? "none" : fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

cudaDeviceProp select(int ordinal) {
  check(cudaSetDevice(ordinal), "cudaSetDevice");
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, ordinal), "cudaGetDeviceProperties");
  return properties;
}

std::string driver_version() {
  int version = 0;
  return version_text(cudaDriverGetVersion(&version) == cudaSuccess ? version : 0);
}

}  // namespace

std::optional<Obstacle> find_obstacle() {
  int count = 0;
  const cudaError_t code = cudaGetDeviceCount(&count);
  if (code == cudaSuccess && count > 0) return std::nullopt;
  static_cast<void>(cudaGetLastError());
  if (code == cudaErrorStubLibrary || driver_version() == "none") {
    return Obstacle{
        "No NVIDIA driver was found.",
        "If this machine has an NVIDIA GPU, install its driver (Debian: nvidia-driver; Ubuntu: sudo "
        "ubuntu-drivers install) and restart. In a container, pass the GPU in with --gpus all."};
  }
  if (code == cudaErrorInsufficientDriver) {
    return Obstacle{fmt::format("The driver supports CUDA {}, but this build needs {}.", driver_version(),
                                version_text(CUDART_VERSION)),
                    "Update the NVIDIA driver, or build with an older CUDA Toolkit (12 or later)."};
  }
  if (code == cudaSuccess || code == cudaErrorNoDevice) {
    return Obstacle{"The NVIDIA driver sees no GPU.",
                    "Check that nvidia-smi lists one and that CUDA_VISIBLE_DEVICES does not hide it."};
  }
  return Obstacle{
      fmt::format("CUDA did not start: {} ({}).", cudaGetErrorString(code), cudaGetErrorName(code)),
      "Restart the machine if the driver was just updated or it has been suspended, then check nvidia-smi."};
}

int gpu_count() {
  int count = 0;
  check(cudaGetDeviceCount(&count), "cudaGetDeviceCount");
  return count;
}

Context::Context(int ordinal) : ordinal_(ordinal), properties_(select(ordinal)) {
  check(probe_kernels(), fmt::format("Loading code for the {} (sm_{}{})", properties_.name, properties_.major,
                                     properties_.minor));
}

void Context::bind() const {
  check(cudaSetDevice(ordinal_), "cudaSetDevice");
}

MemoryUse Context::memory() const {
  bind();
  std::size_t free = 0, total = 0;
  check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
  return {free, total};
}

std::vector<Size3> Context::largest_textures() const {
  const auto size_of = [](const int(&limit)[3]) {
    return Size3{static_cast<std::uint64_t>(limit[0]), static_cast<std::uint64_t>(limit[1]),
                 static_cast<std::uint64_t>(limit[2])};
  };
  return {size_of(properties_.maxTexture3D), size_of(properties_.maxTexture3DAlt)};
}

std::vector<Fact> Context::facts() const {
  const cudaDeviceProp& limits = properties_;
  const MemoryUse use = memory();
  return {
      {"GPU", limits.name},
      {"Architecture",
       fmt::format("sm_{}{}, {} multiprocessors", limits.major, limits.minor, limits.multiProcessorCount)},
      {"CUDA", fmt::format("driver {}, runtime {}", driver_version(), version_text(CUDART_VERSION))},
      {"Memory in use", fmt::format("{} of {}", binary_size(use.total - use.free), binary_size(use.total))},
      {"maxTexture3D",
       fmt::format("{} x {} x {}", limits.maxTexture3D[0], limits.maxTexture3D[1], limits.maxTexture3D[2])},
      {"maxTexture3DAlt", fmt::format("{} x {} x {}", limits.maxTexture3DAlt[0], limits.maxTexture3DAlt[1],
                                      limits.maxTexture3DAlt[2])},
      {"textureAlignment", fmt::format("{} bytes", limits.textureAlignment)},
      {"memPitch", fmt::format("{} bytes", grouped(limits.memPitch))},
      {"Copy engines", std::to_string(limits.asyncEngineCount)}};
}

std::optional<PinnedSlab> Context::take_pinned(std::uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (pinned_.empty()) return std::nullopt;
  // A slab that is too small is dropped, so that the ring never grows past one slab a lane.
  PinnedSlab slab = std::move(pinned_.back());
  pinned_.pop_back();
  return slab.bytes().size() >= bytes ? std::optional(std::move(slab)) : std::nullopt;
}

void Context::keep_pinned(PinnedSlab slab) {
  const std::scoped_lock lock(mutex_);
  pinned_.push_back(std::move(slab));
}

std::shared_ptr<Ring> Context::exchange_ring(std::shared_ptr<Ring> ring) {
  const std::scoped_lock lock(mutex_);
  return std::exchange(ring_, std::move(ring));
}

bool Context::lost() const {
  // Such a fault comes back from every call, so no list of its codes is needed.
  cudaError_t code = cudaSetDevice(ordinal_);
  if (code == cudaSuccess) code = cudaStreamQuery(stream_.get());
  static_cast<void>(cudaGetLastError());
  return code != cudaSuccess && code != cudaErrorNotReady;
}

}  // namespace pitchlight::cuda
