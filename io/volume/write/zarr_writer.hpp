#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "io/base/work_folder.hpp"
#include "render/base/progress.hpp"
#include "render/volume/volume_source.hpp"

namespace pitchlight::io {

// Writes sharded OME-Zarr 0.5, a level at a time, and leaves out the shards that an earlier run of the same
// job wrote. The metadata come last, so no reader opens a part. `source` has no slope or intercept. Returns
// sentences for the user.
std::vector<std::string> write_zarr(const std::shared_ptr<const VolumeSource>& source, bool as_labels,
                                    const std::filesystem::path& store, const Job& job,
                                    const Progress& progress);

}  // namespace pitchlight::io
