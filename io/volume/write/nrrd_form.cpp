#include <fmt/core.h>

#include "io/volume/write/single_file.hpp"

namespace pitchlight::io {
namespace {

std::string vector_text(glm::dvec3 vector) {
  return fmt::format("({},{},{})", vector.x, vector.y, vector.z);
}

std::string_view type_name(VoxelType type) {
  return type == VoxelType::float32 ? "float" : type == VoxelType::float64 ? "double" : name_of(type);
}

}  // namespace

FileForm nrrd_form(const VolumeInfo& info) {
  int dimension = 0;
  std::string sizes, kinds, directions;
  const auto add_axis = [&](std::uint64_t size, std::string_view kind, const std::string& direction) {
    ++dimension;
    sizes += fmt::format(" {}", size);
    kinds += fmt::format(" {}", kind);
    directions += " " + direction;
  };
  if (info.rgb) add_axis(info.channels, info.channels == 3 ? "RGB-color" : "RGBA-color", "none");
  add_axis(info.size.x, "domain", vector_text(info.index_to_world[0]));
  add_axis(info.size.y, "domain", vector_text(info.index_to_world[1]));
  add_axis(info.size.z, "domain", vector_text(info.index_to_world[2]));
  if (!info.rgb && info.channels > 1) add_axis(info.channels, "vector", "none");
  if (info.frames > 1) add_axis(info.frames, "time", "none");

  std::string header = fmt::format(
      "NRRD0005\ntype: {}\ndimension: {}\n{}\nsizes:{}\nspace directions:{}\nkinds:{}\nspace origin: {}\n"
      "endian: {}\nencoding: raw\n",
      type_name(info.type), dimension,
      info.patient_oriented ? "space: left-posterior-superior" : "space dimension: 3", sizes, directions,
      kinds, vector_text(info.index_to_world[3]),
      std::endian::native == std::endian::little ? "little" : "big");
  if (info.in_millimetres) header += "space units: \"mm\" \"mm\" \"mm\"\n";
  // A field ends with its line.
  const std::string unit = info.value_unit.substr(0, info.value_unit.find_first_of("\r\n"));
  if (!unit.empty()) header += fmt::format("sample units: {}\n", unit);
  return {header + "\n", info.rgb ? FileForm::Order::cxyzt : FileForm::Order::xyzct};
}

}  // namespace pitchlight::io
