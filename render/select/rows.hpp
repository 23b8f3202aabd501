#pragma once

#include <memory>
#include <span>
#include <vector>

#include "render/base/progress.hpp"
#include "render/volume/volume_source.hpp"

// Going through a region's rows on all cores, in bounded memory.
namespace pitchlight {

// A region as blocks of whole rows, which are cut where the source's chunks meet. y runs fastest.
class RowBlocks {
 public:
  RowBlocks(const VolumeSource& source, const Region& region);

  const Region& region() const { return region_; }
  std::size_t count() const { return across_ * deep_; }
  Region operator[](std::size_t index) const;
  std::size_t index_of(std::uint64_t y, std::uint64_t z) const;

  // Calls `work` with each index, on several threads.
  void share(const Progress& progress,
             const std::function<void(std::size_t, const std::stop_token&)>& work) const;

 private:
  Region region_;
  std::uint64_t rows_, slices_;  // Of a block.
  std::uint64_t across_, deep_, voxel_bytes_;
};

// The voxels of a box, read at once. Rows count in the volume's indices.
class BoxRows {
 public:
  BoxRows(const VolumeSource& source, Selection selection, const Region& box, const std::stop_token& stop);

  std::span<const std::byte> stored() const {
    return {stored_.get(), row_bytes_ * box_.size.y * box_.size.z};
  }
  std::span<const std::byte> stored(std::uint64_t y, std::uint64_t z) const;
  std::span<double> values(std::uint64_t y, std::uint64_t z);  // As decode_physical(), until the next call.
  double value(Index3 voxel) const;

 private:
  const VolumeSource& source_;
  Region box_;
  std::uint64_t row_bytes_;
  std::unique_ptr<std::byte[]> stored_;
  std::vector<double> values_;
};

}  // namespace pitchlight
