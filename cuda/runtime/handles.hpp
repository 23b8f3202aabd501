#pragma once

#include <span>
#include <utility>
#include <vector>

#include "cuda/runtime/check.hpp"
#include "render/base/quantities.hpp"
#include "render/base/region.hpp"

// Move-only owners of CUDA's small resources. Pitched memory and arrays are copy3d's.
namespace pitchlight::cuda {

template <class Raw, auto Destroy>
class Handle {
 public:
  Handle() = default;
  Handle(Handle&& other) noexcept : raw_(std::exchange(other.raw_, Raw{})) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(raw_, other.raw_);
    return *this;
  }
  // A destructor has nobody to tell, and these calls fail only once the context is lost.
  ~Handle() {
    if (raw_ != Raw{}) static_cast<void>(Destroy(raw_));
  }

  Raw get() const { return raw_; }

 protected:
  Raw raw_{};
};

// Never waits for the default stream.
class Stream : public Handle<cudaStream_t, cudaStreamDestroy> {
 public:
  Stream() { check(cudaStreamCreateWithFlags(&raw_, cudaStreamNonBlocking), "cudaStreamCreateWithFlags"); }

  // Its kernels start ahead of a frame's remaining blocks.
  struct Urgent {};
  explicit Stream(Urgent /*tag*/) {
    check(cudaStreamCreateWithPriority(&raw_, cudaStreamNonBlocking, -1), "cudaStreamCreateWithPriority");
  }

  void wait() const { check(cudaStreamSynchronize(raw_), "cudaStreamSynchronize"); }
};

class Event : public Handle<cudaEvent_t, cudaEventDestroy> {
 public:
  Event() { check(cudaEventCreate(&raw_), "cudaEventCreate"); }

  void record(const Stream& stream) const { check(cudaEventRecord(raw_, stream.get()), "cudaEventRecord"); }
  void wait() const { check(cudaEventSynchronize(raw_), "cudaEventSynchronize"); }

  // Both events must have happened.
  double ms_since(const Event& earlier) const {
    float ms = 0;
    check(cudaEventElapsedTime(&ms, earlier.raw_, raw_), "cudaEventElapsedTime");
    return ms;
  }
};

inline cudaResourceDesc resource_of(cudaArray_t array) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  return resource;
}

inline cudaTextureDesc clamped_texture(cudaTextureFilterMode filter, bool normalise) {
  // Zero would mean wrap.
  return {.addressMode = {cudaAddressModeClamp, cudaAddressModeClamp, cudaAddressModeClamp},
          .filterMode = filter,
          .readMode = normalise ? cudaReadModeNormalizedFloat : cudaReadModeElementType};
}

class TextureObject : public Handle<cudaTextureObject_t, cudaDestroyTextureObject> {
 public:
  TextureObject(cudaArray_t array, const cudaTextureDesc& settings) {
    const cudaResourceDesc resource = resource_of(array);
    check(cudaCreateTextureObject(&raw_, &resource, &settings, nullptr), "cudaCreateTextureObject");
  }
};

class SurfaceObject : public Handle<cudaSurfaceObject_t, cudaDestroySurfaceObject> {
 public:
  explicit SurfaceObject(cudaArray_t array) {
    const cudaResourceDesc resource = resource_of(array);
    check(cudaCreateSurfaceObject(&raw_, &resource), "cudaCreateSurfaceObject");
  }
};

template <class T>
class DeviceBuffer : private Handle<void*, cudaFree> {
 public:
  DeviceBuffer() = default;
  explicit DeviceBuffer(std::uint64_t count) : count_(count) {
    const std::uint64_t bytes = checked_product(count, sizeof(T));
    check(cudaMalloc(&raw_, bytes), "cudaMalloc of " + binary_size(bytes));
  }

  T* data() const { return static_cast<T*>(raw_); }
  std::uint64_t size() const { return count_; }

  // Grows, losing the contents, unless it already holds `count`.
  void reserve(std::uint64_t count) {
    if (count <= count_) return;
    *this = DeviceBuffer();
    *this = DeviceBuffer(count);
  }

  void clear(const Stream& stream) {
    check(cudaMemsetAsync(raw_, 0, count_ * sizeof(T), stream.get()), "cudaMemsetAsync");
  }

  // `values` must last until the stream has been waited for: CUDA may stage them at once, but need not.
  void write(std::span<const T> values, const Stream& stream) {
    check(cudaMemcpyAsync(raw_, values.data(), values.size_bytes(), cudaMemcpyHostToDevice, stream.get()),
          "cudaMemcpyAsync");
  }

  // Waits for the stream.
  void read(std::span<T> values, const Stream& stream) const {
    check(cudaMemcpyAsync(values.data(), raw_, values.size_bytes(), cudaMemcpyDeviceToHost, stream.get()),
          "cudaMemcpyAsync");
    stream.wait();
  }

  std::vector<T> read(const Stream& stream) const {
    std::vector<T> values(count_);
    read(values, stream);
    return values;
  }

 private:
  std::uint64_t count_ = 0;
};

}  // namespace pitchlight::cuda
