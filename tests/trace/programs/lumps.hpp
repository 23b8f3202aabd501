#pragma once

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

namespace pitchlight::testing {

// A volume that resembles a scan: overlapping balls with soft edges, and a little noise.
inline std::vector<float> lumps(std::size_t width, std::size_t height, std::size_t depth) {
  std::mt19937 random(1);
  const auto fraction = [&] { return static_cast<float>(random() % 10'000) / 10'000; };
  std::vector<float> voxels(width * height * depth);
  for (float& voxel : voxels) voxel = fraction();
  for (int ball = 0; ball < 24; ++ball) {
    const float x = fraction() * static_cast<float>(width), y = fraction() * static_cast<float>(height),
                z = fraction() * static_cast<float>(depth), radius = 4 + 8 * fraction(),
                value = 40 + 60 * fraction();
    for (std::size_t i = 0; i < voxels.size(); ++i) {
      const std::size_t line = i / width, slice = line / height;
      const float distance = std::hypot(static_cast<float>(i % width) - x,
                                        static_cast<float>(line % height) - y, static_cast<float>(slice) - z);
      voxels[i] += value * std::clamp((radius - distance) / 2, 0.0F, 1.0F);
    }
  }
  return voxels;
}

}  // namespace pitchlight::testing
