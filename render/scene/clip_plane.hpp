#pragma once

#include <glm/vec3.hpp>

namespace pitchlight {

// In world space. Cuts away the side that the normal points to.
struct ClipPlane {
  bool enabled = false;
  glm::dvec3 point{0.0};
  glm::dvec3 normal{0, -1, 0};

  bool operator==(const ClipPlane&) const = default;
};

}  // namespace pitchlight
