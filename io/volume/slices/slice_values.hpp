#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "io/base/folder.hpp"
#include "render/base/progress.hpp"

namespace pitchlight::io {

// The one kind of voxel that a stack's pictures all become, however each is saved.
struct SliceValues {
  std::uint64_t width = 0, height = 0;
  std::uint64_t channels = 1;  // Grey, RGB or RGBA.
  std::uint64_t sample_bytes = 1;
  bool indices = false;   // Into the palette that all share, in place of its colours.
  bool inverted = false;  // That palette runs from white to black.
  std::vector<std::string> notes;

  // Fills `out` with a slice's interleaved values, in the host's byte order. Throws InputError.
  void decode(const std::filesystem::path& slice, std::span<std::byte> out) const;
};

// Reads every header, and pixels only where the pictures may be in colour. A scanner's palette is just a way
// of showing its values. Throws InputError for slices that differ in size.
SliceValues survey_slices(const Paths& slices, bool from_scanner, const Progress& progress);

}  // namespace pitchlight::io
