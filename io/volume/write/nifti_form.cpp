#include <nifti2_io.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "io/volume/write/single_file.hpp"

namespace pitchlight::io {
namespace {

// The fields of NIfTI-1 are narrower than those of NIfTI-2.
template <class Field, class Value>
void set(Field& field, Value value) {
  field = static_cast<Field>(value);
}

int datatype_of(VoxelType type) {
  constexpr std::array codes{DT_UINT8, DT_INT8,    DT_UINT16,  DT_INT16,  DT_UINT32,
                             DT_INT32, DT_FLOAT32, DT_FLOAT64, DT_UINT64, DT_INT64};
  return codes.at(std::ranges::find(all_voxel_types, type) - all_voxel_types.begin());
}

bool has_colour_voxels(const VolumeInfo& info) {
  return info.rgb && info.type == VoxelType::uint8 && info.slope == 1 && info.intercept == 0;
}

bool is_sheared(const glm::dmat4& matrix) {
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(glm::dot(glm::normalize(matrix[axis]), glm::normalize(matrix[(axis + 1) % 3]))) > 1e-4)
      return true;
  }
  return false;
}

template <class Fields>
void place(const VolumeInfo& info, Fields& fields) {
  for (auto& length : fields.pixdim) length = 1;
  for (int axis = 0; axis < 3; ++axis) set(fields.pixdim[axis + 1], info.spacing()[axis]);
  if (info.in_millimetres) fields.xyzt_units = NIFTI_UNITS_MM;
  // A matrix would claim to know the patient's left and right.
  if (!info.patient_oriented && info.index_to_world == scaling(info.spacing())) return;

  const glm::dmat4 to_ras = scaling({-1, -1, 1}) * info.index_to_world;
  nifti_dmat44 rows{};
  for (int column = 0; column < 4; ++column) {
    set(fields.srow_x[column], to_ras[column].x);
    set(fields.srow_y[column], to_ras[column].y);
    set(fields.srow_z[column], to_ras[column].z);
    for (int row = 0; row < 4; ++row) rows.m[row][column] = to_ras[column][row];
  }
  fields.sform_code = NIFTI_XFORM_SCANNER_ANAT;
  if (is_sheared(to_ras)) return;
  glm::dvec3 turn(0.0), offset(0.0), lengths(0.0);
  double handedness = 1;
  nifti_dmat44_to_quatern(rows, &turn.x, &turn.y, &turn.z, &offset.x, &offset.y, &offset.z, &lengths.x,
                          &lengths.y, &lengths.z, &handedness);
  set(fields.quatern_b, turn.x);
  set(fields.quatern_c, turn.y);
  set(fields.quatern_d, turn.z);
  set(fields.qoffset_x, offset.x);
  set(fields.qoffset_y, offset.y);
  set(fields.qoffset_z, offset.z);
  set(fields.pixdim[0], handedness);
  fields.qform_code = NIFTI_XFORM_SCANNER_ANAT;
}

template <class Fields>
std::string header_of(const VolumeInfo& info, std::string_view magic) {
  Fields fields{};
  fields.sizeof_hdr = sizeof fields;
  std::ranges::copy(magic, std::begin(fields.magic));
  std::string header(sizeof fields + 4, '\0');  // The last four bytes say that no extension follows.
  set(fields.vox_offset, header.size());

  const bool colour = has_colour_voxels(info);
  const std::uint64_t components = colour ? 1 : info.channels, axes = components > 1    ? 5
                                                                      : info.frames > 1 ? 4
                                                                                        : 3;
  const std::array<std::uint64_t, 8> dim{axes,        info.size.x, info.size.y, info.size.z,
                                         info.frames, components,  1,           1};
  for (std::size_t i = 0; i < dim.size(); ++i) set(fields.dim[i], dim.at(i));
  set(fields.datatype, !colour ? datatype_of(info.type) : info.channels == 3 ? DT_RGB24 : DT_RGBA32);
  set(fields.bitpix, 8 * bytes_of(info.type) * (colour ? info.channels : 1));
  if (info.kind == DataKind::labels) fields.intent_code = NIFTI_INTENT_LABEL;
  if (components > 1) fields.intent_code = NIFTI_INTENT_VECTOR;
  if (components > 1 && info.rgb)
    set(fields.intent_code, components == 3 ? NIFTI_INTENT_RGB_VECTOR : NIFTI_INTENT_RGBA_VECTOR);
  set(fields.scl_slope, info.slope);
  set(fields.scl_inter, info.intercept);
  place(info, fields);
  std::memcpy(header.data(), &fields, sizeof fields);
  return header;
}

}  // namespace

FileForm nifti_form(const VolumeInfo& info) {
  const bool fits_version_1 =
      std::max({info.size.x, info.size.y, info.size.z, info.frames, info.channels}) <= INT16_MAX;
  using namespace std::string_view_literals;
  return {fits_version_1 ? header_of<nifti_1_header>(info, "n+1")
                         : header_of<nifti_2_header>(info, "n+2\0\r\n\x1a\n"sv),
          has_colour_voxels(info) ? FileForm::Order::cxyzt : FileForm::Order::xyztc};
}

}  // namespace pitchlight::io
