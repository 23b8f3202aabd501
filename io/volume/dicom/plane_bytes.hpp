#pragma once

#include "io/volume/data/stored_volume.hpp"
#include "io/volume/dicom/planes.hpp"
#include "render/base/progress.hpp"

namespace pitchlight::io::dicom {

// Gives `volume`, whose size is set, the pixels of `planes` in their order, with their type and rescaling.
// They stay in their files until they are read. Where a table gives the values, or the rescaling or padding
// differs between planes, the voxels are physical values in float32, with NaN for padding.
void attach_planes(StoredVolume& volume, std::vector<Plane> planes, const Progress& progress);

}  // namespace pitchlight::io::dicom
