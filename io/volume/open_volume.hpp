#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/volume/open_options.hpp"
#include "render/base/progress.hpp"
#include "render/volume/volume_source.hpp"

namespace pitchlight {

// The file has no header, and its name and the options give no layout that fits it.
struct NeedsLayout : InputError {
  using InputError::InputError;
};

// A folder holds nothing that opens as one volume.
struct NoVolumeInFolder : InputError {
  using InputError::InputError;
};

struct SeriesSummary {
  std::string id;           // For OpenOptions::series.
  std::string description;  // Modality and protocol. Never a patient identifier.
  Size3 size;               // Zero where only opening the series would tell.
  std::uint64_t files = 0;
};

// The folder holds several series, and the options choose none of them.
struct NeedsSeries : InputError {
  NeedsSeries(const std::string& message, std::string why, std::vector<SeriesSummary> choices)
      : InputError(message), reason(std::move(why)), series(std::move(choices)) {}

  std::string reason;  // The message without the path and the list.
  std::vector<SeriesSummary> series;
};

// Opens a file, a folder of slices, or a time series: a folder of numbered volumes or a pattern. Uncompressed
// voxels stay on disk until they are read; compressed ones are decoded here, which is what `progress`
// follows. Throws InputError, OutOfMemory or Cancelled.
std::shared_ptr<const VolumeSource> open_volume(const std::filesystem::path& path,
                                                const OpenOptions& options = {},
                                                const Progress& progress = {});

// Whether open_volume would find anything at `path`.
bool volume_exists(const std::filesystem::path& path);

// Every header and data file that a source came from. Empty for one that open_volume did not make.
std::vector<std::filesystem::path> files_of(const VolumeSource& any);

// Lower case, with the dot, some with two (".nii.gz"). DICOM and raw files often have none of them.
std::span<const std::string_view> volume_extensions();

}  // namespace pitchlight
