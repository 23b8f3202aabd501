#pragma once

#include <glm/common.hpp>
#include <glm/vec4.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

#include "render/cache/texels.hpp"
#include "render/kernel/skip_grid.hpp"
#include "render/scene/transfer_function.hpp"

namespace pitchlight {

// Opacity 1 would be infinite extinction.
inline constexpr double most_opacity = 0.9999;

// A transfer function over the values that a texture returns.
struct TransferCurve {
  const TransferFunction& transfer;
  const TexelFormat& format;

  glm::dvec4 tint(double value) const;
  glm::dvec4 density(double value) const { return density_of(tint(value)); }

  // The ends of `values` and the points between them, in order.
  std::vector<double> corners(kernel::ValueRange values) const;

  // Colour times base-2 extinction, and that extinction.
  static glm::dvec4 density_of(glm::dvec4 tint) {
    return glm::dvec4(glm::dvec3(tint), 1) * -std::log2(1 - std::min(tint.a, most_opacity));
  }
};

kernel::Tint to_tint(glm::dvec4 value);

// In size.
inline double largest_part(glm::dvec4 value) {
  const glm::dvec4 size = glm::abs(value);
  return std::max({size.r, size.g, size.b, size.a});
}

}  // namespace pitchlight
