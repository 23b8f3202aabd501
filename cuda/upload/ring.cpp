#include "cuda/upload/ring.hpp"

#include "render/base/stopwatch.hpp"

namespace pitchlight::cuda {
namespace {

using copy3d::Bytes;

PitchedPointer to_record(const cudaPitchedPtr& pointer) {
  return {reinterpret_cast<std::uintptr_t>(pointer.ptr), pointer.pitch, pointer.xsize, pointer.ysize};
}

}  // namespace

CopyRecord copy_record(const copy3d::Copy& copy, Stage from, Stage to, const Stream& stream) {
  const cudaMemcpy3DParms& call = copy.parameters();
  const auto side = [](Stage stage, cudaArray_t array, const cudaPitchedPtr& pointer, cudaPos position) {
    return CopySide{
        stage,
        array != nullptr ? PitchedPointer{reinterpret_cast<std::uintptr_t>(array)} : to_record(pointer),
        {position.x, position.y, position.z}};
  };
  return {.source = side(from, call.srcArray, call.srcPtr, call.srcPos),
          .destination = side(to, call.dstArray, call.dstPtr, call.dstPos),
          .extent = {call.extent.width, call.extent.height, call.extent.depth},
          .unit = copy.call().counts_elements() ? WidthUnit::elements : WidthUnit::bytes,
          .kind = copy3d::name_of(copy.call().kind),
          .stream = reinterpret_cast<std::uintptr_t>(stream.get()),
          .bytes = copy.call().row().value() * call.extent.height * call.extent.depth};
}

Ring::Ring(const TexelFormat& format, Size3 slab, int lanes)
    : format_(format), slab_(slab), lanes_(lanes), pitched_(allocate(Stage::pitched, format.stored, lanes)) {
  if (bytes_of(format.texel) < bytes_of(format.stored))
    narrowed_ = allocate(Stage::narrowed, format.texel, lanes);
}

bool Ring::reuse_for(const TexelFormat& format, Size3 slab, int lanes) {
  if (format.stored != format_.stored || slab != slab_ || lanes != lanes_) return false;
  format_ = format;
  for (AllocationRecord& allocation : allocations_) {
    allocation.reused = true;
    allocation.ms = 0;
  }
  return true;
}

copy3d::AnyPitched Ring::allocate(Stage stage, VoxelType type, int lanes) {
  const Stopwatch stopwatch;
  const copy3d::Extent extent = to_extent({slab_.x, slab_.y, checked_product(slab_.z, lanes)});
  copy3d::AnyPitched slabs = translated([&] { return copy3d::AnyPitched(Bytes{bytes_of(type)}, extent); });
  allocations_.push_back(allocation_record(stage, slabs.allocation(), stopwatch.ms()));
  allocations_.back().pointer = to_record(slabs.allocation().pointer);
  return slabs;
}

copy3d::View<void> Ring::share_of(copy3d::AnyPitched& slabs, int lane) const {
  void* first = static_cast<std::byte*>(slabs.data()) + slabs.pitch().value() * slab_.y * slab_.z * lane;
  return copy3d::device(first, slabs.element_size(), to_extent(slab_), slabs.pitch());
}

void Ring::convert(int lane, Size3 region, const Stream& stream) {
  if (!format_.needs_conversion()) return;
  const auto pointer = [](const copy3d::View<void>& slab) {
    return cudaPitchedPtr{slab.pointer(), slab.memory().pitch.value()};
  };
  launch_convert({pointer(voxels(lane)), pointer(texels(lane)), static_cast<int>(region.x),
                  static_cast<int>(region.y * region.z), format_.stored, format_.swap, format_.follows_rule(),
                  format_.rule},
                 stream.get());
}

Lane::Lane(Context& context, Ring& ring, int number)
    : context_(context),
      ring_(ring),
      number_(number),
      pitched_(ring.voxels(number)),
      texels_(ring.texels(number)),
      layout_(ring.slab(), ring.format().stored),
      pinned_(obtain_pinned(number)) {}

Lane::~Lane() {
  // After a failure here the context is lost, and the slab is only fit to be freed.
  if (cudaStreamSynchronize(stream_.get()) == cudaSuccess) context_.keep_pinned(std::move(pinned_));
}

PinnedSlab Lane::obtain_pinned(int number) {
  const Stopwatch stopwatch;
  const std::uint64_t wanted = layout_.bytes();
  std::optional<PinnedSlab> slab = context_.take_pinned(wanted);
  const bool reused = slab.has_value();
  if (!reused) slab.emplace(wanted);
  const std::span<std::byte> bytes = slab->bytes();
  allocation_ = {.stage = Stage::pinned,
                 .call = "cudaHostRegister",
                 .lane = number,
                 .extent = {bytes.size(), 1, 1},
                 .pointer = {reinterpret_cast<std::uintptr_t>(bytes.data())},
                 .bytes = bytes.size(),
                 .result = {cudaSuccess, cudaGetErrorName(cudaSuccess)},
                 .ms = stopwatch.ms(),
                 .reused = reused};
  return std::move(*slab);
}

PinnedLayout::Place Lane::turn_pinned(Size3 region) {
  const PinnedLayout::Place place = layout_.place(region, pinned_offset_ == 0);
  pinned_offset_ = place.offset;
  return place;
}

// A region is narrower than the slab in y only where both are one slice deep, so its rows always start the
// slab's.
std::span<std::byte> Lane::pinned(Size3 region) {
  return {pinned_start(), region.voxels() * bytes_of(ring_.format().stored)};
}

copy3d::Copy Lane::bus_copy(Size3 region) {
  const auto host =
      copy3d::host<void>(pinned_start(), Bytes{bytes_of(ring_.format().stored)}, to_extent(ring_.slab()));
  return {host.region({}, to_extent(region)), pitched_.region({}, to_extent(region))};
}

copy3d::Copy Lane::array_copy(const Region& region, copy3d::AnyArray& array) {
  return {texels_.region({}, to_extent(region.size)),
          array.region(to_position(region.origin), to_extent(region.size))};
}

CopyRecord Lane::record_of(const copy3d::Copy& copy) const {
  const cudaMemcpy3DParms& call = copy.parameters();
  if (call.dstArray == nullptr) return copy_record(copy, Stage::pinned, Stage::pitched, stream_);
  return copy_record(copy, call.srcPtr.ptr == pitched_.pointer() ? Stage::pitched : Stage::narrowed,
                     Stage::array, stream_);
}

std::vector<std::byte> Lane::peek_pitched(std::uint64_t offset) const {
  std::vector<std::byte> bytes(bytes_of(ring_.format().stored));
  const std::byte* voxel = static_cast<const std::byte*>(pitched_.pointer()) + offset;
  check(cudaMemcpyAsync(bytes.data(), voxel, bytes.size(), cudaMemcpyDeviceToHost, stream_.get()),
        "cudaMemcpyAsync");
  stream_.wait();
  return bytes;
}

}  // namespace pitchlight::cuda
