// NRRD and NHDR. Teem's NrrdIO is not used: it has no bzip2, cannot stream, keeps its errors in a global, and
// overruns its buffers on long fields.
#include <fmt/core.h>
#include <glm/geometric.hpp>

#include <array>
#include <cmath>

#include "io/base/text.hpp"
#include "io/volume/formats/data_files.hpp"
#include "io/volume/formats/nrrd/axis_roles.hpp"
#include "io/volume/geometry.hpp"
#include "io/volume/modality.hpp"

namespace pitchlight::io {
namespace {

using namespace nrrd;

StoredType read_type(const HeaderText& header) {
  using enum NumberKind;
  static constexpr auto types = std::to_array<std::pair<std::string_view, StoredType>>(
      {{"signedchar int8 int8t", {signed_integer, 1}},
       {"uchar unsignedchar uint8 uint8t", {unsigned_integer, 1}},
       {"short shortint signedshort signedshortint int16 int16t", {signed_integer, 2}},
       {"ushort unsignedshort unsignedshortint uint16 uint16t", {unsigned_integer, 2}},
       {"int signedint int32 int32t", {signed_integer, 4}},
       {"uint unsignedint uint32 uint32t", {unsigned_integer, 4}},
       {"longlong longlongint signedlonglong signedlonglongint int64 int64t", {signed_integer, 8}},
       {"ulonglong unsignedlonglong unsignedlonglongint uint64 uint64t", {unsigned_integer, 8}},
       {"float float32", {floating, 4}},
       {"double float64", {floating, 8}}});
  const std::string_view spelled = header.required("type");
  for (const auto& [names, type] : types) {
    if (is_one_of(squeezed(spelled), names)) return type;
  }
  refuse(header.path,
         fmt::format("The NRRD type \"{}\" is not a number that can be drawn.", spelled.substr(0, 80)));
}

Encoding read_encoding(const HeaderText& header) {
  const std::string name = lower_case(header.find("encoding").value_or("raw"));
  if (name == "raw") return Encoding::raw;
  if (is_one_of(name, "gzip gz")) return Encoding::deflate;
  if (is_one_of(name, "bzip2 bz2")) return Encoding::bzip2;
  if (is_one_of(name, "ascii text txt")) return Encoding::text;
  if (name == "hex") return Encoding::hex;
  refuse(header.path, fmt::format("The NRRD encoding \"{}\" cannot be read.", name.substr(0, 80)));
}

std::endian read_order(const HeaderText& header, bool needed) {
  const auto spelled = header.find("endian");
  if (!spelled && needed) {
    refuse(header.path,
           "The NRRD header does not give the byte order: add \"endian: little\" or \"endian: big\".");
  }
  const std::string name = lower_case(spelled.value_or("little"));
  if (!is_one_of(name, "big little")) refuse(header.path, "The NRRD endian is neither little nor big.");
  return name == "big" ? std::endian::big : std::endian::little;
}

DataPlan plan_data(const HeaderText& header, const Input& input, std::uint64_t slices) {
  const auto number = [&](std::string_view name) {
    return read_numbers(header.find(name).value_or("0"), {1}, name, input.path).front();
  };
  const double byte_skip = number("byte skip");
  DataPlan plan{.encoding = read_encoding(header),
                .line_skip = as_count(number("line skip"), input.path),
                .byte_skip = byte_skip == -1 ? 0 : as_count(byte_skip, input.path),
                .at_end = byte_skip == -1,
                .fills_files = !header.find("byte skip")};
  if (const auto named = header.fields.find("data file"); named != header.fields.end()) {
    plan.files = named_data_files(input, named->second, header.rest, slices);
  } else if (header.rest.position() == input.size) {
    refuse(input.path, "The NRRD header names no data file, and no data follows it.");
  } else {
    plan.files = {input.path};
    plan.start = header.rest.position();
  }
  return plan;
}

void place(const std::vector<Axis>& axes, std::string_view letters, const Space& space, VolumeInfo& info) {
  glm::dmat3 steps(1.0);
  glm::dvec3 origin = space.origin, to_millimetres(1.0);
  bool directed = false;
  for (int world = 0; world < 3; ++world) {
    const std::size_t index = letters.find("xyz"[world]);
    std::string_view unit = space.units[world];
    if (index == std::string_view::npos) {
      if (world == 2) steps[2] = glm::normalize(glm::cross(steps[0], steps[1]));
    } else if (const Axis& axis = axes[index]; axis.direction) {
      steps[world] = *axis.direction;
      directed = true;
    } else {
      const double cells = axis.node_centred ? 0 : 1;
      const double from_ends = (axis.max - axis.min) / (static_cast<double>(axis.size) - 1 + cells);
      steps[world][world] = usable_spacing(std::isnan(axis.spacing) ? from_ends : axis.spacing);
      if (!std::isnan(axis.min)) origin[world] = axis.min + cells * steps[world][world] / 2;
      if (!axis.unit.empty()) unit = axis.unit;
    }
    const auto factor = millimetres_per(unit);
    to_millimetres[world] = factor.value_or(to_millimetres.x);
    info.in_millimetres |= factor.has_value();
  }
  info.index_to_world = scaling(to_millimetres) * placement(steps, origin);
  if (!directed) return;
  scale_world(info, space.to_lps);
  info.patient_oriented = space.patient_oriented;
  info.in_millimetres |= space.patient_oriented;
}

// ITK keeps DICOM's elements under their numbers.
DataKind read_kind(const HeaderText& header) {
  for (const Pair& pair : header.pairs) {
    if (is_one_of(lower_case(pair.key), "modality 0008|0060 dicom_0008_0060_modality"))
      return kind_of_modality(pair.value);
  }
  return DataKind::unknown;
}

}  // namespace

std::optional<Header> read_nrrd(const Input& input) {
  const std::optional<HeaderText> found = HeaderText::of(input);
  if (!found) return std::nullopt;
  const HeaderText& text = *found;
  const Space space = read_space(text);
  const std::vector<Axis> axes = read_axes(text, space);
  const AxisRoles roles = assign_roles(axes, text);
  const auto extent = [&](char letter) {
    double product = 1;
    for (std::size_t i = 0; i < axes.size(); ++i)
      product *= roles.letters[i] == letter ? static_cast<double>(axes[i].size) : 1;
    return as_count(product, input.path);
  };

  Header header{
      .volume = {.type = read_type(text)}, .axes = "", .data = plan_data(text, input, axes.back().size)};
  header.volume.order =
      read_order(text, header.volume.type.bytes > 1 && header.data.encoding != Encoding::text);
  VolumeInfo& info = header.volume.info;
  info = {.format = "nrrd",
          .size = {extent('x'), extent('y'), extent('z')},
          .channels = extent('c'),
          .frames = extent('t'),
          .kind = read_kind(text),
          .value_unit = printable(trimmed(text.find("sample units").value_or(""), "\""))};
  const std::size_t channel_axis = roles.letters.find('c');
  info.rgb = channel_axis < axes.size() && axes[channel_axis].kind == Kind::colour &&
             axes[channel_axis].size == info.channels;
  for (const char letter : roles.letters + "xyzct") {
    if (letter != ' ' && header.axes.find(letter) == std::string::npos) header.axes += letter;
  }
  if (roles.guessed) header.volume.doubt_on_axes = "The NRRD header does not say what every axis is.";
  place(axes, roles.letters, space, info);
  return header;
}

}  // namespace pitchlight::io
