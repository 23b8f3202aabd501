#pragma once

#include "render/volume/volume_info.hpp"

namespace pitchlight {

// A crop, which is in fractions of the drawn box, in index space.
Box cropped_box(const Box& crop, Size3 whole);
// The same for what lies around the volume too: a face that has not been moved cuts nothing.
Box cut_box(const Box& crop, Size3 whole);

// The voxels whose centres lie in a box in index space. Empty where there are none.
std::optional<Region> voxels_in(const Box& box, Size3 whole);
// Those of a crop. Throws InputError where there are none.
Region cropped_voxels(const Box& crop, Size3 whole);

}  // namespace pitchlight
