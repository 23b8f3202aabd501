// NIfTI-1, NIfTI-2 and Analyze 7.5, through nifti_clib. ITK's class for them drops a sheared sform, and
// rescales and copies the voxels where they could stream.
#include <fmt/core.h>
#include <nifti2_io.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "io/base/folder.hpp"
#include "io/base/text.hpp"
#include "io/volume/data/byte_order.hpp"
#include "io/volume/formats/formats.hpp"
#include "io/volume/geometry.hpp"

namespace pitchlight::io {
namespace {

constexpr glm::dvec3 ras_to_lps(-1, -1, 1);

CodedType find_datatype(int code, const std::filesystem::path& path) {
  using enum NumberKind;
  constexpr std::array<CodedType, 14> datatypes{{{DT_UINT8, {unsigned_integer, 1}},
                                                 {DT_INT8, {signed_integer, 1}},
                                                 {DT_UINT16, {unsigned_integer, 2}},
                                                 {DT_INT16, {signed_integer, 2}},
                                                 {DT_UINT32, {unsigned_integer, 4}},
                                                 {DT_INT32, {signed_integer, 4}},
                                                 {DT_UINT64, {unsigned_integer, 8}},
                                                 {DT_INT64, {signed_integer, 8}},
                                                 {DT_FLOAT32, {floating, 4}},
                                                 {DT_FLOAT64, {floating, 8}},
                                                 {DT_COMPLEX64, {floating, 4}, 2},
                                                 {DT_COMPLEX128, {floating, 8}, 2},
                                                 {DT_RGB24, {unsigned_integer, 1}, 3},
                                                 {DT_RGBA32, {unsigned_integer, 1}, 4}}};
  const auto found = std::ranges::find(datatypes, code, &CodedType::code);
  if (found == datatypes.end()) {
    refuse(path, fmt::format("NIfTI data type {} ({}) cannot be read.", code, nifti_datatype_string(code)));
  }
  return *found;
}

template <class Fields>
glm::dvec3 spacing_of(const Fields& fields) {
  return glm::abs(glm::dvec3(usable_spacing(fields.pixdim[1]), usable_spacing(fields.pixdim[2]),
                             usable_spacing(fields.pixdim[3])));
}

template <class Fields>
void place(const Fields& fields, VolumeInfo& info) {
  const glm::dvec3 spacing = spacing_of(fields);
  const nifti_dmat44 quaternion_rows = nifti_quatern_to_dmat44(
      fields.quatern_b, fields.quatern_c, fields.quatern_d, fields.qoffset_x, fields.qoffset_y,
      fields.qoffset_z, spacing.x, spacing.y, spacing.z, fields.pixdim[0] < 0 ? -1 : 1);
  glm::dmat4 sform(1.0), qform(1.0);
  for (int column = 0; column < 4; ++column) {
    sform[column] = {fields.srow_x[column], fields.srow_y[column], fields.srow_z[column], column == 3};
    for (int row = 0; row < 3; ++row) qform[column][row] = quaternion_rows.m[row][column];
  }
  const bool use_sform = fields.sform_code > 0 && (is_usable(sform) || fields.qform_code <= 0);
  info.patient_oriented = info.in_millimetres = use_sform || fields.qform_code > 0;
  info.index_to_world =
      info.patient_oriented ? scaling(ras_to_lps) * (use_sform ? sform : qform) : scaling(spacing);
  constexpr std::array units{"", "m", "mm", "um", "", "", "", ""};
  apply_length_unit(info, units.at(XYZT_TO_SPACE(fields.xyzt_units)));
}

// Analyze has no matrix, only one of six slice orientations. The usual one runs right to left, back to front.
void place_analyze(const nifti_1_header& fields, std::uint8_t orient, VolumeInfo& info) {
  const glm::dvec3 left(1, 0, 0), front(0, -1, 0), up(0, 0, 1);
  const std::array<glm::dmat3, 6> directions{{{left, front, up},
                                              {left, up, front},
                                              {front, up, left},
                                              {left, -front, up},
                                              {left, -up, front},
                                              {front, -up, left}}};
  info.index_to_world =
      glm::dmat4(directions[orient < directions.size() ? orient : 0]) * scaling(spacing_of(fields));
  info.patient_oriented = info.in_millimetres = true;
}

// SPM keeps the voxel at the world's origin, counted from 1, in a field that was meant for a person's name.
void apply_originator(const Input& input, std::endian order, VolumeInfo& info) {
  const glm::dvec3 size(info.size.x, info.size.y, info.size.z);
  const std::size_t start = offsetof(nifti_analyze75, orient) + 1;
  glm::dvec3 voxel(0.0);
  for (int axis = 0; axis < 3; ++axis) {
    voxel[axis] = number_at<std::int16_t>(input.head, start + axis * sizeof(std::int16_t), order);
    if (voxel[axis] <= -size[axis] || voxel[axis] >= 2 * size[axis] + 1) return;  // A name after all.
  }
  if (voxel != glm::dvec3(0.0)) info.index_to_world[3] = info.index_to_world * glm::dvec4(1.0 - voxel, 1.0);
}

template <class Fields>
void read_shape(const Fields& fields, const std::filesystem::path& path, Header& header) {
  if (fields.dim[0] < 1 || fields.dim[0] > 7) {
    refuse(path, fmt::format("The NIfTI header is corrupt: it gives {} dimensions.", fields.dim[0]));
  }
  const auto extent = [&](int axis) {
    const bool unused = axis > fields.dim[0] || (axis > 3 && fields.dim[axis] == 0);
    return unused ? 1 : as_count(static_cast<double>(fields.dim[axis]), path);
  };
  const CodedType datatype = find_datatype(fields.datatype, path);
  VolumeInfo& info = header.volume.info;
  header.volume.type = datatype.type;
  info.size = {extent(1), extent(2), extent(3)};
  info.frames = extent(4);
  info.rgb = datatype.components >= 3;
  const std::uint64_t beyond_time = as_count(
      static_cast<double>(extent(5)) * static_cast<double>(extent(6)) * static_cast<double>(extent(7)), path);
  if (datatype.components > 1) {
    info.channels = datatype.components;
    info.frames = checked_product(info.frames, beyond_time);
  } else {
    info.channels = beyond_time;
    header.axes = "xyztc";
    info.rgb = (fields.intent_code == NIFTI_INTENT_RGB_VECTOR && info.channels == 3) ||
               (fields.intent_code == NIFTI_INTENT_RGBA_VECTOR && info.channels == 4);
  }
  if (datatype.components < 3 && std::isfinite(fields.scl_slope) && fields.scl_slope != 0) {
    info.slope = fields.scl_slope;
    info.intercept = std::isfinite(fields.scl_inter) ? fields.scl_inter : 0;
  }
}

// SPM names its statistic, and dcm2niix an MR image's echo time, in the description.
template <class Fields>
DataKind kind_of(const Fields& fields, bool has_intent) {
  const int intent = has_intent ? fields.intent_code : NIFTI_INTENT_NONE;
  const std::string_view description(fields.descrip, sizeof fields.descrip);
  if (intent == NIFTI_INTENT_LABEL || intent == NIFTI_INTENT_NEURONAME) return DataKind::labels;
  if ((intent >= NIFTI_FIRST_STATCODE && intent <= NIFTI_LAST_STATCODE) || description.starts_with("SPM{"))
    return DataKind::statistical_map;
  return description.starts_with("TE=") ? DataKind::mr : DataKind::unknown;
}

template <class Fields>
Header read_fields(const Input& input, std::endian order) {
  if (input.head.size() < sizeof(Fields))
    refuse(input.path, "The file is cut short within its NIfTI header.");
  Fields fields;
  std::memcpy(&fields, input.head.data(), sizeof fields);
  const int version = NIFTI_VERSION(fields);
  // Analyze keeps the fields that are read here where NIfTI-1 does.
  if (order != std::endian::native)
    swap_nifti_header(&fields, sizeof fields == sizeof(nifti_1_header) ? 1 : 2);
  if (version > 0 && fields.intent_code >= 3000 && fields.intent_code < 3100) {
    refuse(input.path, "This is a CIFTI file, which holds values on surfaces instead of a volume.");
  }

  Header header{.volume = {.info = {.format = version == 0 ? "analyze" : "nifti"}, .order = order}};
  read_shape(fields, input.path, header);
  header.volume.info.kind = kind_of(fields, version > 0);
  if (version > 0) {
    place(fields, header.volume.info);
  } else if constexpr (std::is_same_v<Fields, nifti_1_header>) {
    place_analyze(fields, input.head[offsetof(nifti_analyze75, orient)], header.volume.info);
    apply_originator(input, order, header.volume.info);
    if (find_beside(input.path, stem_of(input.path) + ".mat")) {
      header.volume.info.notes.emplace_back(
          "The .mat file beside this volume was not read, so SPM may place the volume differently.");
    }
  }

  const std::uint64_t offset = as_count(std::floor(static_cast<double>(fields.vox_offset)), input.path);
  if (version > 0 && NIFTI_ONEFILE(fields)) {
    header.data = input.data_after(offset < sizeof fields ? sizeof fields + 4 : offset);
  } else if (const auto image = find_beside(input.path, stem_of(input.path) + ".img")) {
    header.data = Input(*image).data_after(offset);
  } else {
    refuse(input.path, fmt::format("Its data file \"{}.img\" is missing.", stem_of(input.path)));
  }
  return header;
}

}  // namespace

std::optional<Header> read_nifti(const Input& input) {
  const std::string_view head = input.head;
  const auto has_magic = [&](std::size_t offset, std::string_view choices) {
    return head.size() > offset + 3 && head[offset + 3] == '\0' && is_one_of(head.substr(offset, 3), choices);
  };
  const bool named = is_one_of(extension_of(input.path), ".nii .hdr");
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    const auto header_bytes = number_at<std::uint32_t>(head, 0, order);
    if (header_bytes == sizeof(nifti_1_header) && (named || has_magic(344, "n+1 ni1"))) {
      return read_fields<nifti_1_header>(input, order);
    }
    if (header_bytes == sizeof(nifti_2_header) && has_magic(4, "n+2 ni2")) {
      return read_fields<nifti_2_header>(input, order);
    }
  }
  return std::nullopt;
}

}  // namespace pitchlight::io
