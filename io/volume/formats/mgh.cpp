// FreeSurfer's MGH, and MGZ, which is the same in gzip. The format has no signature, and no packaged library.
#include <fmt/core.h>
#include <glm/mat3x3.hpp>

#include <algorithm>
#include <array>

#include "io/base/folder.hpp"
#include "io/base/text.hpp"
#include "io/volume/data/byte_order.hpp"
#include "io/volume/formats/formats.hpp"
#include "io/volume/geometry.hpp"

namespace pitchlight::io {
namespace {

// Offsets in bytes. Every number is big-endian.
namespace field {
constexpr std::size_t version = 0, size = 4, frames = 16, type = 20, placed = 28, spacing = 30,
                      directions = 42, centre = 78, voxels = 284;
}  // namespace field

// Newer files say what their values are in the bits above the version.
constexpr std::uint32_t version_mask = 0xff, label_intent = 1;

StoredType type_coded(int code, const std::filesystem::path& path) {
  using enum NumberKind;
  constexpr std::array<CodedType, 5> types{{{0, {unsigned_integer, 1}},
                                            {1, {signed_integer, 4}},
                                            {3, {floating, 4}},
                                            {4, {signed_integer, 2}},
                                            {10, {unsigned_integer, 2}}}};
  const auto* found = std::ranges::find(types, code, &CodedType::code);
  if (found == types.end()) refuse(path, fmt::format("MGH data type {} cannot be read.", code));
  return found->type;
}

// The header places the voxel at half the size, in RAS. One that does not means coronal slices of 1 mm.
void place(std::string_view head, VolumeInfo& info) {
  const auto vector_at = [&](std::size_t offset) {
    const auto part = [&](std::size_t i) { return number_at<float>(head, offset + 4 * i, std::endian::big); };
    return glm::dvec3(part(0), part(1), part(2));
  };
  glm::dmat3 steps({-1, 0, 0}, {0, 0, -1}, {0, 1, 0});
  glm::dvec3 centre(0.0);
  if (number_at<std::int16_t>(head, field::placed, std::endian::big) > 0) {
    for (int axis = 0; axis < 3; ++axis)
      steps[axis] =
          vector_at(field::directions + 12UL * axis) * usable_spacing(vector_at(field::spacing)[axis]);
    centre = vector_at(field::centre);
  }
  const glm::dvec3 half = glm::dvec3(info.size.x, info.size.y, info.size.z) / 2.0;
  info.index_to_world = placement(steps, centre - steps * half);
  scale_world(info, {-1, -1, 1});
  info.patient_oriented = info.in_millimetres = true;
}

}  // namespace

std::optional<Header> read_mgh(const Input& input) {
  const std::filesystem::path& path = input.path;
  const auto whole = [&](std::size_t offset) {
    return number_at<std::int32_t>(input.head, offset, std::endian::big);
  };
  const auto version = static_cast<std::uint32_t>(whole(field::version));
  if (!is_one_of(extension_of(path), ".mgh .mgz") || (version & version_mask) != 1) return std::nullopt;
  if (input.head.size() < field::voxels) refuse(path, "The file is cut short within its MGH header.");

  Header header{.volume = {.type = type_coded(whole(field::type), path), .order = std::endian::big},
                .axes = "xyzct",
                .data = input.data_after(field::voxels)};
  const auto count = [&](std::size_t offset) { return as_count(whole(offset), path); };
  VolumeInfo& info = header.volume.info;
  info = {.format = "mgh",
          .size = {count(field::size), count(field::size + 4), count(field::size + 8)},
          .frames = count(field::frames),
          .kind = version >> 8 == label_intent ? DataKind::labels : DataKind::unknown};
  if (info.size.x > 1 && info.size.y == 1 && info.size.z == 1)
    refuse(path,
           "This MGH file holds values on a surface instead of a volume. mri_surf2vol makes one of them.");
  place(input.head, info);
  return header;
}

}  // namespace pitchlight::io
