#pragma once

#include <filesystem>

#include "render/base/progress.hpp"

namespace pitchlight::io {

// Compresses on all cores, into one gzip member, which every reader takes.
void gzip_file(const std::filesystem::path& from, const std::filesystem::path& to, const Progress& progress);

}  // namespace pitchlight::io
