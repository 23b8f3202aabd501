#include "tests/support/ball_file.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace pitchlight::testing::ball {

std::uint16_t value_at(glm::dvec3 index, double peak) {
  return static_cast<std::uint16_t>(std::lround(std::max(0.0, peak - 100 * glm::distance(index, centre))));
}

std::string bytes(double peak) {
  std::string content;
  for (int i = 0; i < 45 * 37 * 29; ++i) {
    const glm::ivec3 index(i % 45, i / 45 % 37, i / (45 * 37));
    const std::uint16_t value = value_at(index, peak);
    content += {static_cast<char>(value & 255), static_cast<char>(value >> 8)};
  }
  return content;
}

std::filesystem::path write(const Scratch& scratch, const std::string& name, double peak) {
  return scratch.write(name + "_45x37x29_uint16.raw", bytes(peak));
}

}  // namespace pitchlight::testing::ball
