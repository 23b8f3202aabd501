// The .dat headers of Voreen and Inviwo, and TU Wien's binary .dat. No packaged library reads them.
#include <fmt/core.h>

#include <algorithm>

#include "io/base/folder.hpp"
#include "io/base/text.hpp"
#include "io/volume/data/byte_order.hpp"
#include "io/volume/formats/data_files.hpp"
#include "io/volume/formats/formats.hpp"
#include "io/volume/formats/text_header.hpp"
#include "io/volume/geometry.hpp"
#include "io/volume/raw/raw_name.hpp"

namespace pitchlight::io {
namespace {

constexpr std::string_view data_keys = "ObjectFileName RawFile";
constexpr std::string_view size_keys = "Resolution Dimensions Dimension";

// Three 16-bit sizes, and then that many 16-bit voxels.
std::optional<Header> read_binary_dat(const Input& input) {
  const auto side = [&](std::size_t index) { return number_at<std::uint16_t>(input.head, 2 * index); };
  const Size3 size{side(0), side(1), side(2)};
  if (6 + 2 * size.voxels() != input.size) return std::nullopt;
  return Header{.volume = {.info = {.format = "dat", .size = size}, .type = stored_type(VoxelType::uint16)},
                .data = input.data_after(6)};
}

void read_format(const Fields& fields, const std::filesystem::path& path, StoredVolume& volume) {
  const std::string spelled = fields.text("Format");
  std::string name = fields.word("Format");
  const std::string model = fields.word("ObjectModel");
  if (is_one_of(model, "la rgb rgba")) volume.info.channels = model.size();
  if (model.starts_with("tensor")) volume.info.channels = 6;
  if (name.starts_with("vec") && name.size() > 4) {
    volume.info.channels = to_count(name.substr(3, 1)).value_or(0);
    name.erase(0, 4);
  }
  volume.info.rgb = is_one_of(model, "rgb rgba") && volume.info.channels == model.size();
  if (const auto type = type_spelled(name == "ushort_12" ? "ushort" : name)) {
    volume.type = stored_type(*type);
  } else if (name == "float16") {
    volume.type = {NumberKind::floating, 2};
  } else {
    refuse(path, fmt::format("Format {} cannot be read.", spelled));
  }
  std::string order = fields.word("ByteOrder");
  std::erase_if(order, [](char letter) { return letter == '-' || letter == '_'; });
  if (is_one_of(order, "big bigendian msb")) {
    volume.order = std::endian::big;
  } else if (!order.empty() && !is_one_of(order, "little littleendian lsb")) {
    refuse(path, fmt::format("ByteOrder is \"{:.40}\", and neither LittleEndian nor BigEndian.",
                             fields.text("ByteOrder")));
  }
}

// Both programs write the matrix a row a line. Voreen repeats one key, which Fields cannot hold.
glm::dmat4 world_matrix(const Fields& fields, const Input& input) {
  glm::dmat4 matrix(1.0);
  const auto set_row = [&](int row, std::span<const double> numbers) {
    for (int column = 0; column < 4; ++column) matrix[column][row] = numbers[column];
  };
  for (int row = 0; row < 3; ++row) {
    const std::string key = fmt::format("WorldVector{}", row + 1);
    if (fields.has(key)) set_row(row, fields.numbers(key, 4));
  }
  Lines lines(input.head);
  while (const auto line = lines.next()) {
    Lines one(*line);
    const std::string value = Fields(input.path, one).phrase("TransformMatrix");
    if (value.empty()) continue;
    const std::string_view rest = value.starts_with("row") ? trimmed(std::string_view(value).substr(3)) : "";
    const std::size_t end = std::min(rest.find_first_of(blanks), rest.size());
    const std::uint64_t row = to_count(rest.substr(0, end)).value_or(4);
    if (row > 3)
      refuse(input.path, "TransformMatrix should be a row's name, from row0 to row3, and four numbers.");
    if (row < 3)
      set_row(static_cast<int>(row),
              read_numbers(rest.substr(end), {4}, "A row of TransformMatrix", input.path));
  }
  return matrix;
}

void place(const Fields& fields, const Input& input, VolumeInfo& info) {
  const auto vector = [&](std::string_view keys, glm::dvec3 otherwise) {
    if (fields.has(keys)) std::ranges::copy(fields.numbers(keys, 3), &otherwise.x);
    return otherwise;
  };
  const glm::dvec3 spacing = vector("SliceThickness Spacing", glm::dvec3(1.0));
  const glm::dvec3 size(info.size.x, info.size.y, info.size.z);
  glm::dmat3 steps(1.0);
  for (int axis = 0; axis < 3; ++axis) {
    // A basis vector spans the whole volume.
    const std::string key = fmt::format("BasisVector{}", axis + 1);
    steps[axis] =
        fields.has(key) ? vector(key, {}) / size[axis] : steps[axis] * usable_spacing(spacing[axis]);
  }
  // The offset is that of the volume's corner.
  glm::dvec3 origin = fields.has("Offset") ? vector("Offset", {}) + steps * glm::dvec3(0.5) : glm::dvec3(0.0);
  for (int axis = 0; axis < 3; ++axis) {
    if (fields.word("SliceOrder") != std::string{'-', "xyz"[axis]}) continue;
    origin += steps[axis] * (size[axis] - 1);
    steps[axis] = -steps[axis];
  }
  info.index_to_world = world_matrix(fields, input) * placement(steps, origin);
}

// Inviwo maps DataRange to ValueRange, and its Unit is that of the values. Voreen's Unit is of length.
void read_units(const Fields& fields, VolumeInfo& info) {
  if (fields.has("DataRange") && fields.has("ValueRange")) {
    const std::vector<double> stored = fields.numbers("DataRange", 2),
                              physical = fields.numbers("ValueRange", 2);
    if (stored[0] != stored[1] && physical[0] != physical[1]) {
      info.slope = (physical[1] - physical[0]) / (stored[1] - stored[0]);
      info.intercept = physical[0] - stored[0] * info.slope;
    }
  }
  const bool inviwo = fields.has("RawFile");
  if (inviwo) info.value_unit = printable(fields.find("ValueUnit Unit").value_or(""));
  apply_length_unit(info, fields.word(inviwo ? "Axis1Unit" : "Unit"));
}

}  // namespace

std::optional<Header> read_dat(const Input& input) {
  const std::filesystem::path& path = input.path;
  if (extension_of(path) != ".dat" || input.compression) return std::nullopt;
  if (auto binary = read_binary_dat(input)) return binary;
  Lines lines(input.head);
  const Fields fields(path, lines);
  if (fields.has("DatFile")) refuse(path, "This lists other .dat files. Open one of those.");
  if (!fields.has(data_keys) && !fields.has(size_keys)) return std::nullopt;
  input.check_header_end(lines.position());

  const std::vector<double> size = fields.numbers(size_keys, 3);
  Header header{.data = {.files = {named_data_file(path, fields.text(data_keys))},
                         .byte_skip = as_count(fields.number("ByteOffset", 0), path)}};
  header.data.fills_files = header.data.byte_skip == 0;
  if (fields.word("Compression") == "gzip") header.data.encoding = Encoding::deflate;
  VolumeInfo& info = header.volume.info;
  info = {.format = "dat",
          .size = {as_count(size[0], path), as_count(size[1], path), as_count(size[2], path)},
          .frames = as_count(fields.number("NumFrames Sequences", 1), path)};
  read_format(fields, path, header.volume);
  place(fields, input, info);
  read_units(fields, info);
  return header;
}

}  // namespace pitchlight::io
