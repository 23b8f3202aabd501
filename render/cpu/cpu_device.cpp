#include "render/cpu/cpu_device.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "render/cache/extras.hpp"
#include "render/frame/renderer.hpp"

namespace pitchlight::cpu {
namespace {

class HostBuffer final : public Buffer {
 public:
  explicit HostBuffer(std::uint64_t bytes) : bytes_(std::make_unique<std::byte[]>(bytes)) {}

  std::byte* data() const override { return bytes_.get(); }
  void write(std::span<const std::byte> bytes) override { std::ranges::copy(bytes, data()); }
  void read(std::span<std::byte> bytes) const override { std::copy_n(data(), bytes.size(), bytes.data()); }

 private:
  std::unique_ptr<std::byte[]> bytes_;
};

class CpuDevice final : public Device {
 public:
  CpuDevice(Obstacle obstacle, std::function<std::uint64_t()> free_memory, Rays rays)
      : obstacle_(std::move(obstacle)), free_memory_(std::move(free_memory)), rays_(rays) {}

  std::string name() const override {
    return fmt::format("CPU, {} cores", std::thread::hardware_concurrency());
  }
  const Obstacle* obstacle() const override { return &obstacle_; }
  MemoryLimits memory_limits(std::uint64_t held) const override {
    return {.bytes = free_memory_() + held, .largest = {{longest_side, longest_side, longest_side}}};
  }

  std::unique_ptr<Buffer> allocate(std::uint64_t bytes) const override {
    return std::make_unique<HostBuffer>(bytes);
  }
  std::unique_ptr<Field> make_field(const VolumeInfo& info) const override { return cpu::make_field(info); }
  std::unique_ptr<BrickPool> make_brick_pool(VoxelType texel, std::uint64_t slots) const override {
    return cpu::make_brick_pool(texel, slots);
  }
  std::unique_ptr<Extra> make_extra(const std::vector<const Field*>& /*fields*/) const override {
    return nullptr;
  }

  std::unique_ptr<Renderer> make_renderer() const override {
    return cpu::make_renderer(shared_from_this(), rays_);
  }
  std::unique_ptr<SharedBuffer> share_gl_buffer(unsigned /*name*/) const override {
    throw DeviceError(obstacle_.cause);
  }

 private:
  Obstacle obstacle_;
  std::function<std::uint64_t()> free_memory_;
  Rays rays_;
};

}  // namespace

std::shared_ptr<Device> make_device(Obstacle why_no_gpu, std::function<std::uint64_t()> free_memory,
                                    Rays rays) {
  return std::make_shared<CpuDevice>(std::move(why_no_gpu), std::move(free_memory), rays);
}

}  // namespace pitchlight::cpu
