#pragma once

#include <memory>
#include <stop_token>

#include "render/volume/volume_source.hpp"

namespace pitchlight::io {

// From the least to the greatest number of a type.
ValueRange range_of(VoxelType type);

// `source` with its slope and intercept applied, for formats that have none. Whole numbers stay whole, in the
// narrowest type that is sure to hold them. To find that, it reads a small volume once.
std::shared_ptr<const VolumeSource> in_physical_values(std::shared_ptr<const VolumeSource> source,
                                                       const std::stop_token& stop);

}  // namespace pitchlight::io
