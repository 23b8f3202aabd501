#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "io/volume/formats/formats.hpp"
#include "io/volume/sequence_names.hpp"

// VTK's XML formats. VTK itself is too large a dependency for them.
namespace pitchlight::io {

// Image data and rectilinear grids: .vti and .vtr, and .pvti and .pvtr, whose pieces are files of those.
// Empty for a file that is not VTK's XML.
std::optional<StoredVolume> open_vtk_xml(const Input& input, const Progress& progress);

// The files that a .pvd lists, in the order of their times. Where it lists several parts at a time, `series`
// chooses the part and is then cleared.
StepFiles read_vtk_collection(const std::filesystem::path& path, std::string& series);

}  // namespace pitchlight::io
