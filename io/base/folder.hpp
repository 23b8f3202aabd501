#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace pitchlight::io {

using Paths = std::vector<std::filesystem::path>;

// Whether the name ends in ".gz" or ".bz2", in any case.
bool is_named_compressed(const std::filesystem::path& path);

// In lower case, with the dot, and looking through those two: ".nii" for BRAIN.NII.GZ.
std::string extension_of(const std::filesystem::path& path);

// The name before that extension.
std::string stem_of(const std::filesystem::path& path);

// The folder that holds `path`, which is "." for a bare name.
std::filesystem::path folder_of(const std::filesystem::path& path);

// The ordinary files in `folder` and up to `depth` levels below it, in natural order. Hidden ones, such as
// the "._" twins that macOS leaves, are left out.
Paths files_in(const std::filesystem::path& folder, int depth = 0);

// The file of this name beside `path`, in any case, and compressed if that is all there is.
std::optional<std::filesystem::path> find_beside(const std::filesystem::path& path, const std::string& name);

// The data file that `header` calls `name`. The header may come from Windows, or have been moved with its
// data since it was written. Throws InputError where there is no such file.
std::filesystem::path find_data_file(const std::filesystem::path& header, std::string_view name);

// The data files for a line such as "slice.%03d 1 93 1": a pattern, first, last and step.
bool is_numbered_pattern(std::string_view line);
Paths find_numbered_files(const std::filesystem::path& header, std::string_view line);

}  // namespace pitchlight::io
