#pragma once

#include <cstdint>
#include <stop_token>

#include "render/levels/pooling.hpp"
#include "render/volume/volume_source.hpp"

// Reading all of a source, each of its chunks once.
namespace pitchlight::io {

// Of every channel and time step.
std::uint64_t all_bytes_of(const VolumeInfo& info);

// The cells of a grid that meet a region, cut to it. x runs fastest. They are not listed, as there can be
// millions.
class BoxList {
 public:
  BoxList(const Region& region, Size3 cell, VoxelType type);
  // Cells of whole chunks or rows, and of a few MiB unless a chunk is larger.
  BoxList(const VolumeSource& source, const Region& region);

  std::uint64_t count() const { return across_.voxels(); }
  Region operator[](std::uint64_t index) const;
  std::uint64_t bytes() const { return cell_.voxels() * bytes_of(type_); }  // Of the largest.

 private:
  Region region_;
  Size3 cell_;
  VoxelType type_;
  Index3 first_;
  Size3 across_;
};

VoxelBox read_box(const VolumeSource& source, const Region& region, Selection selection,
                  const std::stop_token& stop);

}  // namespace pitchlight::io
