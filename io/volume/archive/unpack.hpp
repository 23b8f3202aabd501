#pragma once

#include <filesystem>

#include "io/volume/archive/archive_reader.hpp"

namespace pitchlight::io {

// Writes the archive's ordinary files into the new folder `into`, and nowhere else. Throws InputError for an
// archive that names a place outside itself, or holds more than the limits allow.
void unpack(const std::filesystem::path& archive, ArchiveKind kind, const std::filesystem::path& into,
            const Progress& progress);

}  // namespace pitchlight::io
