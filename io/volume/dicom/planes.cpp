#include "io/volume/dicom/planes.hpp"

#include <fmt/core.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

#include "io/base/text.hpp"
#include "io/volume/dicom/mosaic.hpp"
#include "io/volume/formats/formats.hpp"
#include "io/volume/geometry.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::io::dicom {
namespace {

PixelFormat pixel_format(const DicomFile& file) {
  std::uint32_t bits = file.binary("bits_allocated"_tag, 0);
  if (file.compressed && bits == 12) bits = 16;  // Decoders deliver whole words.
  if (bits == 1 && file.text("modality"_tag) == "SEG") bits = 8;
  const std::string_view photometric = file.text("photometric"_tag);
  const NumberKind whole =
      file.binary("is_signed"_tag, 0) != 0 ? NumberKind::signed_integer : NumberKind::unsigned_integer;
  PixelFormat format{.columns = file.binary("columns"_tag, 0) & 0xffff,
                     .rows = file.binary("rows"_tag, 0) & 0xffff,
                     .samples = file.binary("samples"_tag, 1),
                     .type = {file.pixel_tag == Tag::pixels ? whole : NumberKind::floating, bits / 8},
                     .bits_stored = file.binary("bits_stored"_tag, bits),
                     .luminance_chroma = photometric.starts_with("YBR_FULL")};
  if (format.bits_stored == 0 || format.bits_stored > bits || format.type.kind == NumberKind::floating)
    format.bits_stored = bits;
  // Decoders deliver the stored bits at the bottom of the word.
  format.high_bit = file.binary("high_bit"_tag, 0);
  if (file.compressed || format.high_bit < format.bits_stored || format.high_bit >= bits)
    format.high_bit = format.bits_stored - 1;
  format.planar = !file.compressed && format.samples > 1 && file.binary("planar"_tag, 0) != 0;

  const auto delivered = delivered_type(format.type);
  const bool odd_colour = photometric.starts_with("YBR_PARTIAL") ||
                          (photometric == "YBR_FULL_422" && !file.compressed) ||
                          (format.luminance_chroma && (format.planar || bits != 8 || format.samples != 3));
  if (bits % 8 != 0 || !delivered || stored_type(*delivered) != format.type || format.samples > 4 ||
      odd_colour) {
    refuse(file.path, fmt::format("DICOM pixels of {} sample(s) of {} bits ({}) cannot be read.",
                                  format.samples, bits, photometric));
  }
  if (format.frame_bytes() == 0) refuse(file.path, "The DICOM image has no rows, columns or samples.");
  return format;
}

void check_pixels_present(const DicomFile& file, const PixelFormat& format, std::uint64_t frames) {
  if (file.compressed) {
    if (file.pixels.size() >= frames) return;
    refuse(file.path, fmt::format("The header gives {} frames, but there is data for {} at most.",
                                  grouped(frames), grouped(file.pixels.size())));
  }
  const std::uint64_t expected = holds_bits(file)
                                     ? divide_up(bits_per_frame(file, format.frame_bytes()) * frames, 8)
                                     : format.frame_bytes() * frames;
  const std::uint64_t found = file.pixels.front().bytes;
  // Some writers pad to a block. More than a little left over means that the size is wrong.
  if (found >= expected && found - expected <= std::clamp<std::uint64_t>(format.frame_bytes() / 16, 1, 512))
    return;
  refuse(file.path,
         fmt::format("The pixel data does not match its {}x{}x{} pixels: expected {} bytes, found {}.",
                     format.columns, format.rows, frames, grouped(expected), grouped(found)));
}

Plane frame_plane(const DicomFile& file, const PixelFormat& format, std::uint64_t frame) {
  Plane plane{.file = &file, .format = format, .frame = frame, .size = {format.columns, format.rows}};
  const std::vector<double> position = file.numbers("position"_tag, frame),
                            cosines = file.numbers("orientation"_tag, frame);
  if (position.size() == 3 && cosines.size() == 6) {
    plane.position = {position[0], position[1], position[2]};
    plane.along_row = glm::normalize(glm::dvec3(cosines[0], cosines[1], cosines[2]));
    plane.down_column = glm::normalize(glm::dvec3(cosines[3], cosines[4], cosines[5]));
    if (!(glm::length(glm::cross(plane.along_row, plane.down_column)) > 0.5)) {
      refuse(file.path, "The image's orientation is not two directions at a right angle.");
    }
  }
  for (const Tag tag : {"imager_pixel_spacing"_tag, "pixel_spacing"_tag}) {
    const std::vector<double> spacing = file.numbers(tag, frame);
    // The distance between rows comes first.
    if (!spacing.empty() && spacing.front() > 0 && spacing.back() > 0)
      plane.spacing = {spacing.back(), spacing.front()};
  }
  plane.instance = file.number("instance_number"_tag, 0);
  return plane;
}

// An X-ray or ultrasound film. Other modalities name a frame time for volumes too, for want of another
// choice.
bool is_film(const DicomFile& file, const std::vector<Tag>& increments) {
  return is_one_of(file.text("modality"_tag), "XA RF US") && file.text("slice_spacing"_tag).empty() &&
         file.text("slice_thickness"_tag).empty() && increments.size() == 1 &&
         (increments.front() == "frame_time"_tag || increments.front() == "frame_time_vector"_tag);
}

// How far along the normal each frame lies, in a file that gives one position or none.
std::vector<double> frame_levels(const DicomFile& file, std::uint64_t frames) {
  for (const Tag tag : {"dose_frame_offsets"_tag, "slice_location_vector"_tag}) {
    std::vector<double> offsets = file.numbers(tag);
    if (offsets.size() != frames) continue;
    const double first = offsets.front();
    for (double& offset : offsets) offset -= first;
    return offsets;
  }
  // With no position, the sign of the spacing has no direction to reverse.
  const double stated = stated_slice_spacing(file), step = file.text("position"_tag).empty() ? 1 : stated;
  for (const Tag tag : {"slice_vector"_tag, "angular_view_vector"_tag}) {
    std::vector<double> numbers = file.numbers(tag);
    if (numbers.size() != frames) continue;
    for (double& number : numbers) number = (number - 1) * step;
    return numbers;
  }
  std::vector<double> levels(frames);
  // The elements that hold a value for each frame, slowest first.
  const std::vector<Tag> increments = file.tags_in(file.find("frame_increment"_tag));
  const bool planar_scan = !increments.empty() && std::ranges::all_of(increments, [&](Tag tag) {
    return tag >= "energy_window_vector"_tag && tag <= "time_slice_vector"_tag &&
           file.numbers(tag).size() == frames;
  });
  if (planar_scan || is_film(file, increments)) return levels;
  for (std::uint64_t frame = 0; frame < frames; ++frame) levels[frame] = static_cast<double>(frame) * step;
  return levels;
}

// Dose grids and nuclear medicine give one position, from which the frames follow along the normal.
void spread_frames(const DicomFile& file, std::vector<Plane>& planes) {
  if (find_element(file.tags, "per_frame_groups"_tag) != nullptr) {
    for (Plane& plane : planes)
      plane.level =
          file.binary("in_stack_position"_tag, static_cast<std::uint32_t>(plane.frame), plane.frame);
    return;
  }
  const std::vector<double> levels = frame_levels(file, planes.size());
  for (Plane& plane : planes) {
    plane.level = levels[plane.frame];
    if (plane.position) *plane.position += plane.level * plane.normal();
  }
}

}  // namespace

