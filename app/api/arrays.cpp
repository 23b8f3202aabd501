#include "app/api/arrays.hpp"

#include <fmt/core.h>

#include <cstring>

#include "app/api/array_axes.hpp"
#include "app/api/lazy_array.hpp"
#include "io/scene/scene_file.hpp"
#include "render/volume/magnitude.hpp"

#if PITCHLIGHT_HAS_CUDA
#include "cuda/arrays/device_array.hpp"
#endif

namespace pitchlight::api {
namespace {

// It waits for the stream of one that is.
bool is_on_device(const pitchlight_array& array) {
  const bool said = array.memory == PITCHLIGHT_DEVICE || array.memory == PITCHLIGHT_CUDA_ARRAY;
#if PITCHLIGHT_HAS_CUDA
  if (!said && (array.memory != PITCHLIGHT_HOST_OR_DEVICE || !cuda::is_device_memory(array.data)))
    return false;
  cuda::await_producer(array.stream);
  return true;
#else
  if (said) throw InputError("The array is on a GPU, but this build has no CUDA support.");
  return false;
#endif
}

#if PITCHLIGHT_HAS_CUDA
pitchlight_type type_of(const cudaChannelFormatDesc& format) {
  const int wide = format.x == 8 ? 0 : format.x == 16 ? 1 : 2;
  if (format.f == cudaChannelFormatKindFloat) return format.x == 16 ? PITCHLIGHT_FLOAT16 : PITCHLIGHT_FLOAT32;
  if (format.f == cudaChannelFormatKindUnsigned)
    return std::array{PITCHLIGHT_UINT8, PITCHLIGHT_UINT16, PITCHLIGHT_UINT32}.at(wide);
  if (format.f == cudaChannelFormatKindSigned)
    return std::array{PITCHLIGHT_INT8, PITCHLIGHT_INT16, PITCHLIGHT_INT32}.at(wide);
  throw InputError("The cudaArray's channel format must be of the kind Signed, Unsigned or Float.");
}

SharedSource on_device(pitchlight_array array, const OpenOptions& options, const std::string& name) {
  std::shared_ptr<const void> owner;
  if (array.memory == PITCHLIGHT_CUDA_ARRAY) {
    const auto [elements, format, extent] =
        cuda::linear_copy_of(static_cast<cudaArray_t>(const_cast<void*>(array.data)));
    owner = elements;
    array.data = elements.get();
    array.type = type_of(format);
    array.rank = 4;
    array.axes = "zyxc";
    const std::uint64_t channels = copy3d::element_size_of(format).value() * 8 / format.x;
    std::ranges::copy(std::array{extent.depth, extent.height, extent.width.value(), channels}, array.shape);
    pack(array);
  }
  const ArrayAxes axes(array, options.axes);
  return cuda::device_array(axes.info(options, name), axes.layout(), std::move(owner));
}
#endif

SharedSource plain_source(const pitchlight_array& array, const OpenOptions& options,
                          const std::string& name) {
  if (options.raw != RawOptions() || !options.series.empty() || options.sequence)
    throw UsageError("The options for raw files, --series and --sequence do not go with an array.");
  if (array.memory == PITCHLIGHT_LAZY) return lazy_array(array, options, name);
  if (array.data == nullptr) throw InputError("The array is empty: its pointer is null.");
  [[maybe_unused]] const bool on_gpu = is_on_device(array);
#if PITCHLIGHT_HAS_CUDA
  if (on_gpu) return on_device(array, options, name);
#endif
  const ArrayAxes axes(array, options.axes);
  return std::make_shared<ArraySource>(axes.info(options, name), axes.layout());
}

}  // namespace

SharedSource source_of(const pitchlight_array& array, const OpenOptions& options, const std::string& name) {
  const SharedSource source = plain_source(array, options, name);
  return options.magnitude ? magnitude_of(source) : source;
}

SharedSource copy_of(const pitchlight_array& array, const OpenOptions& options, const std::string& name) {
  const SharedSource source = source_of(array, options, name);
#if PITCHLIGHT_HAS_CUDA
  if (source->on_device() != nullptr) return cuda::snapshot_on_device(*source);
#endif
  return snapshot_of(*source);
}

PictureArray::PictureArray(const pitchlight_array& array) : array_(array), on_device_(is_on_device(array)) {
  const auto fits = [](std::int64_t side) { return side >= 1 && side <= largest_picture_side; };
  if (array.data == nullptr || array.memory > PITCHLIGHT_DEVICE || array.type != PITCHLIGHT_UINT8 ||
      array.rank != 3 || !fits(array.shape[0]) || !fits(array.shape[1]) || array.shape[2] != 4) {
    throw InputError(
        fmt::format("A picture goes into a uint8 array of height x width x 4, with sides of up to {}.",
                    largest_picture_side));
  }
  if (array.strides[2] != 1 || array.strides[1] != 4 || array.strides[0] < 4 * array.shape[1])
    throw InputError(
        "The pixels in each row of the picture's array must be tightly packed, and its rows in order.");
}

void PictureArray::write(const Image& band, int top) const {
  auto* first = static_cast<std::byte*>(const_cast<void*>(array_.data)) + top * array_.strides[0];
#if PITCHLIGHT_HAS_CUDA
  if (on_device_) return cuda::write_rows(band, first, array_.strides[0]);
#endif
  for (int y = 0; y < band.size.height; ++y)
    std::memcpy(first + y * array_.strides[0], &band.at(0, y), band.size.width * sizeof(Rgba8));
}

}  // namespace pitchlight::api
