#include "cuda/arrays/device_array.hpp"

#include <fmt/core.h>

#include "cuda/arrays/gather_kernels.hpp"
#include "cuda/arrays/survey_kernels.hpp"
#include "cuda/runtime/handles.hpp"
#include "render/base/errors.hpp"

namespace pitchlight::cuda {
namespace {

constexpr int drawing_gpu = 0;

void use_drawing_gpu() {
  check(cudaSetDevice(drawing_gpu), "cudaSetDevice");
}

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

template <class Item>
void copy_to_host(std::span<Item> to, const void* from) {
  check(cudaMemcpyAsync(to.data(), from, to.size_bytes(), cudaMemcpyDeviceToHost, cudaStreamPerThread),
        "cudaMemcpyAsync");
  check(cudaStreamSynchronize(cudaStreamPerThread), "cudaStreamSynchronize");
}

// Pitchlight's own, since the device's default pool is the caller's, and gives its memory back at each wait.
// It lasts until the program ends.
cudaMemPool_t scratch_pool() {
  static cudaMemPool_t pool = [] {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, drawing_gpu};
    cudaMemPool_t made = nullptr;
    check(cudaMemPoolCreate(&made, &properties), "cudaMemPoolCreate");
    std::uint64_t kept_bytes = 64 << 20;
    check(cudaMemPoolSetAttribute(made, cudaMemPoolAttrReleaseThreshold, &kept_bytes),
          "cudaMemPoolSetAttribute");
    return made;
  }();
  return pool;
}

// Freed in the order of this thread's stream, since cudaFree would wait for every stream.
template <class Item>
class Scratch {
 public:
  explicit Scratch(std::size_t count) : count_(count) {
    check(cudaMallocFromPoolAsync(&data_, std::max<std::size_t>(count, 1) * sizeof(Item), scratch_pool(),
                                  cudaStreamPerThread),
          "cudaMallocFromPoolAsync");
  }
  explicit Scratch(std::span<const Item> items) : Scratch(items.size()) {
    check(
        cudaMemcpyAsync(data_, items.data(), items.size_bytes(), cudaMemcpyHostToDevice, cudaStreamPerThread),
        "cudaMemcpyAsync");
  }
  ~Scratch() { static_cast<void>(cudaFreeAsync(data_, cudaStreamPerThread)); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  Item* data() const { return static_cast<Item*>(data_); }

  std::vector<Item> read() const {
    std::vector<Item> items(count_);
    copy_to_host(std::span(items), data_);
    return items;
  }

 private:
  std::size_t count_;
  void* data_ = nullptr;
};

class DeviceArraySource final : public VolumeSource, private DeviceVoxels {
 public:
  DeviceArraySource(VolumeInfo info, const ArrayLayout& where, std::shared_ptr<const void> owner)
      : DeviceVoxels(where, drawing_gpu), info_(std::move(info)), owner_(std::move(owner)) {}

  const VolumeInfo& info() const override { return info_; }
  const DeviceVoxels* on_device() const override { return this; }

 private:
  void read_voxels(const Region& region, Selection selection, std::span<std::byte> out,
                   const std::stop_token& /*stop*/) const override {
    use_drawing_gpu();
    const kernel::StridedVoxels voxels = layout.from(region.origin, selection);
    if (region.size.y * region.size.z == 1 && voxels.x == voxels.bytes && voxels.narrow == kernel::Narrow::no)
      return copy_to_host(out, voxels.first);
    const Scratch<std::byte> packed(out.size());
    launch_gather(voxels, region.size, packed.data(), region.size.x * bytes_of(info_.type),
                  cudaStreamPerThread);
    copy_to_host(out, packed.data());
  }

  SurveyedBlock surveyed(const Region& block, Selection selection) const {
    return {layout.from(block.origin, selection), info_.type, static_cast<std::uint32_t>(block.size.x),
            static_cast<std::uint32_t>(block.size.y)};
  }

  std::vector<kernel::PickedValues> values_at(const Region& block, Selection selection,
                                              std::span<const kernel::SurveyPick> picks) const override {
    use_drawing_gpu();
    const Scratch<kernel::SurveyPick> places(picks);
    const Scratch<kernel::PickedValues> found(picks.size());
    launch_picks(surveyed(block, selection), places.data(), static_cast<int>(picks.size()), found.data(),
                 cudaStreamPerThread);
    return found.read();
  }

  std::vector<kernel::RareColumns> rare_columns(const Region& block, Selection selection, std::uint64_t rows,
                                                kernel::Ordinary ordinary) const override {
    use_drawing_gpu();
    const Scratch<double> fills(std::span(ordinary.fills, ordinary.fill_count));
    ordinary.fills = fills.data();
    const Scratch<kernel::RareColumns> found(rows);
    launch_rare_columns(surveyed(block, selection), ordinary, static_cast<int>(rows), found.data(),
                        cudaStreamPerThread);
    return found.read();
  }

  VolumeInfo info_;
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
  return std::make_shared<DeviceArraySource>(std::move(info), layout, std::move(owner));
}

SharedSource snapshot_on_device(const VolumeSource& source) {
  use_drawing_gpu();
  const VolumeInfo& info = source.info();
  const std::uint64_t volumes = checked_product(info.channels, info.frames);
  const auto copy = std::make_shared<DeviceBuffer<std::byte>>(checked_product(volumes, info.stored_bytes()));
  const Stream stream;
  for (std::uint64_t i = 0; i < volumes; ++i) {
    launch_gather(source.on_device()->layout.from({}, {i % info.channels, i / info.channels}), info.size,
                  copy->data() + i * info.stored_bytes(), info.size.x * bytes_of(info.type), stream.get());
  }
  stream.wait();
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
  check(cudaStreamSynchronize(cudaStreamPerThread), "cudaStreamSynchronize");
}

}  // namespace pitchlight::cuda
