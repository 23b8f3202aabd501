#include "render/select/rows.hpp"

#include <algorithm>
#include <atomic>

#include "render/volume/boxes.hpp"
#include "render/volume/shared_work.hpp"

namespace pitchlight {
namespace {

// Where a chunk is a whole slice, the slices of a block must all stay in the chunk cache.
std::uint64_t slices_in_a_block(const VolumeSource& source) {
  constexpr std::uint64_t usual = 32, most = 128, cached_bytes = 256 << 20;
  const Size3 chunk = source.chunk_size();
  if (chunk.z > 1) return std::min(round_up(usual, chunk.z), most);
  return std::clamp<std::uint64_t>(cached_bytes / (chunk.voxels() * bytes_of(source.info().type)), 2, usual);
}

std::uint64_t cells_met(std::uint64_t first, std::uint64_t count, std::uint64_t side) {
  return divide_up(first + count, side) - first / side;
}

}  // namespace

RowBlocks::RowBlocks(const VolumeSource& source, const Region& region)
    : region_(region),
      rows_(std::min<std::uint64_t>(round_up(64, source.chunk_size().y), 256)),
      slices_(slices_in_a_block(source)),
      across_(cells_met(region.origin.y, region.size.y, rows_)),
      deep_(cells_met(region.origin.z, region.size.z, slices_)),
      voxel_bytes_(bytes_of(source.info().type)) {}

Region RowBlocks::operator[](std::size_t index) const {
  const Index3 corner{region_.origin.x, (region_.origin.y / rows_ + index % across_) * rows_,
                      (region_.origin.z / slices_ + index / across_) * slices_};
  return common_part(region_, {corner, {region_.size.x, rows_, slices_}});
}

std::size_t RowBlocks::index_of(std::uint64_t y, std::uint64_t z) const {
  return (z / slices_ - region_.origin.z / slices_) * across_ + y / rows_ - region_.origin.y / rows_;
}

void RowBlocks::share(const Progress& progress,
                      const std::function<void(std::size_t, const std::stop_token&)>& work) const {
  const std::uint64_t bytes = 2 * region_.size.x * rows_ * slices_ * voxel_bytes_;
  std::atomic<std::size_t> done = 0;
  share_work(count(), bytes, progress.stop, [&](std::size_t index, const std::stop_token& stop) {
    work(index, stop);
    progress.advance(static_cast<double>(++done) / static_cast<double>(count()));
  });
}

BoxRows::BoxRows(const VolumeSource& source, Selection selection, const Region& box,
                 const std::stop_token& stop)
    : source_(source), box_(box), row_bytes_(box.size.x * bytes_of(source.info().type)), values_(box.size.x) {
  const std::uint64_t bytes = checked_product(row_bytes_, box.size.y * box.size.z);
  stored_ = std::make_unique_for_overwrite<std::byte[]>(bytes);
  source.read(box, selection, {stored_.get(), bytes}, stop);
}

std::span<const std::byte> BoxRows::stored(std::uint64_t y, std::uint64_t z) const {
  return {&stored_[((z - box_.origin.z) * box_.size.y + y - box_.origin.y) * row_bytes_], row_bytes_};
}

std::span<double> BoxRows::values(std::uint64_t y, std::uint64_t z) {
  decode_physical(source_, stored(y, z), values_);
  return values_;
}

double BoxRows::value(Index3 voxel) const {
  const std::uint64_t bytes = bytes_of(source_.info().type);
  double found = 0;
  decode_physical(source_, stored(voxel.y, voxel.z).subspan((voxel.x - box_.origin.x) * bytes, bytes),
                  {&found, 1});
  return found;
}

}  // namespace pitchlight
