#pragma once

#include <filesystem>

#include "io/volume/formats/formats.hpp"

// Formats that are known but not read. Each function returns for anything else, and otherwise throws an
// InputError that names the format and a way to convert it.
namespace pitchlight::io {

// By the file's signature or, failing that, its extension.
void refuse_foreign_file(const Input& input);

// A format that is a folder, such as N5.
void refuse_foreign_store(const std::filesystem::path& folder);

// A folder with a scan in such a format in it.
void refuse_foreign_contents(const std::filesystem::path& folder);

}  // namespace pitchlight::io
