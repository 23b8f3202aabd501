// One line to see what a buffer holds. docs/using/library.md describes it.
#pragma once

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "copy3d/units.hpp"
#include "pitchlight/pitchlight.h"

struct cudaArray;
struct CUstream_st;

// NOLINTNEXTLINE(modernize-concat-nested-namespaces): the inner one keeps these names apart from the
// library's own.
namespace pitchlight {
inline namespace v1 {

struct Failure : std::runtime_error {
  explicit Failure(pitchlight_status code) : std::runtime_error(pitchlight_last_error()), status(code) {}

  pitchlight_status status;
};

using Flags = std::vector<std::string>;  // As on the command line, such as {"--mode=mip", "--spacing=1,1,2"}.

template <class T>
  requires std::is_arithmetic_v<T> && (sizeof(T) <= 8)
inline constexpr pitchlight_type type_of = std::is_floating_point_v<T>
                                               ? (sizeof(T) == 4 ? PITCHLIGHT_FLOAT32 : PITCHLIGHT_FLOAT64)
                                           : sizeof(T) == 1
                                               ? (std::is_signed_v<T> ? PITCHLIGHT_INT8 : PITCHLIGHT_UINT8)
                                           : sizeof(T) == 2
                                               ? (std::is_signed_v<T> ? PITCHLIGHT_INT16 : PITCHLIGHT_UINT16)
                                           : sizeof(T) == 4
                                               ? (std::is_signed_v<T> ? PITCHLIGHT_INT32 : PITCHLIGHT_UINT32)
                                               : (std::is_signed_v<T> ? PITCHLIGHT_INT64 : PITCHLIGHT_UINT64);

// Host or device memory. With no pitch, rows are tightly packed.
template <class T>
pitchlight_array array_of(const T* voxels, copy3d::Extent extent, copy3d::Bytes pitch = {},
                          CUstream_st* stream = nullptr) {
  const auto whole = [](std::uint64_t count) { return static_cast<std::int64_t>(count); };
  const std::int64_t row = whole(pitch == copy3d::Bytes{} ? extent.width.value() * sizeof(T) : pitch.value());
  pitchlight_array array{};
  array.data = voxels;
  array.type = type_of<T>;
  array.rank = 3;
  std::ranges::copy(
      std::initializer_list{whole(extent.depth), whole(extent.height), whole(extent.width.value())},
      array.shape);
  std::ranges::copy(std::initializer_list{row * whole(extent.height), row, whole(sizeof(T))}, array.strides);
  array.stream = stream;
  return array;
}

// A cudaPitchedPtr, which does not know its type: array_of<float>(pitched, extent).
template <class T>
pitchlight_array array_of(const auto& pitched, copy3d::Extent extent, CUstream_st* stream = nullptr)
  requires requires { pitched.ysize; }
{
  pitchlight_array array =
      array_of(static_cast<const T*>(pitched.ptr), extent, copy3d::Bytes{pitched.pitch}, stream);
  array.strides[0] = static_cast<std::int64_t>(pitched.pitch * pitched.ysize);
  return array;
}

inline pitchlight_array array_of(const cudaArray* handle, CUstream_st* stream = nullptr) {
  pitchlight_array array{};
  array.data = handle;
  array.memory = PITCHLIGHT_CUDA_ARRAY;
  array.stream = stream;
  return array;
}

namespace detail {

inline void check(pitchlight_status status) {
  if (status != PITCHLIGHT_OK) throw Failure(status);
}

template <class Function, class... Arguments>
void call(Function function, const pitchlight_array* array, const Flags& flags, Arguments... arguments) {
  std::vector<const char*> words(array != nullptr ? 1 : 0, "array:0");
  for (const std::string& flag : flags) words.push_back(flag.c_str());
  const pitchlight_call all{words.data(), words.size(), array, array != nullptr ? 1U : 0U, nullptr};
  check(function(&all, arguments...));
}

}  // namespace detail

// The window, while the program goes on. It closes with this.
class Viewer {
 public:
  explicit Viewer(const pitchlight_array& array, const Flags& flags = {}) {
    pitchlight_viewer* opened = nullptr;
    detail::call(pitchlight_view, &array, flags, &opened);
    viewer_.reset(opened);
  }

  void update(const pitchlight_array& array) { detail::check(pitchlight_update(viewer_.get(), &array)); }

  bool is_open(double seconds_to_wait = 0) {
    int open = 0;
    detail::check(pitchlight_wait(viewer_.get(), seconds_to_wait, &open));
    return open != 0;
  }

 private:
  std::unique_ptr<pitchlight_viewer, void (*)(pitchlight_viewer*)> viewer_{nullptr, pitchlight_close_viewer};
};

// Each opens the window, and returns when it is closed.
inline void show(const pitchlight_array& array, const Flags& flags = {}) {
  Viewer viewer(array, flags);
  while (viewer.is_open(60)) {
  }
}

template <class T>
void show(const T* voxels, copy3d::Extent extent, copy3d::Bytes pitch = {}, CUstream_st* stream = nullptr) {
  show(array_of(voxels, extent, pitch, stream));
}

template <class T>
void show(const auto& pitched, copy3d::Extent extent, CUstream_st* stream = nullptr)
  requires requires { pitched.ysize; }
{
  show(array_of<T>(pitched, extent, stream));
}

inline void show(const cudaArray* handle, CUstream_st* stream = nullptr) {
  show(array_of(handle, stream));
}

// Pictures with no window, from one upload.
class Painter {
 public:
  explicit Painter(const pitchlight_array& array, const Flags& flags = {}) {
    pitchlight_renderer* opened = nullptr;
    detail::call(pitchlight_open, &array, flags, &opened);
    renderer_.reset(opened);
  }

  // `pixels` is host or device memory, with four bytes a pixel from the top row: red, green, blue and alpha.
  void draw(std::uint8_t* pixels, std::uint64_t width, std::uint64_t height, const Flags& changes = {}) {
    const pitchlight_array picture = array_of(pixels, {copy3d::Elements{4}, width, height});
    detail::call(
        [&](const pitchlight_call* call) { return pitchlight_draw_into(renderer_.get(), call, &picture); },
        nullptr, changes);
  }

 private:
  std::unique_ptr<pitchlight_renderer, void (*)(pitchlight_renderer*)> renderer_{nullptr, pitchlight_close};
};

}  // namespace v1
}  // namespace pitchlight
