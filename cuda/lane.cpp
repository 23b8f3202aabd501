#include "cuda/lane.hpp"

#include "render/stopwatch.hpp"

namespace pitchlight::cuda {
namespace {

using copy3d::Bytes;

PitchedPointer to_record(const cudaPitchedPtr& pointer) {
  return {reinterpret_cast<std::uintptr_t>(pointer.ptr), pointer.pitch, pointer.xsize, pointer.ysize};
}

std::string_view name_of(cudaMemcpyKind kind) {
  constexpr std::array names{"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost",
                             "cudaMemcpyDeviceToDevice", "cudaMemcpyDefault"};
  return names.at(kind);
}

CallResult succeeded() {
  return {cudaSuccess, cudaGetErrorName(cudaSuccess)};
}

}  // namespace

Lane::Lane(Device& device, const TexelFormat& format, Size3 slab)
    : device_(device),
      format_(format),
      slab_(slab),
      pinned_(obtain_pinned()),
      pitched_(allocate_pitched(Stage::pitched, format.stored)) {
  if (bytes_of(format.texel) < bytes_of(format.stored))
    narrowed_ = allocate_pitched(Stage::narrowed, format.texel);
}

Lane::~Lane() {
  // After a failure here the context is lost, and the slab is only fit to be freed.
  if (cudaStreamSynchronize(stream_.get()) == cudaSuccess) device_.keep_pinned(std::move(pinned_));
}

copy3d::AnyPinned Lane::obtain_pinned() {
  const Stopwatch stopwatch;
  std::optional<copy3d::AnyPinned> slab = device_.take_pinned(slab_.voxels() * bytes_of(format_.stored));
  const bool reused = slab.has_value();
  if (!reused)
    slab = translated([&] { return copy3d::AnyPinned(Bytes{bytes_of(format_.stored)}, to_extent(slab_)); });
  const copy3d::Allocation& made = slab->allocation();
  allocations_.push_back({.stage = Stage::pinned,
                          .call = made.function,
                          .extent = {made.size.value(), 1, 1},
                          .pointer = {to_record(made.pointer).address},
                          .bytes = made.size.value(),
                          .result = succeeded(),
                          .ms = stopwatch.ms(),
                          .reused = reused});
  return std::move(*slab);
}

copy3d::AnyPitched Lane::allocate_pitched(Stage stage, VoxelType type) {
  const Stopwatch stopwatch;
  copy3d::AnyPitched slab =
      translated([&] { return copy3d::AnyPitched(Bytes{bytes_of(type)}, to_extent(slab_)); });
  const copy3d::Allocation& made = slab.allocation();
  allocations_.push_back({.stage = stage,
                          .call = made.function,
                          .extent = {made.extent.width, made.extent.height, made.extent.depth},
                          .pointer = to_record(made.pointer),
                          .bytes = made.size.value(),
                          .result = succeeded(),
                          .ms = stopwatch.ms()});
  return slab;
}

// A region is narrower than the slab in y only where both are one slice deep, so its rows always start the
// slab's.
std::span<std::byte> Lane::pinned(Size3 region) {
  return {static_cast<std::byte*>(pinned_.data()), region.voxels() * bytes_of(format_.stored)};
}

copy3d::Copy Lane::bus_copy(Size3 region) {
  const auto host = copy3d::host(pinned_.data(), Bytes{bytes_of(format_.stored)}, to_extent(slab_));
  return {host.region({}, to_extent(region)), pitched_.region({}, to_extent(region))};
}

void Lane::convert(Size3 region) {
  if (!format_.needs_conversion()) return;
  launch_convert(
      {pitched_.allocation().pointer, texel_slab().allocation().pointer, static_cast<int>(region.x),
       static_cast<int>(region.y * region.z), format_.stored, format_.swap},
      stream_.get());
}

copy3d::Copy Lane::array_copy(const Region& region, copy3d::AnyArray& array) {
  return {texel_slab().region({}, to_extent(region.size)),
          array.region(to_position(region.origin), to_extent(region.size))};
}

CopyRecord Lane::record_of(const copy3d::Copy& copy) const {
  const cudaMemcpy3DParms& call = copy.parameters();
  const auto side = [&](cudaArray_t array, const cudaPitchedPtr& pointer, cudaPos position) {
    const Index3 index{position.x, position.y, position.z};
    if (array != nullptr) return CopySide{Stage::array, {reinterpret_cast<std::uintptr_t>(array)}, index};
    const Stage stage = pointer.ptr == pinned_.data()    ? Stage::pinned
                        : pointer.ptr == pitched_.data() ? Stage::pitched
                                                         : Stage::narrowed;
    return CopySide{stage, to_record(pointer), index};
  };
  return {.source = side(call.srcArray, call.srcPtr, call.srcPos),
          .destination = side(call.dstArray, call.dstPtr, call.dstPos),
          .extent = {call.extent.width, call.extent.height, call.extent.depth},
          .unit = copy.call().counts_elements() ? WidthUnit::elements : WidthUnit::bytes,
          .kind = name_of(call.kind),
          .stream = reinterpret_cast<std::uintptr_t>(stream_.get()),
          .bytes = copy.call().row().value() * call.extent.height * call.extent.depth};
}

std::vector<std::byte> Lane::peek_pitched(std::uint64_t offset) const {
  std::vector<std::byte> bytes(bytes_of(format_.stored));
  const std::byte* voxel = static_cast<const std::byte*>(pitched_.data()) + offset;
  check(cudaMemcpyAsync(bytes.data(), voxel, bytes.size(), cudaMemcpyDeviceToHost, stream_.get()),
        "cudaMemcpyAsync");
  stream_.wait();
  return bytes;
}

}  // namespace pitchlight::cuda
