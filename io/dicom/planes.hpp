#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <optional>
#include <vector>

#include "io/data/stored_type.hpp"
#include "io/dicom/dicom_file.hpp"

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

// One slice at one time: a frame of a file or, in a Siemens mosaic, a tile of one.
struct Plane {
  const DicomFile* file = nullptr;
  PixelFormat format;
  std::uint64_t frame = 0;
  glm::u64vec2 corner{0}, size{0};  // In the frame, in pixels.

  std::optional<glm::dvec3> position;  // Of the first pixel, in LPS millimetres.
  glm::dvec3 along_row{1, 0, 0}, down_column{0, 1, 0};
  std::optional<glm::dvec2> spacing;  // Along a row, and down a column.
  double slope = 1, intercept = 0;
  std::array<double, 3> sequence{};  // Orders the planes at one position: time, echo, instance.
};

std::uint64_t frame_count(const DicomFile& file);

// The distance between slices that the file states. Negative where they run against the normal.
double stated_slice_spacing(const DicomFile& file);

// For a file that has pixels. Throws InputError where they cannot be what the file says they are.
std::vector<Plane> planes_of(const DicomFile& file);

}  // namespace pitchlight::io::dicom
