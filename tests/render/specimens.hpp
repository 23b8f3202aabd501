#pragma once

#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "tests/support/fields.hpp"

// What the tests of first pictures are made of.
namespace pitchlight::testing {

inline constexpr Size3 specimen_size{47, 41, 37};

// 1 inside and 0 outside, with a rim of two voxels.
inline double soft_ball(glm::dvec3 index, glm::dvec3 centre, double radius) {
  return std::clamp(0.5 + (radius - glm::distance(index, centre)) / 2, 0.0, 1.0);
}

inline double two_balls(glm::dvec3 index) {
  return std::max(soft_ball(index, {19, 18, 17}, 10), soft_ball(index, {36, 11, 24}, 5));
}

// Nearly normal, with a deviation of 1, and always the same at one place.
inline double noise_at(glm::dvec3 index) {
  auto bits = static_cast<std::uint64_t>(index.x + 4099 * (index.y + 4111 * index.z)) + 1;
  for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15;
  double sum = 0;
  for (const std::uint8_t byte : std::bit_cast<std::array<std::uint8_t, 8>>(bits)) sum += byte - 127.5;
  return sum / 209;
}

}  // namespace pitchlight::testing
