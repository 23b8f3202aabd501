#include "render/volume/array_source.hpp"

#include <tbb/parallel_for.h>

#include <cstring>

#include "render/volume/memory_source.hpp"

namespace pitchlight {
namespace {

// A caller's array need not be aligned, hence the copies.
template <class Voxel>
void gather_row(const kernel::StridedVoxels& voxels, const std::byte* from, std::span<std::byte> row) {
  for (std::size_t at = 0; at < row.size(); at += sizeof(Voxel), from += voxels.x) {
    if (voxels.narrow == kernel::Narrow::no) {
      std::memcpy(&row[at], from, sizeof(Voxel));
      continue;
    }
    std::uint16_t bits = 0;
    std::memcpy(&bits, from, sizeof bits);
    const float value = kernel::widened(bits, voxels.narrow);
    std::memcpy(&row[at], &value, sizeof value);
  }
}

std::int64_t as_signed(std::uint64_t count) {
  return static_cast<std::int64_t>(count);
}

}  // namespace

kernel::StridedVoxels ArrayLayout::from(Index3 origin, Selection selection) const {
  kernel::StridedVoxels part = voxels;
  part.first = voxels.at(as_signed(origin.x), as_signed(origin.y), as_signed(origin.z)) +
               as_signed(selection.channel) * channel + as_signed(selection.frame) * step;
  return part;
}

ArrayLayout packed_layout(const std::byte* first, const VolumeInfo& info) {
  const std::int64_t voxel = as_signed(bytes_of(info.type)), row = voxel * as_signed(info.size.x);
  return {{first, voxel, row, row * as_signed(info.size.y), static_cast<int>(voxel), kernel::Narrow::no},
          as_signed(info.stored_bytes()),
          as_signed(checked_product(info.stored_bytes(), info.channels))};
}

void ArraySource::read_voxels(const Region& region, Selection selection, std::span<std::byte> out,
                              const std::stop_token& /*stop*/) const {
  const kernel::StridedVoxels voxels = layout_.from(region.origin, selection);
  const std::uint64_t row_bytes = region.size.x * bytes_of(info_.type);
  for (std::uint64_t index = 0; index < region.size.y * region.size.z; ++index) {
    const std::byte* from = voxels.at(0, as_signed(index % region.size.y), as_signed(index / region.size.y));
    const std::span row = out.subspan(index * row_bytes, row_bytes);
    if (voxels.x == voxels.bytes && voxels.narrow == kernel::Narrow::no) {
      std::memcpy(row.data(), from, row_bytes);
    } else {
      visit_type(info_.type, [&]<class Voxel>(Voxel) { gather_row<Voxel>(voxels, from, row); });
    }
  }
}

SharedSource snapshot_of(const VolumeSource& source) {
  const VolumeInfo& info = source.info();
  const std::uint64_t slices = checked_product(info.size.z, checked_product(info.channels, info.frames)),
                      slice_bytes = info.stored_bytes() / info.size.z;
  std::vector<std::byte> voxels(checked_product(slices, slice_bytes));
  tbb::parallel_for(std::uint64_t{0}, slices, [&](std::uint64_t slice) {
    const std::uint64_t volume = slice / info.size.z;
    source.read({{0, 0, slice % info.size.z}, {info.size.x, info.size.y, 1}},
                {volume % info.channels, volume / info.channels},
                std::span(voxels).subspan(slice * slice_bytes, slice_bytes));
  });
  return std::make_shared<MemorySource>(info, std::move(voxels), source.byte_order());
}

}  // namespace pitchlight
