#pragma once

#include "io/volume/open_options.hpp"
#include "pitchlight/pitchlight.h"
#include "render/volume/volume_source.hpp"

namespace pitchlight::api {

// An array that the caller reads a chunk at a time, so that it can be streamed as a store is.
SharedSource lazy_array(const pitchlight_array& array, const OpenOptions& options, const std::string& name);

}  // namespace pitchlight::api
