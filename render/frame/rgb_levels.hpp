#pragma once

#include <algorithm>

#include "render/cache/lease.hpp"

namespace pitchlight {

// The physical values that an RGB scan shows as black and as full colour. Bytes fill their range; wider types
// seldom do.
inline ValueRange rgb_levels(const Lease& lease) {
  const VolumeInfo& volume = lease.info();
  const double from = volume.to_physical(0), to = volume.to_physical(is_floating(volume.type) ? 1 : 255);
  ValueRange levels{std::min(from, to), std::max(from, to)};
  for (std::uint64_t channel = 0; channel < 3; ++channel) {
    const LeasedField* primary = lease.find({0, channel});
    if (primary != nullptr && primary->contents() != nullptr)
      levels.high = std::max(levels.high, primary->contents()->bulk.high);
  }
  return levels;
}

}  // namespace pitchlight
