#include "render/frame/transfer_curve.hpp"

#include <glm/common.hpp>

#include <algorithm>

namespace pitchlight {

glm::dvec4 TransferCurve::tint(double value) const {
  const double physical = format.value_to_physical(value);
  return glm::clamp(glm::dvec4(transfer.colour_at(physical), transfer.opacity_at(physical)), 0.0, 1.0);
}

std::vector<double> TransferCurve::corners(kernel::ValueRange values) const {
  std::vector<double> found{values.low, values.high};
  const auto add = [&](double physical) {
    const double value = format.physical_to_value(physical);
    if (value > values.low && value < values.high) found.push_back(value);
  };
  for (const ColourPoint& point : transfer.colours) add(point.value);
  for (const OpacityPoint& point : transfer.opacities) add(point.value);
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

kernel::Tint to_tint(glm::dvec4 value) {
  const glm::vec4 narrow(value);
  return {{narrow.r, narrow.g, narrow.b}, narrow.a};
}

}  // namespace pitchlight
