#pragma once

#include "render/kernel/strided.hpp"
#include "render/volume/volume_source.hpp"

// Volumes that lie in the memory of a program that uses the library.
namespace pitchlight {

struct ArrayLayout {
  kernel::StridedVoxels voxels{};
  std::int64_t channel = 0, step = 0;  // Strides in bytes.

  kernel::StridedVoxels from(Index3 origin, Selection selection) const;
};

// Tightly packed: x, then y, z, channel and step.
ArrayLayout packed_layout(const std::byte* first, const VolumeInfo& info);

// In host memory, which must outlive it.
class ArraySource final : public VolumeSource {
 public:
  ArraySource(VolumeInfo info, const ArrayLayout& layout) : info_(std::move(info)), layout_(layout) {}

  const VolumeInfo& info() const override { return info_; }

 private:
  void read_voxels(const Region& region, Selection selection, std::span<std::byte> out,
                   const std::stop_token& stop) const override;

  VolumeInfo info_;
  ArrayLayout layout_;
};

// With its voxels as they are now, in host memory of its own.
SharedSource snapshot_of(const VolumeSource& source);

}  // namespace pitchlight
