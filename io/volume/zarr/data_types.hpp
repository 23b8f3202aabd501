#pragma once

#include <bit>
#include <utility>

#include "io/base/json.hpp"
#include "io/volume/data/stored_type.hpp"
#include "render/volume/chunk_cache.hpp"

// Each throws InputError for what is not a real number or a boolean.
namespace pitchlight::io::zarr {

StoredType parse_type_name(const json::Field& name);                           // "uint16"
std::pair<StoredType, std::endian> parse_numpy_type(const json::Field& code);  // "<u2"

StoredVoxel parse_fill(const json::Field& value, StoredType type, std::endian order);

}  // namespace pitchlight::io::zarr
