#pragma once

#include "app/capture/saved_voxels.hpp"

namespace pitchlight {

bool can_show_layout(const trace::Write& write);  // Its source has rows enough.

// Where the bytes of a copy's source plainly have another type, row length, slice height or order of axes
// than the call gives them.
std::optional<copy3d::Finding> layout_mismatch(const SavedBytes& source, const trace::Write& write,
                                               const trace::CapturedVolume& volume,
                                               const trace::RecordedCall& call);

}  // namespace pitchlight
