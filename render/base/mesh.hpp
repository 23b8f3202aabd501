#pragma once

#include <glm/vec3.hpp>

#include <array>
#include <cstdint>
#include <vector>

namespace pitchlight {

// In world space. Seen from outside, a triangle's corners run anticlockwise.
struct Mesh {
  using Triangle = std::array<std::uint32_t, 3>;

  std::vector<glm::vec3> points;
  std::vector<Triangle> triangles;
  bool patient_oriented = false, in_millimetres = false;  // As its volume is.
};

}  // namespace pitchlight
