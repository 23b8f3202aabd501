#pragma once

#include "render/volume/volume_info.hpp"

namespace pitchlight {

// A crop, which is in fractions of the drawn box, in index space.
Box cropped_box(const Box& crop, Size3 whole);

// The smallest region whose voxel centres span a box in index space, as far as the volume reaches. It is two
// voxels thick at least, where the volume is.
Region region_around(const Box& box, Size3 whole);

}  // namespace pitchlight
