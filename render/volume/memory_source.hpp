#pragma once

#include <vector>

#include "render/volume/volume_source.hpp"

namespace pitchlight {

// Voxels held on the host, tightly packed: x, then y, z, channel and frame.
class MemorySource final : public VolumeSource {
 public:
  MemorySource(VolumeInfo info, std::vector<std::byte> voxels, std::endian order = std::endian::native);

  const VolumeInfo& info() const override { return info_; }
  std::endian byte_order() const override { return order_; }
  void read_voxels(const Region& region, Selection selection, std::span<std::byte> out,
                   const std::stop_token& stop) const override;

 private:
  VolumeInfo info_;
  std::vector<std::byte> voxels_;
  std::endian order_;
};

}  // namespace pitchlight
