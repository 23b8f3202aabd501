#include "bench/stand_ins.hpp"

#include <tbb/parallel_for.h>
#include <glm/geometric.hpp>
#include <glm/gtc/noise.hpp>

#include <algorithm>

// Positions run from -1 to 1 along the longest side.
namespace pitchlight::bench {
namespace {

// From 0 outside to 1 inside, over about three voxels.
float solid(float depth) {
  return glm::smoothstep(-0.012f, 0.012f, depth);
}

// A block with two lined bores and cooling fins.
float casting(glm::vec3 p) {
  const glm::vec3 inside = glm::vec3(0.5f + 0.05f * std::sin(p.z * 50), 0.75f, 0.42f) - glm::abs(p);
  const float bore = glm::length(glm::vec2(p.x, std::abs(p.y) - 0.36f)) - 0.26f;
  return solid(std::min({inside.x, inside.y, inside.z, bore})) * (140 + 110 * solid(0.04f - bore));
}

// A pot, a bent trunk and a crown of leaves.
float tree(glm::vec3 p) {
  const float pot = std::min(0.7f - glm::length(glm::vec2(p)), -0.7f - p.z);
  const float trunk =
      std::min(0.1f - 0.05f * p.z - glm::length(glm::vec2(p.x - 0.2f * std::sin(3 * p.z), p.y)), 0.4f - p.z);
  const float crown = 0.8f - glm::length((p - glm::vec3(0, 0, 0.4f)) * glm::vec3(1, 1, 1.7f));
  const float leaves = crown > 0 ? std::min(0.08f * (glm::perlin(p * 14.0f) - 0.25f), crown - 0.02f) : -1;
  return std::max({190 * solid(pot), 130 * solid(trunk), 60 * solid(leaves)});
}

// A turbulent column that widens as it rises.
float plume(glm::vec3 p) {
  const float core = 1 - glm::length(glm::vec2(p)) / (0.45f + 0.2f * p.z);
  if (core < -0.6f) return 0;
  const float eddies = 0.4f * glm::perlin(p * 5.0f) + 0.15f * glm::perlin(p * 13.0f);
  return 230 * std::max(core + eddies, 0.0f) * (0.7f - 0.3f * p.z);
}

}  // namespace

std::vector<std::uint8_t> generate(StandIn kind, Size3 size) {
  const auto field = kind == StandIn::casting ? casting : kind == StandIn::tree ? tree : plume;
  const glm::vec3 extent(size.x, size.y, size.z);
  const float half = std::max({extent.x, extent.y, extent.z}) / 2;
  std::vector<std::uint8_t> voxels(size.voxels());
  tbb::parallel_for(std::uint64_t{0}, size.z * size.y, [&](std::uint64_t row) {
    const std::uint64_t y = row % size.y, z = row / size.y;
    for (std::uint64_t x = 0; x < size.x; ++x) {
      voxels[row * size.x + x] =
          static_cast<std::uint8_t>(std::min(field((glm::vec3(x, y, z) - extent / 2.0f) / half), 255.0f));
    }
  });
  return voxels;
}

}  // namespace pitchlight::bench
