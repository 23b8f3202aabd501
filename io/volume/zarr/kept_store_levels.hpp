#pragma once

#include "io/volume/open_options.hpp"
#include "io/volume/zarr/image.hpp"
#include "render/volume/level_store.hpp"

namespace pitchlight::io::zarr {

// Where the levels that are built for a large store with too few of its own are kept. Null for any other.
std::shared_ptr<LevelStore> kept_levels_of(const Store& store, const Image& image,
                                           const OpenOptions& options);

}  // namespace pitchlight::io::zarr
