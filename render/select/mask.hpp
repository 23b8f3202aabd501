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

  bool empty() const { return steps_.empty(); }
  const MaskSteps& steps() const { return steps_; }

  // 1 or 0 for each of the points `first + i * step` in the scan's index space.
  std::vector<std::uint8_t> left_along(glm::dvec3 first, glm::dvec3 step, std::size_t count) const;
  void blank(std::span<double> row, Index3 first) const;  // Puts NaN in place of what is removed.

 private:
  MaskSteps steps_;
  std::vector<std::variant<PlacedLasso, std::shared_ptr<const Parts>>> shapes_;
};

}  // namespace pitchlight