glm::dvec3 Plane::normal() const {
  return glm::normalize(glm::cross(along_row, down_column));
}

std::uint64_t frame_count(const DicomFile& file) {
  const std::uint64_t frames = std::max<std::uint64_t>(as_count(file.number("frames"_tag, 1), file.path), 1);
  if (frames > max_voxels_per_side)
    refuse(file.path, fmt::format("The size is impossible: {} frames.", grouped(frames)));
  return frames;
}

bool holds_bits(const DicomFile& file) {
  return !file.compressed && file.binary("bits_allocated"_tag, 0) == 1;
}

std::uint64_t bits_per_frame(const DicomFile& file, std::uint64_t pixels) {
  const std::uint64_t frames = frame_count(file), found = file.pixels.front().bytes;
  const auto length = [&](std::uint64_t bits) { return round_up(divide_up(bits * frames, 8), 2); };
  return found != length(pixels) && found == length(round_up(pixels, 8)) ? round_up(pixels, 8) : pixels;
}

double stated_slice_spacing(const DicomFile& file) {
  const double between = file.number("slice_spacing"_tag, 0);
  return usable_spacing(between != 0 ? between : file.number("slice_thickness"_tag, 0));
}

std::vector<Plane> planes_of(const DicomFile& file) {
  const PixelFormat format = pixel_format(file);
  const std::uint64_t frames = frame_count(file);
  check_pixels_present(file, format, frames);
  std::vector<Plane> planes;
  planes.reserve(frames);
  const ValueMap values = value_map(file, format.type, format.bits_stored);
  for (std::uint64_t frame = 0; frame < frames; ++frame) {
    planes.push_back(frame_plane(file, format, frame));
    planes.back().values = with_rescaling(values, file, frame);
  }
  if (frames == 1) return format.samples == 1 ? tiles_of(planes.front()) : planes;
  spread_frames(file, planes);
  return planes;
}

}  // namespace pitchlight::io::dicom
