#include "cuda/cuda_device.hpp"

#include "cuda/runtime/gl_interop.hpp"
#include "render/cache/extras.hpp"
#include "render/frame/renderer.hpp"

namespace pitchlight::cuda {
namespace {

class CudaBuffer final : public Buffer {
 public:
  CudaBuffer(std::shared_ptr<const Context> context, std::uint64_t bytes)
      : context_(std::move(context)), bytes_(bytes) {}

  std::byte* data() const override { return bytes_.data(); }
  void write(std::span<const std::byte> bytes) override { bytes_.write(bytes, context_->stream()); }
  void read(std::span<std::byte> bytes) const override { bytes_.read(bytes, context_->stream()); }

 private:
  std::shared_ptr<const Context> context_;
  DeviceBuffer<std::byte> bytes_;
};

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(int ordinal) : context_(std::make_shared<Context>(ordinal)) {}

  Context& context() const { return *context_; }

  std::string name() const override { return context_->properties().name; }
  const Obstacle* obstacle() const override { return nullptr; }
  std::vector<Fact> facts() const override { return context_->facts(); }
  bool lost() const override { return context_->lost(); }

  MemoryLimits memory_limits(std::uint64_t held) const override {
    // The rest is for the driver and the desktop.
    const MemoryUse use = context_->memory();
    return {.bytes = std::min(use.free + held, use.total) / 10 * 9,
            .on_gpu = true,
            .largest = context_->largest_textures()};
  }

  std::unique_ptr<Buffer> allocate(std::uint64_t bytes) const override {
    context_->bind();
    return std::make_unique<CudaBuffer>(context_, bytes);
  }

  std::unique_ptr<Field> make_field(const VolumeInfo& info) const override {
    return cuda::make_field(context_, info);
  }

  std::unique_ptr<BrickPool> make_brick_pool(VoxelType texel, std::uint64_t slots) const override {
    context_->bind();
    return cuda::make_brick_pool(context_, texel, slots);
  }

  std::unique_ptr<Renderer> make_renderer() const override {
    context_->bind();
    return cuda::make_renderer(shared_from_this(), *context_);
  }

  std::unique_ptr<Extra> make_extra(const std::vector<const Field*>& fields) const override {
    context_->bind();
    return cuda::make_extra(context_, fields);
  }

  bool runs_opengl() const override { return device_of_gl_context() == context_->ordinal(); }
  std::unique_ptr<SharedBuffer> share_gl_buffer(unsigned name) const override {
    return std::make_unique<InteropBuffer>(context_, name);
  }

 private:
  std::shared_ptr<Context> context_;
};

}  // namespace

std::shared_ptr<Device> make_device(int ordinal) {
  return std::make_shared<CudaDevice>(ordinal);
}

Context& context_of(const Device& device) {
  return dynamic_cast<const CudaDevice&>(device).context();
}

}  // namespace pitchlight::cuda
