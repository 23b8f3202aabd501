#include "cuda/trace/injection/voxel_file.hpp"

#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

namespace pitchlight::trace {
namespace {

constexpr std::size_t piece_bytes = std::size_t{64} << 10;

}  // namespace

Omission VoxelFile::append(std::span<const std::byte> bytes, std::vector<Run>& runs) {
  const std::lock_guard lock(mutex_);
  for (std::size_t done = 0; done < bytes.size(); done += piece_bytes) {
    const auto piece = bytes.subspan(done, std::min(piece_bytes, bytes.size() - done));
    const std::uint64_t hash = XXH3_64bits(piece.data(), piece.size());
    if (!offsets_.contains(hash)) {
      full_ = full_ || lseek(descriptor_, 0, SEEK_END) + piece.size() > limit_;
      if (full_) return Omission::over_limit;
      if (write(descriptor_, piece.data(), piece.size()) != static_cast<ssize_t>(piece.size()))
        return Omission::unwritable;
      offsets_[hash] = lseek(descriptor_, 0, SEEK_CUR) - piece.size();
    }
    const std::uint64_t offset = offsets_[hash];
    if (runs.empty() || runs.back().offset + runs.back().size != offset) runs.push_back({offset, 0});
    runs.back().size += piece.size();
  }
  return Omission::none;
}

bool VoxelFile::could_hold(std::uint64_t bytes) const {
  const std::lock_guard lock(mutex_);
  return !full_ && bytes <= limit_;
}

}  // namespace pitchlight::trace
