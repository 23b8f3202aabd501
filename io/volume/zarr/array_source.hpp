#pragma once

#include <array>
#include <memory>
#include <string>

#include "io/volume/zarr/array.hpp"
#include "render/volume/chunked_source.hpp"

namespace pitchlight::io::zarr {

// An array as a volume.
class ArraySource : public ChunkedSource {
 public:
  // `letters` has x, y, z, c or t for each of the array's axes, or another for one of length 1. They set the
  // size, channels and frames of `info`, and the array sets its type.
  ArraySource(std::shared_ptr<const Array> array, std::string_view letters, VolumeInfo info);

  const VolumeInfo& info() const override { return info_; }
  std::endian byte_order() const override;
  Size3 chunk_size() const override { return {axes_[0].box, axes_[1].box, axes_[2].box}; }
  ChunkDepth chunk_depth() const override { return {axes_[3].box, axes_[4].box}; }

 private:
  struct Axis {
    std::size_t number = std::string::npos;  // Among the array's.
    std::uint64_t box = 1;                   // A chunk's length, or the array's if that is less.
    std::uint64_t stride = 0;                // In a stored chunk, in bytes.
  };

  void read_chunk(Index3 chunk, Selection first, std::span<std::byte> out,
                  const std::stop_token& stop) const override;
  std::optional<StoredVoxel> uniform_voxel(Index3 chunk, Selection first,
                                           const std::stop_token& stop) const override;
  Extents place_of(Index3 chunk, Selection first) const;
  bool is_widened() const { return array_->metadata().type.bytes != bytes_of(info_.type); }

  std::shared_ptr<const Array> array_;
  VolumeInfo info_;
  std::array<Axis, 5> axes_;  // x, y, z, c and t.
  bool as_stored_ = true;     // A chunk can be decoded straight into the cache.
};

}  // namespace pitchlight::io::zarr
