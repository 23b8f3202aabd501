#pragma once

#include <cstdint>
#include <vector>

#include "render/progress.hpp"
#include "render/volume_source.hpp"

namespace pitchlight {

// The ids above 0 that a segmentation holds, in rising order. NaN is background. Reads all of it on all
// cores, and throws InputError for a value that is no label id.
std::vector<std::int32_t> find_label_ids(const VolumeSource& source, Selection selection,
                                         const Progress& progress = {});

// Throws InputError where a segmentation lies apart from the scan, or has other time steps.
void check_labels_fit(const VolumeInfo& labels, const VolumeInfo& scan);

// What to tell the user of a segmentation with several channels. Empty for any other.
std::string label_channels_note(const VolumeInfo& labels);

// The bounds, in the index space of `to`, of a box in the index space of `from`.
Box bounds_in(const VolumeInfo& to, const VolumeInfo& from, const Box& box);

}  // namespace pitchlight
