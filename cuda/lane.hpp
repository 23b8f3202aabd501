#pragma once

#include "copy3d/copy.hpp"
#include "cuda/volume_texture.hpp"

namespace pitchlight::cuda {

// One lane of the upload ring: a pinned slab, a pitched slab, and the stream that carries one to the other
// and on into the array. A region must fit in the slab size that the lane was made with.
class Lane {
 public:
  Lane(Device& device, const TexelFormat& format, Size3 slab);
  // Waits for the stream, since a copy may still be reading the slabs, and hands the pinned one back.
  ~Lane();
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;

  const std::vector<AllocationRecord>& allocations() const { return allocations_; }
  const Stream& stream() const { return stream_; }

  // Where the tightly packed voxels of a region go.
  std::span<std::byte> pinned(Size3 region);

  copy3d::Copy bus_copy(Size3 region);
  // Queues the kernel that makes texels of the pitched slab's voxels, if they need it.
  void convert(Size3 region);
  copy3d::Copy array_copy(const Region& region, copy3d::AnyArray& array);

  // What `copy` is about to pass to CUDA.
  CopyRecord record_of(const copy3d::Copy& copy) const;

  // Reads one voxel from the pitched slab, at a byte offset.
  std::vector<std::byte> peek_pitched(std::uint64_t offset) const;

 private:
  copy3d::AnyPinned obtain_pinned();
  copy3d::AnyPitched allocate_pitched(Stage stage, VoxelType type);
  copy3d::AnyPitched& texel_slab() { return narrowed_ ? *narrowed_ : pitched_; }

  Device& device_;
  TexelFormat format_;
  Size3 slab_;
  std::vector<AllocationRecord> allocations_;
  Stream stream_;
  copy3d::AnyPinned pinned_;
  copy3d::AnyPitched pitched_;
  std::optional<copy3d::AnyPitched> narrowed_;  // For float64, whose texels are half as wide.
};

}  // namespace pitchlight::cuda
