#pragma once

#include "io/volume/data/stored_volume.hpp"
#include "io/volume/hdf5/objects.hpp"

namespace pitchlight::io::hdf5 {

// HDF5 itself says nothing of what a data set means. This sets the axes of `volume`, its placement and the
// scale of its values from the attributes that imaging programs write.
void follow_conventions(const Object& data_set, StoredVolume& volume);

}  // namespace pitchlight::io::hdf5
