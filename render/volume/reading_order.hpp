#pragma once

#include <cstdint>
#include <functional>

#include "render/volume/volume_source.hpp"

namespace pitchlight {

// Divides a whole volume into small regions, for many threads to read so that each chunk is decoded once and
// only a few are held at a time.
class ReadingOrder {
 public:
  explicit ReadingOrder(const VolumeSource& source);

  std::uint64_t count() const { return count_; }
  Region operator[](std::uint64_t index) const;  // At the volume's edge it may be empty.

  // The regions from `first` to before `end` may be read in any order, but before those of the next call.
  void each_batch(const std::function<void(std::uint64_t first, std::uint64_t end)>& read) const;

 private:
  Size3 size_;
  Size3 block_;  // Whole chunks.
  Size3 piece_;  // What is read of a block at once.
  std::uint64_t count_ = 0, batch_ = 0;
};

}  // namespace pitchlight
