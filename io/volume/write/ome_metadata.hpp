#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/volume/write/zarr_level.hpp"

namespace pitchlight::io {

// Whether a scale and a translation, which are all that OME-Zarr 0.5 has, place the volume.
bool is_axis_aligned(const VolumeInfo& info);

// Writes each level's zarr.json, and last the store's. The shards must have been written.
void write_metadata(const std::filesystem::path& store, const std::vector<ZarrLevel>& levels,
                    const std::string& job);

// Whether the store's metadata were written by this job.
bool is_result_of(const std::filesystem::path& store, const std::string& job);

}  // namespace pitchlight::io
