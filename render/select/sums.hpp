#pragma once

#include <cmath>
#include <span>

#include "render/kernel/tally.hpp"
#include "render/volume/boxes.hpp"

namespace pitchlight {

// What the statistics of a set of voxels are made from. Those of two sets can be added.
class Sums {
 public:
  Sums() = default;
  Sums(const kernel::Tally& tally, Index3 origin);  // Of the box that was tallied.

  void add_run(Index3 first,
               std::span<const double> values);  // Along x. NaN counts as a voxel with no value.
  void add(const Sums& other);

  std::uint64_t voxels() const { return voxels_; }
  glm::dvec3 centroid() const { return index_sum_ / static_cast<double>(voxels_); }  // In index space.

  // These are NaN where no voxel has a value.
  double mean() const { return pivot_ + sum_ / valued_; }
  double deviation() const;  // Over n.
  double least() const { return valued_ > 0 ? least_ : NAN; }
  double greatest() const { return valued_ > 0 ? greatest_ : NAN; }

 private:
  std::uint64_t voxels_ = 0;
  glm::dvec3 index_sum_{0.0};
  // Values count from the first one, or a large offset would swallow their spread.
  double valued_ = 0, pivot_ = 0, sum_ = 0, squares_ = 0;
  double least_ = HUGE_VAL, greatest_ = -HUGE_VAL;
};

}  // namespace pitchlight
