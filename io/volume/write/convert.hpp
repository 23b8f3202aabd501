#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "io/base/work_folder.hpp"
#include "io/volume/open_options.hpp"
#include "render/base/progress.hpp"
#include "render/volume/volume_source.hpp"

namespace pitchlight::io {

struct Conversion {
  std::filesystem::path input;
  OpenOptions options;
  std::filesystem::path output;  // Its name gives the format.
  bool as_labels = false;        // The values are ids, though the file may not say so.
};

// Throws UsageError for a name that no format that can be written has.
void check_output_name(const std::filesystem::path& output);

// Writes every channel and time step of `source`, which was opened from the conversion's input, or goes on
// where the same conversion stopped. Returns sentences on what the format could not hold. A team shares
// the shards of a store, and leaves a single file to its leader.
std::vector<std::string> convert(const std::shared_ptr<const VolumeSource>& source,
                                 const Conversion& conversion, const Progress& progress = {},
                                 Team* team = nullptr);

}  // namespace pitchlight::io
