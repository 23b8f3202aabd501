#pragma once

#include "io/volume/data/stored_volume.hpp"
#include "io/volume/dicom/stack.hpp"
#include "render/base/progress.hpp"

// DICOM segmentations. Each frame is one segment on one slice, and empty frames are mostly left out.
namespace pitchlight::io::dicom {

bool is_segmentation(const Stack& stack);

// One volume of segment numbers, with their names and colours. Where segments overlap the smaller has the
// voxel, so that none vanishes inside another.
StoredVolume open_segmentation(const Stack& stack, const Progress& progress);

}  // namespace pitchlight::io::dicom
