#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "render/cache/upload_report.hpp"

namespace pitchlight {

class BrickPool;
class Field;
class Renderer;
class Extra;

// Bytes in a device's memory.
class Buffer {
 public:
  virtual ~Buffer() = default;

  virtual std::byte* data() const = 0;
  // `bytes` must last until the next frame or read has returned.
  virtual void write(std::span<const std::byte> bytes) = 0;
  virtual void read(std::span<std::byte> bytes) const = 0;
};

// A buffer of OpenGL's that a device can draw into. It must go before that buffer does.
class SharedBuffer {
 public:
  virtual ~SharedBuffer() = default;

  // Maps it for as long as `draw` runs. Its old contents are discarded.
  virtual void write(const std::function<void(std::byte* on_device)>& draw) = 0;
};

struct MemoryLimits {
  std::uint64_t bytes = 0;
  bool given = false;  // By the user, instead of being what is free.
  bool on_gpu = false;
  std::vector<Size3> largest;  // A field must fit in one of these. The first is the most even.
};

// Why CUDA cannot be used here, and what to do about it.
struct Obstacle {
  std::string cause, remedy;
};

// The CPU or a GPU. Any thread may call. It is owned by a std::shared_ptr, which what it makes shares.
class Device : public std::enable_shared_from_this<Device> {
 public:
  virtual ~Device() = default;

  virtual std::string name() const = 0;  // "NVIDIA H100", or "CPU, 8 cores".
  // Why this is not a GPU. Null where it is one.
  virtual const Obstacle* obstacle() const = 0;
  bool is_gpu() const { return obstacle() == nullptr; }
  virtual std::vector<Fact> facts() const { return {}; }  // A GPU's limits, and its memory now.
  virtual bool lost() const { return false; }             // It has failed for good.
  // What fields and their pictures may take from now on, given that they hold `held` bytes already.
  virtual MemoryLimits memory_limits(std::uint64_t held) const = 0;

  // These throw OutOfMemory, and make_field() throws InputError past the device's limits.
  virtual std::unique_ptr<Buffer> allocate(std::uint64_t bytes) const = 0;
  virtual std::unique_ptr<Field> make_field(const VolumeInfo& info) const = 0;
  virtual std::unique_ptr<BrickPool> make_brick_pool(VoxelType texel, std::uint64_t slots) const = 0;
  virtual std::unique_ptr<Renderer> make_renderer() const = 0;
  // Of fields that extras_for() has chosen. Null on a device that would gain nothing by it.
  virtual std::unique_ptr<Extra> make_extra(const std::vector<const Field*>& fields) const = 0;

  // Both need a current OpenGL context, and the second throws DeviceError where the first is false.
  virtual bool runs_opengl() const { return false; }
  virtual std::unique_ptr<SharedBuffer> share_gl_buffer(unsigned name) const = 0;
};

// An array in a device's memory.
template <class Element>
class DeviceArray {
 public:
  Element* data() const { return buffer_ ? reinterpret_cast<Element*>(buffer_->data()) : nullptr; }
  std::uint64_t size() const { return size_; }

  // Both lose the contents if they change the size.
  Element* resize(const Device& device, std::uint64_t size) {
    if (size == size_) return data();
    *this = {};
    if (size > 0) buffer_ = device.allocate(checked_product(size, sizeof(Element)));
    size_ = size;
    return data();
  }
  Element* reserve(const Device& device, std::uint64_t size) {
    return size > size_ ? resize(device, size) : data();
  }

  void assign(const Device& device, std::span<const Element> elements) {
    reserve(device, elements.size());
    if (!elements.empty()) buffer_->write(std::as_bytes(elements));
  }

  // Waits until what was assigned has arrived, so that its source may go.
  void settle() const {
    Element first;
    read({&first, std::min<std::size_t>(size_, 1)});
  }

  void read(std::span<Element> elements) const {
    if (!elements.empty()) buffer_->read(std::as_writable_bytes(elements));
  }

 private:
  std::unique_ptr<Buffer> buffer_;
  std::uint64_t size_ = 0;
};

}  // namespace pitchlight
