#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/volume/data/stored_type.hpp"
#include "io/volume/dicom/dicom_file.hpp"
#include "io/volume/dicom/value_map.hpp"

namespace pitchlight::io::dicom {

// How the frames of one file are stored.
struct PixelFormat {
  std::uint64_t columns = 0, rows = 0, samples = 1;
  StoredType type;
  std::uint32_t bits_stored = 0, high_bit = 0;
  bool planar = false;  // Each colour is a picture of its own.
  bool luminance_chroma = false;

  std::uint64_t row_bytes() const { return columns * type.bytes * (planar ? 1 : samples); }
  std::uint64_t frame_bytes() const { return columns * rows * samples * type.bytes; }
};

// One slice at one time: a frame of a file or, in a mosaic, a tile of one.
struct Plane {
  const DicomFile* file = nullptr;
  PixelFormat format;
  std::uint64_t frame = 0;
  glm::u64vec2 corner{0}, size{0};  // In the frame, in pixels.

  std::optional<glm::dvec3> position;  // Of the first pixel, in LPS millimetres.
  glm::dvec3 along_row{1, 0, 0}, down_column{0, 1, 0};
  std::optional<glm::dvec2> spacing;  // Along a row, and down a column.
  ValueMap values;
  double instance = 0;  // The file's number in its series.
  double level = 0;  // Along the normal from the file's first frame, where frames have no place of their own.

  std::string_view assumption;  // A note for the user, where the file leaves the plane's place open.
  bool may_be_filler = false;   // A tile that may only fill up its mosaic, in which case it is blank.

  glm::dvec3 normal() const;
  glm::dvec2 pixel_size() const { return spacing.value_or(glm::dvec2(1.0)); }
  std::string file_name() const { return file->path.filename().string(); }
};

using Slice = std::vector<Plane>;  // The planes at one position.

std::uint64_t frame_count(const DicomFile& file);

// Whether this is a segmentation with eight pixels in a byte. Its format is that of one pixel a byte.
bool holds_bits(const DicomFile& file);
// From one of its frames to the next. They should follow with no gap, but some writers begin each with a
// byte.
std::uint64_t bits_per_frame(const DicomFile& file, std::uint64_t pixels);

// The distance between slices that the file states. Negative where they run against the normal.
double stated_slice_spacing(const DicomFile& file);

// For a file that has pixels. Throws InputError where they cannot be what the file says they are.
std::vector<Plane> planes_of(const DicomFile& file);

}  // namespace pitchlight::io::dicom
