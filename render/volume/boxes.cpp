#include "render/volume/boxes.hpp"

#include <glm/common.hpp>

#include <cstring>

namespace pitchlight {
namespace {

Counts3 end_of(const Region& region) {
  return counts_of(region.origin) + counts_of(region.size);
}

}  // namespace

Size3 cells_across(Size3 size, Size3 cell) {
  return {divide_up(size.x, cell.x), divide_up(size.y, cell.y), divide_up(size.z, cell.z)};
}

Region common_part(const Region& a, const Region& b) {
  const Counts3 low = glm::max(counts_of(a.origin), counts_of(b.origin));
  return {as_index(low), as_size(glm::min(end_of(a), end_of(b)) - low)};
}

Region cell_around(Index3 voxel, Size3 cell, Size3 whole) {
  return common_part({as_index(counts_of(voxel) / counts_of(cell) * counts_of(cell)), cell}, {{}, whole});
}

std::vector<Region> cut_into_cells(const Region& region, Size3 cell) {
  const Counts3 first = counts_of(region.origin) / counts_of(cell) * counts_of(cell), end = end_of(region);
  std::vector<Region> parts;
  for (std::uint64_t z = first.z; z < end.z; z += cell.z) {
    for (std::uint64_t y = first.y; y < end.y; y += cell.y) {
      for (std::uint64_t x = first.x; x < end.x; x += cell.x)
        parts.push_back(common_part({{x, y, z}, cell}, region));
    }
  }
  return parts;
}

void copy_common_part(std::span<const std::byte> from, const Region& from_region, std::span<std::byte> to,
                      const Region& to_region) {
  const auto [origin, size] = common_part(from_region, to_region);
  const std::uint64_t voxel_bytes = from.size() / from_region.size.voxels();
  const auto offset = [voxel_bytes, x = origin.x](const Region& box, std::uint64_t y, std::uint64_t z) {
    return (((z - box.origin.z) * box.size.y + y - box.origin.y) * box.size.x + x - box.origin.x) *
           voxel_bytes;
  };
  for (std::uint64_t z = origin.z; z < origin.z + size.z; ++z) {
    for (std::uint64_t y = origin.y; y < origin.y + size.y; ++y)
      std::memcpy(&to[offset(to_region, y, z)], &from[offset(from_region, y, z)], size.x * voxel_bytes);
  }
}

bool is_uniform(std::span<const std::byte> voxels, std::uint64_t voxel_bytes) {
  return std::memcmp(voxels.data(), voxels.data() + voxel_bytes, voxels.size() - voxel_bytes) == 0;
}

}  // namespace pitchlight
