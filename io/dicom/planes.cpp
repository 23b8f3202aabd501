#include "io/dicom/planes.hpp"

#include <fmt/core.h>
#include <glm/geometric.hpp>

#include <cmath>

#include "io/data/byte_order.hpp"
#include "io/formats/formats.hpp"
#include "io/geometry.hpp"
#include "io/text.hpp"
#include "render/quantities.hpp"

namespace pitchlight::io::dicom {
namespace {

PixelFormat pixel_format(const DicomFile& file) {
  const std::uint32_t bits = file.binary(Tag::bits_allocated, 0);
  const std::string_view photometric = file.text(Tag::photometric);
  const NumberKind whole =
      file.binary(Tag::is_signed, 0) != 0 ? NumberKind::signed_integer : NumberKind::unsigned_integer;
  PixelFormat format{.columns = file.binary(Tag::columns, 0) & 0xffff,
                     .rows = file.binary(Tag::rows, 0) & 0xffff,
                     .samples = file.binary(Tag::samples, 1),
                     .type = {file.pixel_tag == Tag::pixels ? whole : NumberKind::floating, bits / 8},
                     .bits_stored = file.binary(Tag::bits_stored, bits),
                     .luminance_chroma = photometric.starts_with("YBR_FULL")};
  if (format.bits_stored == 0 || format.bits_stored > bits || format.type.kind == NumberKind::floating)
    format.bits_stored = bits;
  // Decoders deliver the stored bits at the bottom of the word.
  format.high_bit = file.binary(Tag::high_bit, 0);
  if (file.compressed || format.high_bit < format.bits_stored || format.high_bit >= bits)
    format.high_bit = format.bits_stored - 1;
  format.planar = !file.compressed && format.samples > 1 && file.binary(Tag::planar, 0) != 0;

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
  const std::uint64_t expected = format.frame_bytes() * frames, found = file.pixels.front().bytes;
  // Some writers pad to a block. More than a little left over means that the size is wrong.
  if (found >= expected && found - expected <= std::clamp<std::uint64_t>(format.frame_bytes() / 16, 1, 512))
    return;
  refuse(file.path,
         fmt::format("The pixel data does not match its {}x{}x{} pixels: expected {} bytes, found {}.",
                     format.columns, format.rows, frames, grouped(expected), grouped(found)));
}

Plane frame_plane(const DicomFile& file, const PixelFormat& format, std::uint64_t frame) {
  Plane plane{.file = &file, .format = format, .frame = frame, .size = {format.columns, format.rows}};
  const std::vector<double> position = file.numbers(Tag::position, frame),
                            cosines = file.numbers(Tag::orientation, frame);
  if (position.size() == 3 && cosines.size() == 6) {
    plane.position = {position[0], position[1], position[2]};
    plane.along_row = glm::normalize(glm::dvec3(cosines[0], cosines[1], cosines[2]));
    plane.down_column = glm::normalize(glm::dvec3(cosines[3], cosines[4], cosines[5]));
    if (!(glm::length(glm::cross(plane.along_row, plane.down_column)) > 0.5)) {
      refuse(file.path, "The image's orientation is not two directions at a right angle.");
    }
  }
  for (const Tag tag : {Tag::imager_pixel_spacing, Tag::pixel_spacing}) {
    const std::vector<double> spacing = file.numbers(tag, frame);
    // The distance between rows comes first.
    if (!spacing.empty() && spacing.front() > 0 && spacing.back() > 0)
      plane.spacing = {spacing.back(), spacing.front()};
  }
  plane.slope = usable_spacing(file.number(Tag::dose_scaling, file.number(Tag::slope, 1, frame)));
  plane.intercept = file.number(Tag::intercept, 0, frame);
  plane.sequence = {file.number(Tag::temporal_position, file.binary(Tag::temporal_index, 0, frame)),
                    file.number(Tag::echo_number, 0), file.number(Tag::instance_number, 0)};
  return plane;
}

// Dose grids and nuclear medicine give one position, from which the frames follow along the normal.
void spread_frames(const DicomFile& file, std::vector<Plane>& planes) {
  if (!planes.front().position || find_element(file.tags, Tag::per_frame_groups) != nullptr) return;
  const std::vector<double> offsets = file.numbers(Tag::dose_frame_offsets);
  for (Plane& plane : planes) {
    const double distance = offsets.size() == planes.size()
                                ? offsets[plane.frame] - offsets.front()
                                : static_cast<double>(plane.frame) * stated_slice_spacing(file);
    *plane.position += distance * glm::cross(plane.along_row, plane.down_column);
  }
}

// The numbers under `name` in Siemens' CSA header. An entry is a name of 64 bytes and five words, the fourth
// of which counts its items. An item is four words, the second its length, and text padded to whole words.
std::vector<double> siemens_numbers(const DicomFile& file, const std::string& name) {
  std::vector<double> numbers;
  for (const Tag tag : {Tag::siemens_image_header, Tag::siemens_image_header_moved}) {
    const std::string_view header = file.value(tag);
    const std::size_t entry = header.find(name + '\0');
    if (entry == std::string_view::npos) continue;
    std::size_t item = entry + 84;
    for (auto left = number_at<std::uint32_t>(header, entry + 76); left > 0 && item + 16 <= header.size();
         --left) {
      const std::size_t length = number_at<std::uint32_t>(header, item + 4);
      const std::string_view text = header.substr(item + 16, length);
      if (const auto number = to_number(text.substr(0, text.find('\0')))) numbers.push_back(*number);
      item += 16 + round_up(length, 4);
    }
    break;
  }
  return numbers;
}

std::vector<Plane> mosaic_tiles(const DicomFile& file, const Plane& whole) {
  const std::vector<double> stated = siemens_numbers(file, "NumberOfImagesInMosaic");
  const std::uint64_t count =
      stated.empty() ? file.binary(Tag::siemens_mosaic_slices, 0) : as_count(stated.front(), file.path);
  const auto across = static_cast<std::uint64_t>(std::ceil(std::sqrt(count)));
  if (count == 0 || count > 4096 || across > std::min(whole.size.x, whole.size.y) || !whole.position ||
      !whole.spacing) {
    refuse(file.path,
           "This Siemens mosaic does not say how its slices lie. Anonymising may have removed that.");
  }
  Plane tile = whole;
  tile.size = whole.size / across;
  // The stated position is that of the whole picture, as if it were centred on the first slice.
  const glm::dvec2 inset = glm::dvec2(whole.size - tile.size) * *whole.spacing / 2.0;
  const glm::dvec3 first = *whole.position + inset.x * whole.along_row + inset.y * whole.down_column;
  glm::dvec3 normal = glm::cross(whole.along_row, whole.down_column);
  const std::vector<double> direction = siemens_numbers(file, "SliceNormalVector");
  if (direction.size() < 3)
    refuse(file.path, "This Siemens mosaic does not say which way its slices run, so it could be mirrored.");
  if (glm::dot(normal, {direction[0], direction[1], direction[2]}) < 0) normal = -normal;

  std::vector<Plane> tiles;
  for (std::uint64_t i = 0; i < count; ++i) {
    tile.corner = glm::u64vec2(i % across, i / across) * tile.size;
    tile.position = first + static_cast<double>(i) * std::abs(stated_slice_spacing(file)) * normal;
    tiles.push_back(tile);
  }
  return tiles;
}

}  // namespace

std::uint64_t frame_count(const DicomFile& file) {
  const std::uint64_t frames = std::max<std::uint64_t>(as_count(file.number(Tag::frames, 1), file.path), 1);
  if (frames > max_voxels_per_side)
    refuse(file.path, fmt::format("The size is impossible: {} frames.", grouped(frames)));
  return frames;
}

double stated_slice_spacing(const DicomFile& file) {
  const double between = file.number(Tag::slice_spacing, 0);
  return usable_spacing(between != 0 ? between : file.number(Tag::slice_thickness, 0));
}

std::vector<Plane> planes_of(const DicomFile& file) {
  const PixelFormat format = pixel_format(file);
  const std::uint64_t frames = frame_count(file);
  check_pixels_present(file, format, frames);
  std::vector<Plane> planes;
  planes.reserve(frames);
  for (std::uint64_t frame = 0; frame < frames; ++frame) planes.push_back(frame_plane(file, format, frame));
  spread_frames(file, planes);
  const bool mosaic = frames == 1 && format.samples == 1 &&
                      std::ranges::count(split(file.text(Tag::image_type), "\\ "), "MOSAIC") > 0;
  return mosaic ? mosaic_tiles(file, planes.front()) : planes;
}

}  // namespace pitchlight::io::dicom
