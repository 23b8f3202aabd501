#pragma once

#include "copy3d/copy.hpp"
#include "cuda/upload/volume_texture.hpp"
#include "render/cache/upload_plan.hpp"

namespace pitchlight::cuda {

// What `copy` is about to pass to CUDA.
CopyRecord copy_record(const copy3d::Copy& copy, Stage from, Stage to, const Stream& stream);

// The pitched device slabs of all lanes. They are one allocation, because each cudaMalloc3D and cudaFree
// holds up the lanes that are already running.
class Ring {
 public:
  Ring(const TexelFormat& format, Size3 slab, int lanes);

  // Readies it for another upload. False where that needs slabs of another shape.
  bool reuse_for(const TexelFormat& format, Size3 slab, int lanes);

  const TexelFormat& format() const { return format_; }
  Size3 slab() const { return slab_; }
  const std::vector<AllocationRecord>& allocations() const { return allocations_; }

  // A lane's slab before and after conversion. They are the same memory unless texels are narrower than
  // voxels.
  copy3d::View<void> voxels(int lane) { return share_of(pitched_, lane); }
  copy3d::View<void> texels(int lane) { return share_of(narrowed_ ? *narrowed_ : pitched_, lane); }
  // Queues the kernel that makes texels of a lane's voxels, if they need it.
  void convert(int lane, Size3 region, const Stream& stream);

 private:
  copy3d::AnyPitched allocate(Stage stage, VoxelType type, int lanes);
  copy3d::View<void> share_of(copy3d::AnyPitched& slabs, int lane) const;

  TexelFormat format_;
  Size3 slab_;
  int lanes_;
  std::vector<AllocationRecord> allocations_;
  copy3d::AnyPitched pitched_;
  std::optional<copy3d::AnyPitched> narrowed_;
};

// A pinned slab, a share of the ring, and the stream that carries one to the other and on into the array.
// A region must fit in the ring's slab size.
class Lane {
 public:
  Lane(Context& context, Ring& ring, int number);
  // Waits for the stream, since a copy may still be reading the slabs, and hands the pinned one back.
  ~Lane();
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;

  const AllocationRecord& allocation() const { return allocation_; }
  const Stream& stream() const { return stream_; }

  // Moves the pinned slab to the other end of its buffer, and says which of a region's rows may be written
  // before the last bus copy is done.
  PinnedLayout::Place turn_pinned(Size3 region);
  // Where the tightly packed voxels of a region go.
  std::span<std::byte> pinned(Size3 region);

  copy3d::Copy bus_copy(Size3 region);
  void convert(Size3 region) { ring_.convert(number_, region, stream_); }
  copy3d::Copy array_copy(const Region& region, copy3d::AnyArray& array);

  CopyRecord record_of(const copy3d::Copy& copy) const;

  // Reads one voxel from the pitched slab, at a byte offset.
  std::vector<std::byte> peek_pitched(std::uint64_t offset) const;

 private:
  PinnedSlab obtain_pinned(int number);
  std::byte* pinned_start() const { return &pinned_.bytes()[pinned_offset_]; }

  Context& context_;
  Ring& ring_;
  int number_;
  copy3d::View<void> pitched_, texels_;
  PinnedLayout layout_;
  std::uint64_t pinned_offset_ = 0;
  AllocationRecord allocation_;
  Stream stream_;
  PinnedSlab pinned_;
};

}  // namespace pitchlight::cuda
