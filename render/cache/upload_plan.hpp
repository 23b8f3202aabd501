#pragma once

#include "render/cache/upload_report.hpp"

namespace pitchlight {

struct UploadTuning {
  int lanes = 0;  // Reader threads, each with its own slabs and stream; 0 for one a core.
  std::uint64_t slab_bytes = 3 << 20;  // Roughly. Less costs more calls, and more outgrows the cache.
  bool verify = true;
  bool keep_slabs = false;  // On the device, for another upload of this shape.
};

int usual_lanes();

// The most that the lanes of an upload hold where the volume is.
std::uint64_t slab_memory(Size3 size, VoxelType stored, const UploadTuning& tuning);

// Rows of a slab, counted through its slices.
struct RowSpan {
  std::uint64_t first = 0, end = 0;
};

// A lane's pinned buffer is a third longer than a slab, and slabs lie at its two ends in turn. So a third of
// each can be read while the one before is still on the bus. Two whole slabs would outgrow the cache.
class PinnedLayout {
 public:
  struct Place {
    std::uint64_t offset = 0;   // Bytes.
    RowSpan clear, overlapped;  // By a slab at the other end.
  };

  PinnedLayout(Size3 slab, VoxelType stored);

  std::uint64_t bytes() const { return shift_ + slab_bytes_; }
  Place place(Size3 region, bool at_far_end) const;

 private:
  std::uint64_t rows_, slab_bytes_, clear_rows_, shift_;
};

// The upload as it would go on a GPU whose rows are aligned to 512 bytes: the slabs in order, each either
// whole slices or whole rows of one slice, with its two copies. The first slab is the largest.
UploadReport plan_upload(const VolumeSource& source, Selection selection, const TexelFormat& format,
                         const UploadTuning& tuning);

// Where a voxel lies at each stage of a reported upload, with what the source holds for it.
VoxelTrail locate_voxel(const UploadReport& report, const VolumeSource& source, Selection selection,
                        Index3 voxel);

// Fills in a stop's bytes, and the value that they mean.
void record_found(TrailStop& stop, std::span<const std::byte> bytes, VoxelType type, std::endian order);

}  // namespace pitchlight
