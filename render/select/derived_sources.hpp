#pragma once

#include "render/select/mask.hpp"

// Volumes that are worked out from the scan as they are read.
namespace pitchlight {

// A source with NaN, or for labels 0, in place of what a mask for its grid removes. Values keep their slope
// and intercept.
SharedSource masked(SharedSource source, Mask mask, bool labels);
VoxelType masked_type(VoxelType stored);  // Of values.

// The ids of the parts, on the scan's grid as far as their crop reaches.
SharedSource labels_of_parts(const VolumeSource& scan, const PartsRecipe& recipe, const Progress& progress);

// 1 where a voxel is left and 0 where it is removed, on the scan's grid as far as `region` reaches.
SharedSource mask_as_labels(const VolumeInfo& scan, Mask mask, const Region& region);

}  // namespace pitchlight
