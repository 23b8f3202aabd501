#include "io/volume/write/whole_reads.hpp"

#include <algorithm>

#include "render/levels/wide_chunks.hpp"
#include "render/volume/boxes.hpp"

namespace pitchlight::io {
namespace {

// It grows as a file runs, so that reads and writes are long.
Size3 cell_for(const VolumeSource& source) {
  constexpr std::uint64_t most_bytes = 16 << 20;
  const Counts3 whole = counts_of(source.info().size);
  Counts3 cell = counts_of(grain_of(source));
  for (int axis = 0; axis < 3; ++axis) {
    while (cell[axis] < whole[axis] &&
           2 * as_size(cell).voxels() * bytes_of(source.info().type) <= most_bytes)
      cell[axis] = std::min(2 * cell[axis], whole[axis]);
  }
  return as_size(cell);
}

}  // namespace

std::uint64_t all_bytes_of(const VolumeInfo& info) {
  return checked_product(info.stored_bytes(), checked_product(info.channels, info.frames));
}

BoxList::BoxList(const Region& region, Size3 cell, VoxelType type)
    : region_(region),
      cell_(cell),
      type_(type),
      first_(as_index(counts_of(region.origin) / counts_of(cell))) {
  const Size3 end = as_size(counts_of(region.origin) + counts_of(region.size));
  across_ = as_size(counts_of(cells_across(end, cell)) - counts_of(first_));
}

BoxList::BoxList(const VolumeSource& source, const Region& region)
    : BoxList(region, cell_for(source), source.info().type) {}

Region BoxList::operator[](std::uint64_t index) const {
  const Counts3 cell(index % across_.x, index / across_.x % across_.y, index / across_.x / across_.y);
  return common_part({as_index((counts_of(first_) + cell) * counts_of(cell_)), cell_}, region_);
}

VoxelBox read_box(const VolumeSource& source, const Region& region, Selection selection,
                  const std::stop_token& stop) {
  VoxelBox box{region, std::vector<std::byte>(region.size.voxels() * bytes_of(source.info().type))};
  read_native(source, region, selection, box.voxels, stop);
  return box;
}

}  // namespace pitchlight::io
