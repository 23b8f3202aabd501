#pragma once

#include <filesystem>
#include <string_view>

#include "io/volume/data/stored_volume.hpp"
#include "render/base/progress.hpp"

namespace pitchlight::io {

// It may follow a block of the writer's own, as in MATLAB's files.
bool has_hdf5_signature(std::string_view start);

// An Imaris image, or the data set whose path is `series`. Without one, the file must have an obvious one.
StoredVolume open_hdf5(const std::filesystem::path& path, std::string_view series, const Progress& progress);

}  // namespace pitchlight::io
