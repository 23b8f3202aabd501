#pragma once

#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "cuda/trace/event.hpp"

namespace pitchlight::trace {

// The file that a capture's voxels are appended to, by every traced process. A piece that this process has
// saved before is not saved again, so a volume that is filled slab by slab takes its size about once.
class VoxelFile {
 public:
  VoxelFile(int descriptor, std::uint64_t limit) : descriptor_(descriptor), limit_(limit) {}

  // Extends `runs` by where the bytes now lie.
  Omission append(std::span<const std::byte> bytes, std::vector<Run>& runs);
  bool could_hold(std::uint64_t bytes) const;

 private:
  int descriptor_;  // Open for as long as the process lives.
  std::uint64_t limit_;
  mutable std::mutex mutex_;
  bool full_ = false;
  std::unordered_map<std::uint64_t, std::uint64_t> offsets_;  // By the hash of a piece.
};

}  // namespace pitchlight::trace
