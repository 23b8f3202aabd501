#pragma once

#include <functional>

#include "render/scene/selection.hpp"

namespace pitchlight {

// A lasso in the index space of a volume.
class PlacedLasso {
 public:
  PlacedLasso(const Lasso& lasso, const VolumeInfo& volume);

  // Calls `visit(from, end)` for each stretch of the points `first + i * step` that lies inside.
  void each_stretch(glm::dvec3 first, glm::dvec3 step, std::size_t count,
                    const std::function<void(std::size_t, std::size_t)>& visit) const;
  bool may_meet(const Box& box) const;  // False where it surely has nothing of it.

 private:
  bool holds(glm::dvec3 seen) const;

  std::vector<glm::dvec2> outline_;
  glm::dmat4x3 to_picture_{0.0};  // Divide by the third number, which is positive in front of the eye.
};

}  // namespace pitchlight
