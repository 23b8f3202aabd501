#pragma once

#include "io/base/json.hpp"
#include "io/base/json_writer.hpp"
#include "render/volume/volume_info.hpp"

// The attribute "pitchlight" of a store that we write: what OME-Zarr 0.5 has no place for.
namespace pitchlight::io::zarr {

json::Value own_attributes(const VolumeInfo& info);

// Adds them to what OME's attributes say. Throws InputError.
void apply_own_attributes(const json::Field& own, VolumeInfo& info);

}  // namespace pitchlight::io::zarr
