#pragma once

#include <cuda_runtime.h>

#include <memory>

#include "copy3d/view.hpp"

// Move-only owners of the three kinds of memory that CUDA allocates. With T = void, which the Any... names
// stand for, the element is chosen at run time.
namespace copy3d {

// What an owner passed to CUDA, and what it got.
struct Allocation {
  const char* function = "";
  cudaExtent extent{};  // cudaMalloc3D: width in bytes. cudaMalloc3DArray: width in elements.
  Bytes size;           // cudaHostAlloc: as passed. Otherwise pitch x rows, or an array's elements.
  unsigned flags = 0;
  cudaChannelFormatDesc format{};  // Arrays only.
  cudaPitchedPtr pointer{};        // Linear memory only.
};

namespace detail {

// A destructor has nobody to tell, and these calls fail only once the context is lost.
struct FreeHost {
  void operator()(void* pointer) const noexcept { static_cast<void>(cudaFreeHost(pointer)); }
};
struct FreeDevice {
  void operator()(void* pointer) const noexcept { static_cast<void>(cudaFree(pointer)); }
};
struct FreeArray {
  void operator()(cudaArray_t array) const noexcept { static_cast<void>(cudaFreeArray(array)); }
};

inline Memory memory_to_allocate(Space space, Bytes element_size, Extent extent, Bytes pitch = {}) {
  const Memory memory = memory_of(space, element_size, extent, pitch);
  if (memory.capacity == Bytes{} || memory.capacity == Bytes{largest}) {
    throw Error(text("The extent ", extent, " with elements of ", element_size,
                     " cannot be allocated. Make each size at least 1, and look for a negative one."));
  }
  return memory;
}

template <class T, class Handle, class Free>
class Owner {
 public:
  View<T> view() { return {handle_.get(), live_memory()}; }
  View<const T> view() const { return {handle_.get(), live_memory()}; }
  View<T> region(Position origin, Extent extent) { return view().region(origin, extent); }
  View<const T> region(Position origin, Extent extent) const { return view().region(origin, extent); }

  Extent extent() const { return memory_.size; }
  Bytes element_size() const { return memory_.element_size; }
  const Allocation& allocation() const { return allocation_; }

 protected:
  const Memory& live_memory() const {
    if (!handle_) throw Error("This owner has been moved from. Use the one that it was moved to.");
    return memory_;
  }

  std::unique_ptr<Handle, Free> handle_;
  Memory memory_;
  Allocation allocation_;
};

template <class T, class Free>
class LinearOwner : public Owner<T, T, Free> {
 public:
  T* data() { return this->handle_.get(); }
  const T* data() const { return this->handle_.get(); }
  Bytes pitch() const { return this->memory_.pitch; }
  Bytes size() const { return this->allocation_.size; }
};

}  // namespace detail

// Page-locked host memory. With no pitch given, rows are tightly packed.
template <class T>
class Pinned : public detail::LinearOwner<T, detail::FreeHost> {
 public:
  explicit Pinned(Extent extent, Bytes pitch = {})
    requires Typed<T>
  {
    allocate(Bytes{sizeof(T)}, extent, pitch);
  }
  Pinned(Bytes element_size, Extent extent, Bytes pitch = {})
    requires Untyped<T>
  {
    allocate(element_size, extent, pitch);
  }

 private:
  void allocate(Bytes element_size, Extent extent, Bytes pitch) {
    const Memory memory = detail::memory_to_allocate(Space::pinned, element_size, extent, pitch);
    const Bytes size = *memory.capacity;
    void* pointer = nullptr;
    detail::check(cudaHostAlloc(&pointer, size.value(), cudaHostAllocDefault), "cudaHostAlloc of ", size);
    this->handle_.reset(static_cast<T*>(pointer));
    this->memory_ = memory;
    this->allocation_ = {
        "cudaHostAlloc",
        {},
        size,
        cudaHostAllocDefault,
        {},
        make_cudaPitchedPtr(pointer, memory.pitch.value(), memory.row().value(), extent.height)};
    static_cast<void>(this->view());  // Throws for a pitch that is shorter than a row.
  }
};

// Device memory whose rows CUDA pads as it sees fit.
template <class T>
class Pitched : public detail::LinearOwner<T, detail::FreeDevice> {
 public:
  explicit Pitched(Extent extent)
    requires Typed<T>
  {
    allocate(Bytes{sizeof(T)}, extent);
  }
  Pitched(Bytes element_size, Extent extent)
    requires Untyped<T>
  {
    allocate(element_size, extent);
  }

 private:
  void allocate(Bytes element_size, Extent extent) {
    const Bytes row = detail::memory_to_allocate(Space::device, element_size, extent).row();
    const cudaExtent asked = make_cudaExtent(row.value(), extent.height, extent.depth);
    cudaPitchedPtr got{};
    detail::check(cudaMalloc3D(&got, asked), "cudaMalloc3D of ", extent, " elements of ", element_size);
    this->handle_.reset(static_cast<T*>(got.ptr));
    this->memory_ = memory_of(Space::device, element_size, extent, Bytes{got.pitch});
    this->allocation_ = {"cudaMalloc3D", asked, *this->memory_.capacity, 0, {}, got};
  }
};

// A 3D cudaArray. `flags` are those of cudaMalloc3DArray, such as cudaArraySurfaceLoadStore.
template <class T>
class Array : public detail::Owner<T, cudaArray, detail::FreeArray> {
 public:
  explicit Array(Extent extent, unsigned flags = cudaArrayDefault)
    requires Typed<T>
  {
    allocate(cudaCreateChannelDesc<T>(), extent, flags);
  }
  Array(const cudaChannelFormatDesc& format, Extent extent, unsigned flags = cudaArrayDefault)
    requires Untyped<T>
  {
    allocate(format, extent, flags);
  }

  cudaArray_t handle() const { return this->handle_.get(); }

 private:
  void allocate(const cudaChannelFormatDesc& format, Extent extent, unsigned flags) {
    const Bytes element_size = element_size_of(format);
    if (element_size == Bytes{} || (format.z != 0 && format.w == 0)) {
      throw Error(
          "The channel format is empty or has three channels; an array holds 1, 2 or 4 channels of up to 32 "
          "bits. Use float4 for float3, float for double, and cudaCreateChannelDescHalf() for __half.",
          cudaErrorInvalidChannelDescriptor);
    }
    const Memory memory = detail::memory_to_allocate(Space::array, element_size, extent);
    const cudaExtent asked = make_cudaExtent(extent.width.value(), extent.height, extent.depth);
    cudaArray_t array = nullptr;
    const cudaError_t code = cudaMalloc3DArray(&array, &format, asked, flags);
    detail::check(code, "cudaMalloc3DArray of ", extent, " elements of ", element_size,
                  code == cudaErrorInvalidValue ? " (compare that with cudaDeviceProp::maxTexture3D)" : "");
    this->handle_.reset(array);
    this->memory_ = memory;
    this->allocation_ = {"cudaMalloc3DArray", asked, *memory.capacity, flags, format, {}};
  }
};

using AnyPinned = Pinned<void>;
using AnyPitched = Pitched<void>;
using AnyArray = Array<void>;

}  // namespace copy3d
