#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "render/volume/volume_source.hpp"

namespace pitchlight {

// As files_of, and with the data files and slices of each step of a sequence.
std::vector<std::filesystem::path> all_files_of(const VolumeSource& source);

// One of `paths` that is a header, data file or slice of `source`, under any name or link.
std::optional<std::filesystem::path> find_file_of(const VolumeSource& source,
                                                  std::span<const std::filesystem::path> paths);

}  // namespace pitchlight
