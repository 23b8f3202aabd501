#pragma once

#include <algorithm>

#include "render/volume_info.hpp"

namespace pitchlight {

// The physical values that an RGB volume shows as black and as full colour.
struct RgbLevels {
  double black, full;
};

// `greatest` is the greatest physical value of the three primaries. Bytes fill their range; wider types
// seldom do.
inline RgbLevels rgb_levels(const VolumeInfo& volume, double greatest) {
  const bool fractional = volume.type == VoxelType::float32 || volume.type == VoxelType::float64;
  const double from = volume.to_physical(0), to = volume.to_physical(fractional ? 1 : 255);
  return {std::min(from, to), std::max({from, to, greatest})};
}

}  // namespace pitchlight
