#pragma once

#include <filesystem>
#include <string_view>

#include "io/volume/data/stored_volume.hpp"
#include "render/base/progress.hpp"

namespace pitchlight::io {

// NumPy's zip file of arrays. `series` names one, or is empty for the largest volume. An array that is not
// compressed is streamed from the file.
StoredVolume open_npz(const std::filesystem::path& path, std::string_view series, const Progress& progress);

}  // namespace pitchlight::io
