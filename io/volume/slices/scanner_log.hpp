#pragma once

#include <glm/vec3.hpp>

#include <filesystem>
#include <optional>

namespace pitchlight::io {

// What a micro-CT scanner wrote beside its slices.
struct ScannerLog {
  std::filesystem::path path;
  bool names_slices = false;          // It is a reconstruction's, and its name begins theirs.
  std::optional<glm::dvec3> spacing;  // In millimetres. Only SkyScan's logs give that of the saved slices.
};

std::optional<ScannerLog> find_scanner_log(const std::filesystem::path& slice);

}  // namespace pitchlight::io
