#include "render/volume/memory_source.hpp"

#include <cstring>
#include <stdexcept>

namespace pitchlight {

MemorySource::MemorySource(VolumeInfo info, std::vector<std::byte> voxels, std::endian order)
    : info_(std::move(info)), voxels_(std::move(voxels)), order_(order) {
  if (voxels_.size() !=
      checked_product(info_.stored_bytes(), checked_product(info_.channels, info_.frames))) {
    throw std::logic_error("MemorySource: the voxels do not match their description");
  }
}

void MemorySource::read_voxels(const Region& region, Selection selection, std::span<std::byte> out,
                               const std::stop_token& /*stop*/) const {
  const std::uint64_t voxel_bytes = bytes_of(info_.type);
  const std::uint64_t row_bytes = region.size.x * voxel_bytes;
  const std::byte* volume =
      voxels_.data() + (selection.frame * info_.channels + selection.channel) * info_.stored_bytes();
  std::byte* target = out.data();
  for (std::uint64_t z = region.origin.z; z < region.origin.z + region.size.z; ++z) {
    for (std::uint64_t y = region.origin.y; y < region.origin.y + region.size.y; ++y, target += row_bytes) {
      std::memcpy(target, volume + ((z * info_.size.y + y) * info_.size.x + region.origin.x) * voxel_bytes,
                  row_bytes);
    }
  }
}

}  // namespace pitchlight
