#include "render/cpu/host_grid.hpp"

#include <tbb/combinable.h>
#include <tbb/parallel_for.h>

#include <algorithm>

namespace pitchlight::cpu {
namespace {

// Calls `visit(cell, offset)` for every cell, on all cores.
template <class Visit>
void for_each_cell(const kernel::SkipGridView& grid, const Visit& visit) {
  tbb::parallel_for(0, grid.size.z * grid.size.y, [&](int row) {
    kernel::Int3 cell{0, row % grid.size.y, row / grid.size.y};
    for (std::size_t offset = grid.offset_of(cell); cell.x < grid.size.x; ++cell.x, ++offset)
      visit(cell, offset);
  });
}

}  // namespace

HostGrid::HostGrid(HostTexels texels, VoxelType texel)
    : size_(grid_size({static_cast<std::uint64_t>(texels.size.x), static_cast<std::uint64_t>(texels.size.y),
                       static_cast<std::uint64_t>(texels.size.z)})),
      texel_bytes_(static_cast<int>(bytes_of(texel))),
      ranges_(size_.voxels() * 2 * texel_bytes_),
      cells_(size_.voxels() + 1),  // Vector loads read one cell further.
      scratch_(size_.voxels()) {
  visit_texel(texel, [&]<class Texel>(Texel) {
    const HostTexture<Texel> texture(texels, false);
    const std::span pairs(reinterpret_cast<kernel::RangesView::Pair<Texel>*>(ranges_.data()), size_.voxels());
    for_each_cell(view(), [&](kernel::Int3 cell, std::size_t offset) {
      pairs[offset] = kernel::measure_cell<Texel>(
          cell, texels.size, [&](int x, int y, int z) { return texture.texel(x, y, z); });
    });
    for (const auto& pair : pairs)
      range_ = {std::min<float>(range_.low, pair.low), std::max<float>(range_.high, pair.high)};
  });
}

void HostGrid::classify(const kernel::CellRules& rules, const kernel::TransferView& transfer) {
  const kernel::SkipGridView grid = view();
  const std::ptrdiff_t row = grid.size.x, slice = row * grid.size.y;
  for_each_cell(grid, [&](kernel::Int3, std::size_t i) {
    scratch_[i] = kernel::classify_cell(rules, transfer, grid.ranges.at(i));
  });
  for_each_cell(grid, [&](kernel::Int3 cell, std::size_t i) {
    cells_[i] = kernel::spread_cell(&scratch_[i], 1, cell.x, grid.size.x);
  });
  for_each_cell(grid, [&](kernel::Int3 cell, std::size_t i) {
    scratch_[i] = kernel::spread_cell(&cells_[i], row, cell.y, grid.size.y);
  });
  for_each_cell(grid, [&](kernel::Int3 cell, std::size_t i) {
    cells_[i] = kernel::spread_cell(&scratch_[i], slice, cell.z, grid.size.z);
  });
}

kernel::SkipGridView HostGrid::view() const {
  return {cells_.data(), {ranges_.data(), texel_bytes_}, to_int3(size_)};
}

std::vector<std::uint64_t> count_histogram(HostTexels texels, VoxelType texel, kernel::Binning binning) {
  using Counts = std::vector<std::uint64_t>;
  tbb::combinable<Counts> partial([&] { return Counts(binning.bins); });
  const std::size_t slice_texels = static_cast<std::size_t>(texels.size.x) * texels.size.y;
  visit_texel(texel, [&]<class Texel>(Texel) {
    tbb::parallel_for(0, texels.size.z, [&](int z) {
      Counts& counts = partial.local();
      for (const float value :
           std::span(reinterpret_cast<const Texel*>(texels.data) + z * slice_texels, slice_texels)) {
        if (!std::isnan(value)) ++counts[binning.bin_of(value)];
      }
    });
  });
  Counts total(binning.bins);
  partial.combine_each(
      [&](const Counts& counts) { std::ranges::transform(total, counts, total.begin(), std::plus()); });
  return total;
}

}  // namespace pitchlight::cpu
