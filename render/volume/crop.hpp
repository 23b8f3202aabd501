#pragma once

#include "render/volume/volume_info.hpp"

namespace pitchlight {

// A crop, which is in fractions of the drawn box, in index space.
Box cropped_box(const Box& crop, Size3 whole);

}  // namespace pitchlight
