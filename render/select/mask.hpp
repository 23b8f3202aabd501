#pragma once

#include "render/select/lasso.hpp"
#include "render/select/parts.hpp"

namespace pitchlight {

// Which of the scan's voxels are left by a scene's mask steps. Copies share their parts.
class Mask {
 public:
  Mask() = default;  // It leaves them all.
  // Reads the scan once for each threshold, but for those in the steps that `earlier` begins with too.
  // Throws InputError for a step that chooses nothing.
  Mask(const VolumeSource& scan, const MaskSteps& steps, const Progress& progress,
       const Mask* earlier = nullptr);

  // The same mask for the voxels of another grid, whose indices `to_this` takes to this one's.
  Mask for_grid(const glm::dmat4& to_this) const;
  Mask within(const Box& box) const;  // It also removes all outside a box in the scan's index space.

  bool empty() const { return steps_.empty() && !box_; }
  const MaskSteps& steps() const { return steps_; }

  // 1 or 0 for each of `count` voxels of its grid, along x from `first`.
  std::vector<std::uint8_t> left_along(glm::dvec3 first, std::size_t count) const;
  BoxBits left_in(const Region& box) const;

 private:
  MaskSteps steps_;
  std::vector<std::variant<PlacedLasso, std::shared_ptr<const Parts>>> shapes_;
  glm::dmat4 to_scan_{1.0};
  std::optional<Box> box_;
};

}  // namespace pitchlight
