#pragma once

#include <glm/vec3.hpp>

#include <cstdint>

#include "tests/support/scratch.hpp"

// A raw uint16 volume of 45x37x29 voxels that holds an off-centre ball. Its value falls by 100 a voxel from
// `peak` at the centre to 0.
namespace pitchlight::testing::ball {

inline constexpr glm::dvec3 centre{25, 17, 14};
inline constexpr double usual_peak = 1300;

std::uint16_t value_at(glm::dvec3 index, double peak = usual_peak);
std::string bytes(double peak = usual_peak);

// Named so that it opens with no flags.
std::filesystem::path write(const Scratch& scratch, const std::string& name = "ball",
                            double peak = usual_peak);

}  // namespace pitchlight::testing::ball
