#include "render/volume/reading_order.hpp"

#include <algorithm>

#include "render/volume/chunk_cache.hpp"

namespace pitchlight {
namespace {

constexpr std::uint64_t voxels_per_read = std::uint64_t{1} << 18;  // They stay in a core's cache.

Size3 count_of(Size3 part, Size3 whole) {
  return {divide_up(whole.x, part.x), divide_up(whole.y, part.y), divide_up(whole.z, part.z)};
}

Index3 origin_of(std::uint64_t index, Size3 part, Size3 whole) {
  const Size3 count = count_of(part, whole);
  return {index % count.x * part.x, index / count.x % count.y * part.y, index / count.x / count.y * part.z};
}

}  // namespace

ReadingOrder::ReadingOrder(const VolumeSource& source) : size_(source.info().size) {
  const Size3 chunk = source.chunk_size();
  block_ = {std::min(chunk.x, size_.x), std::min(chunk.y, size_.y), std::min(chunk.z, size_.z)};
  const auto grow = [&](std::uint64_t& side, std::uint64_t whole) {
    side = std::min(whole, side * std::max<std::uint64_t>(voxels_per_read / block_.voxels(), 1));
  };
  grow(block_.x, size_.x);
  grow(block_.y, size_.y);
  piece_ = {block_.x, std::clamp<std::uint64_t>(voxels_per_read / block_.x, 1, block_.y),
            std::clamp<std::uint64_t>(voxels_per_read / block_.x / block_.y, 1, block_.z)};
  const std::uint64_t pieces = count_of(piece_, block_).voxels();
  count_ = count_of(block_, size_).voxels() * pieces;
  const std::uint64_t block_bytes = block_.voxels() * bytes_of(source.info().type);
  batch_ = pieces == 1 ? count_
                       : pieces * std::max<std::uint64_t>(
                                      ChunkCache::shared().counts().capacity / 2 / block_bytes, 1);
}

Region ReadingOrder::operator[](std::uint64_t index) const {
  const std::uint64_t pieces = count_of(piece_, block_).voxels();
  const Index3 block = origin_of(index / pieces, block_, size_),
               within = origin_of(index % pieces, piece_, block_);
  const Index3 end{std::min(block.x + block_.x, size_.x), std::min(block.y + block_.y, size_.y),
                   std::min(block.z + block_.z, size_.z)};
  const Index3 origin{block.x, std::min(block.y + within.y, end.y), std::min(block.z + within.z, end.z)};
  return {origin,
          {end.x - origin.x, std::min(piece_.y, end.y - origin.y), std::min(piece_.z, end.z - origin.z)}};
}

void ReadingOrder::each_batch(const std::function<void(std::uint64_t, std::uint64_t)>& read) const {
  for (std::uint64_t first = 0; first < count_; first += batch_)
    read(first, std::min(first + batch_, count_));
}

}  // namespace pitchlight
