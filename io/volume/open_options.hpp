#pragma once

#include <glm/vec3.hpp>

#include <bit>
#include <cstdint>
#include <optional>
#include <string>

#include "render/base/region.hpp"
#include "render/volume/voxel_type.hpp"

namespace pitchlight {

// The layout of a headerless file. What is left out comes from the file's name, or else takes its default.
struct RawOptions {
  std::optional<Size3> size;
  std::optional<VoxelType> type;
  std::optional<std::endian> endian;         // Little.
  std::optional<std::uint64_t> offset;       // Bytes before the first voxel: 0.
  std::optional<std::uint64_t> trailer;      // Bytes after the last voxel: 0.
  std::optional<std::uint64_t> channels;     // Interleaved: 1.
  std::optional<std::uint64_t> row_pitch;    // Bytes: tightly packed.
  std::optional<std::uint64_t> slice_pitch;  // Bytes: tightly packed.

  bool operator==(const RawOptions&) const = default;
};

// What it takes, besides a path, to open the same volume again.
struct OpenOptions {
  RawOptions raw;
  std::optional<glm::dvec3> spacing;  // Replaces the spacing of a file in any format.
  std::string series;                 // A SeriesSummary::id, where a folder holds several.
  std::string axes;                   // What the array's axes are, slowest first, as in "zcyx".
  bool sequence = false;  // The file is one step of a time series, whose others differ from it in a number.
  bool spacing_in_millimetres = false;  // Whatever the file says of its unit.
  bool magnitude = false;               // Of the vector that the channels make, in place of them.
  bool segments_by_place = false;  // The ids of a layered Slicer segmentation count from 1, in its order.

  bool operator==(const OpenOptions&) const = default;
};

}  // namespace pitchlight
