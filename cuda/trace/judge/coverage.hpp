#pragma once

#include "copy3d/finding.hpp"
#include "cuda/trace/rows.hpp"

namespace pitchlight::trace {

// How much of an array copies have written. Only slabs are followed: an array that is filled brick by brick
// is an atlas, whose gaps are meant.
class Coverage {
 public:
  Coverage() = default;
  explicit Coverage(const copy3d::Memory& array)
      : size_(rows_of(array).size), element_(array.element_size.value()) {}

  void add(copy3d::Triple origin, copy3d::Triple box);  // x in bytes.
  void lose_track() { lost_ = true; }                   // Something may have written any of it.

  bool is_untouched() const { return !lost_ && furthest_ == copy3d::Triple{}; }
  std::optional<copy3d::Finding> width_in_bytes() const;
  std::optional<copy3d::Finding> gap() const;

 private:
  copy3d::Triple size_, furthest_;
  std::uint64_t element_ = 0;
  bool lost_ = false, in_bricks_ = false;
  std::size_t axis_ = 2;      // Along which the slabs are stacked.
  std::vector<bool> filled_;  // Along that axis.
};

}  // namespace pitchlight::trace
