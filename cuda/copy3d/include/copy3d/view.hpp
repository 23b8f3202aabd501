#pragma once

#include <ranges>
#include <type_traits>

#include "copy3d/call.hpp"
#include "copy3d/error.hpp"

namespace copy3d {

// A box of elements in linear memory or in an array. It owns nothing. T is the element type, const where the
// box is only read, and void where the element's size is chosen at run time.
template <class T>
class View {
 public:
  using Element = T;

  View(T* pointer, const Memory& memory) : pointer_(pointer), memory_(memory), extent_(memory.size) {
    using detail::text;
    if (memory.element_size == Bytes{})
      throw Error("The element size is 0 bytes. Give the size of one element.");
    if (pointer == nullptr && extent_.count() != 0)
      throw Error("The pointer is null. Allocate the memory first.");
    if (memory.pitch < memory.row()) {
      throw Error(text("The pitch is ", memory.pitch, ", but a row of ", extent_.width, " takes ",
                       memory.row(), ". Give the pitch in bytes: at least ", memory.row().value(), "."));
    }
    if (memory.offset_of({Elements{}, 0, extent_.depth}).value() == detail::largest) {
      throw Error(text("The extent ", extent_, " overflows 64 bits. Look for a negative size."));
    }
  }
  View(cudaArray_t array, const Memory& memory) : array_(array), memory_(memory), extent_(memory.size) {}

  // The part of this box that starts at `origin`.
  View region(Position origin, Extent extent) const {
    if (!fits(origin, extent, extent_)) {
      throw Error(detail::text("The region of ", extent, " elements at ", origin, " does not fit in ",
                               extent_, ". Keep position plus extent within that, and count x in elements."));
    }
    View part = *this;
    part.origin_ = {origin_.x + origin.x, origin_.y + origin.y, origin_.z + origin.z};
    part.extent_ = extent;
    return part;
  }

  View view() const { return *this; }
  T* pointer() const { return pointer_; }  // Of the whole memory, not of the region. Null for an array.
  cudaArray_t array() const { return array_; }
  const Memory& memory() const { return memory_; }
  Position origin() const { return origin_; }
  Extent extent() const { return extent_; }

 private:
  T* pointer_ = nullptr;
  cudaArray_t array_ = nullptr;
  Memory memory_;
  Position origin_;
  Extent extent_;
};

template <class T>
concept Untyped = std::is_void_v<T>;

// Pointers are refused as elements: they are what `&pointer` gives when `pointer` was meant.
template <class T>
concept Typed = !Untyped<T> && std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>;

// Views of memory that is owned elsewhere. With no pitch given, rows are tightly packed.
template <Typed T>
View<T> host(T* pointer, Extent extent, Bytes pitch = {}) {
  return {pointer, memory_of(Space::pageable, Bytes{sizeof(T)}, extent, pitch)};
}
template <Untyped T>
View<T> host(T* pointer, Bytes element_size, Extent extent, Bytes pitch = {}) {
  return {pointer, memory_of(Space::pageable, element_size, extent, pitch)};
}
template <Typed T>
View<T> device(T* pointer, Extent extent, Bytes pitch = {}) {
  return {pointer, memory_of(Space::device, Bytes{sizeof(T)}, extent, pitch)};
}
template <Untyped T>
View<T> device(T* pointer, Bytes element_size, Extent extent, Bytes pitch = {}) {
  return {pointer, memory_of(Space::device, element_size, extent, pitch)};
}

// A vector or a span knows its length, so it is checked against the extent.
template <std::ranges::contiguous_range Range>
  requires std::ranges::borrowed_range<Range> && std::ranges::sized_range<Range>
auto host(Range&& elements, Extent extent) {
  if (std::ranges::size(elements) < extent.count()) {
    throw Error(detail::text("The extent ", extent, " needs ", Elements{extent.count()},
                             ", but the container holds ", std::ranges::size(elements),
                             ". Resize it, or count the width in elements."));
  }
  return host(std::ranges::data(elements), extent);
}

constexpr Bytes element_size_of(const cudaChannelFormatDesc& format) {
  return Bytes{static_cast<std::uint64_t>(format.x + format.y + format.z + format.w) / 8};
}

// An array that is owned elsewhere, such as a mapped OpenGL texture. CUDA is asked for its size and format.
inline View<void> array(cudaArray_t handle) {
  cudaChannelFormatDesc format{};
  cudaExtent size{};
  unsigned flags = 0;
  detail::check(cudaArrayGetInfo(&format, &size, &flags, handle), "cudaArrayGetInfo");
  const Extent extent{Elements{size.width}, size.height == 0 ? 1 : size.height,
                      size.depth == 0 ? 1 : size.depth};
  return {handle, memory_of(Space::array, element_size_of(format), extent)};
}

}  // namespace copy3d
