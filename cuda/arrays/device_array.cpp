#include "cuda/arrays/device_array.hpp"

#include <fmt/core.h>

#include "cuda/arrays/cuda_voxels.hpp"
#include "cuda/arrays/gather_kernels.hpp"
#include "cuda/arrays/scratch.hpp"
#include "render/base/errors.hpp"

namespace pitchlight::cuda {
namespace {

std::optional<int> gpu_of(const void* pointer) {
  cudaPointerAttributes found{};
  if (cudaPointerGetAttributes(&found, pointer) != cudaSuccess) static_cast<void>(cudaGetLastError());
  const bool on_gpu = found.type == cudaMemoryTypeDevice || found.type == cudaMemoryTypeManaged;
  return on_gpu ? std::optional(found.device) : std::nullopt;
}

void check_place(const VolumeInfo& info, const ArrayLayout& layout) {
  const kernel::StridedVoxels& voxels = layout.voxels;
  const std::byte *lowest = voxels.first, *highest = voxels.first + voxels.bytes - 1;
  bool aligned = reinterpret_cast<std::uintptr_t>(voxels.first) % voxels.bytes == 0;
  for (const auto& [stride, count] : {std::pair(voxels.x, info.size.x),
                                      {voxels.y, info.size.y},
                                      {voxels.z, info.size.z},
                                      {layout.channel, info.channels},
                                      {layout.step, info.frames}}) {
    (stride < 0 ? lowest : highest) += stride * static_cast<std::int64_t>(count - 1);
    aligned = aligned && (count == 1 || stride % voxels.bytes == 0);
  }
  const std::optional<int> gpu = gpu_of(voxels.first);
  if (!gpu) throw InputError("The array is not in GPU memory. It may have been freed.");
  if (gpu != drawing_gpu) {
    throw InputError(
        fmt::format("The array is on GPU {}, but Pitchlight draws on GPU {}. Move it, or put its GPU first "
                    "in CUDA_VISIBLE_DEVICES.",
                    *gpu, drawing_gpu));
  }
  if (gpu_of(lowest) != gpu || gpu_of(highest) != gpu)
    throw InputError(
        "The array's sizes and strides reach outside GPU memory. Strides and pitches count bytes.");
  if (!aligned)
    throw InputError(
        fmt::format("The array's address and strides must be multiples of {} bytes.", voxels.bytes));
}

class ArrayVoxels final : public CudaVoxels {
 public:
  ArrayVoxels(const VolumeInfo& info, const ArrayLayout& where, std::shared_ptr<const void> owner)
      : CudaVoxels(info, where), owner_(std::move(owner)) {}

  bool is_the_array() const override { return true; }
  DeviceBox box(const Region& region, Selection selection) const override {
    return {layout.from(region.origin, selection), owner_};
  }

 private:
  std::shared_ptr<const void> owner_;
};

}  // namespace

bool is_device_memory(const void* pointer) {
  return gpu_of(pointer).has_value();
}

void await_producer(void* stream) {
  use_drawing_gpu();
  // That name means another stream on each thread, and this is not the caller's thread.
  if (stream == cudaStreamPerThread) return check(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
  check(cudaStreamSynchronize(static_cast<cudaStream_t>(stream)), "cudaStreamSynchronize");
}

SharedSource device_array(VolumeInfo info, const ArrayLayout& layout, std::shared_ptr<const void> owner) {
  check_place(info, layout);
  const auto voxels = std::make_shared<ArrayVoxels>(info, layout, std::move(owner));
  return source_on_device(std::move(info), voxels);
}

SharedSource snapshot_on_device(const VolumeSource& source) {
  use_drawing_gpu();
  const VolumeInfo& info = source.info();
  const std::uint64_t volumes = checked_product(info.channels, info.frames);
  const auto copy = std::make_shared<DeviceBuffer<std::byte>>(checked_product(volumes, info.stored_bytes()));
  const Stream stream;
  for (std::uint64_t i = 0; i < volumes; ++i) {
    const DeviceBox box = source.on_device()->box({{}, info.size}, {i % info.channels, i / info.channels});
    launch_gather(box.voxels, info.size, copy->data() + i * info.stored_bytes(),
                  info.size.x * bytes_of(info.type), stream.get());
    stream.wait();
  }
  return device_array(info, packed_layout(copy->data(), info), copy);
}

LinearCopy linear_copy_of(cudaArray_t array) {
  use_drawing_gpu();
  cudaChannelFormatDesc format{};
  check(cudaGetChannelDesc(&format, array), "cudaGetChannelDesc");
  return translated([&] {
    const copy3d::View<void> from = copy3d::array(array);
    const copy3d::Bytes element = from.memory().element_size;
    const auto copy =
        std::make_shared<DeviceBuffer<std::byte>>(checked_product(from.extent().count(), element.value()));
    const Stream stream;
    copy3d::Copy(from, copy3d::device<void>(copy->data(), element, from.extent())).run(stream.get());
    stream.wait();
    return LinearCopy{{copy, copy->data()}, format, from.extent()};
  });
}

void write_rows(const Image& band, void* first_row, std::uint64_t pitch) {
  use_drawing_gpu();
  const std::uint64_t row = band.size.width * sizeof(Rgba8);
  check(cudaMemcpy2DAsync(first_row, pitch, band.pixels.data(), row, row, band.size.height,
                          cudaMemcpyHostToDevice, cudaStreamPerThread),
        "cudaMemcpy2DAsync");
  await_own_stream();
}

}  // namespace pitchlight::cuda
