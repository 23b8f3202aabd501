#pragma once

#include <vector>

#include "render/cpu/host_texture.hpp"
#include "render/frame_planner.hpp"

namespace pitchlight::cpu {

// The skipping grid in host memory.
class HostGrid {
 public:
  // Measures the range of every cell.
  HostGrid(HostTexels texels, VoxelType texel);

  TexelRange range() const { return range_; }
  void classify(const kernel::CellRules& rules, const kernel::TransferView& transfer);
  kernel::SkipGridView view() const;

 private:
  Size3 size_;
  int texel_bytes_;
  TexelRange range_;
  std::vector<std::byte> ranges_;
  std::vector<kernel::Cell> cells_, scratch_;
};

// Counts the finite texels into bins.
std::vector<std::uint64_t> count_histogram(HostTexels texels, VoxelType texel, kernel::Binning binning);

}  // namespace pitchlight::cpu
