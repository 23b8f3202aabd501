#pragma once

#include <functional>
#include <span>
#include <vector>

#include "render/base/region.hpp"
#include "render/kernel/box_work.hpp"

namespace pitchlight {

// Which voxels of a box are chosen. Indices are the volume's.
class BoxBits {
 public:
  using MarkRow = std::function<void(Index3 first, std::span<std::uint8_t> chosen)>;  // With 1 or 0.

  BoxBits(const Region& box, bool chosen);
  BoxBits(const Region& box, const MarkRow& mark);

  const Region& box() const { return box_; }
  // Each row starts a word, at its lowest bit. Bits beyond the row must stay 0.
  std::span<std::uint64_t> words() { return words_; }
  std::span<const std::uint64_t> row(std::uint64_t y, std::uint64_t z) const;  // Empty outside the box.
  bool at(Index3 voxel) const;                                                 // False outside the box.

  BoxBits& operator&=(const BoxBits& other);  // Of the same box.

  std::vector<kernel::GroupRun> runs() const;  // In the order of the voxels, and all of group 0.

 private:
  Region box_;
  std::uint64_t row_words_;
  std::vector<std::uint64_t> words_;
};

}  // namespace pitchlight
