// MetaImage (.mhd, .mha). ITK's MetaIO is not used: it loses the field after a comment line, stops without a
// word at a CompressedDataSize that is too small, and prints its complaints instead of returning them.
#include <fmt/core.h>

#include <algorithm>

#include "io/base/folder.hpp"
#include "io/base/text.hpp"
#include "io/volume/formats/data_files.hpp"
#include "io/volume/formats/formats.hpp"
#include "io/volume/formats/text_header.hpp"
#include "io/volume/geometry.hpp"
#include "io/volume/modality.hpp"
#include "io/volume/raw/raw_name.hpp"

namespace pitchlight::io {
namespace {

bool is_true(const Fields& fields, std::string_view keys, const std::filesystem::path& path) {
  const std::string word = fields.word(keys);
  if (is_one_of(word, "true t 1")) return true;
  if (word.empty() || is_one_of(word, "false f 0")) return false;
  refuse(path, fmt::format("{} should be True or False, but is \"{:.40}\".", split(keys).front(),
                           fields.text(keys)));
}

// Whether a file of another name begins as MetaIO begins its own.
bool begins_as_image(const Input& input) {
  Lines first(std::string_view(input.head).substr(0, 80));
  Lines only(first.next().value_or(""));
  return Fields(input.path, only).word("ObjectType") == "image";
}

StoredType element_type(const Fields& fields, const std::filesystem::path& path) {
  const std::string spelled = fields.text("ElementType");
  std::string name = fields.word("ElementType");
  if (name.starts_with("met_")) name.erase(0, 4);
  if (name.ends_with("_array")) name.resize(name.size() - 6);
  if (name == "long_long") return {NumberKind::signed_integer, 8};
  if (name == "ulong_long") return {NumberKind::unsigned_integer, 8};
  if (name == "long" || name == "ulong") name = name == "long" ? "int32" : "uint32";
  const auto type = type_spelled(name);
  if (!type) refuse(path, fmt::format("ElementType {} cannot be read.", spelled));
  return stored_type(*type);
}

// Headers written by hand often give three numbers, or nine, whatever their dimensions.
void place(const Fields& fields, std::size_t dimensions, VolumeInfo& info) {
  const auto read_vector = [&](std::string_view keys, glm::dvec3 vector) {
    if (!fields.has(keys)) return vector;
    const std::vector<double> numbers = fields.numbers(keys, dimensions, 3);
    std::copy_n(numbers.begin(), std::min<std::size_t>(numbers.size(), 3), &vector.x);
    return vector;
  };
  constexpr std::string_view matrix_keys = "TransformMatrix Rotation Orientation";
  glm::dmat3 steps(1.0);
  const std::vector<double> matrix = fields.has(matrix_keys)
                                         ? fields.numbers(matrix_keys, dimensions * dimensions, 9)
                                         : std::vector<double>();
  // Older writers leave it all zeros.
  if (std::ranges::any_of(matrix, [](double number) { return number != 0; })) {
    const std::size_t side = matrix.size() == 9 ? 3 : dimensions;
    const int spatial = static_cast<int>(std::min<std::size_t>(side, 3));
    for (int axis = 0; axis < spatial; ++axis) std::copy_n(&matrix[axis * side], spatial, &steps[axis].x);
    const std::string anatomy = fields.word("AnatomicalOrientation");
    info.patient_oriented = info.in_millimetres =
        steps != glm::dmat3(1.0) || !(anatomy.empty() || anatomy[0] == '?');
  }
  const glm::dvec3 spacing = read_vector("ElementSpacing ElementSize", glm::dvec3(1.0));
  for (int axis = 0; axis < 3; ++axis) steps[axis] *= usable_spacing(spacing[axis]);
  info.index_to_world = placement(steps, read_vector("Offset Position Origin", glm::dvec3(0.0)));
  apply_length_unit(info, fields.word("DistanceUnits"));
}

DataPlan data_plan(const Fields& fields, Lines rest, std::uint64_t slices, const Input& input) {
  const std::filesystem::path& path = input.path;
  DataPlan plan;
  if (is_true(fields, "CompressedData", path)) plan.encoding = Encoding::deflate;
  if (fields.has("BinaryData") && !is_true(fields, "BinaryData", path)) plan.encoding = Encoding::text;
  const double header_size = fields.number("HeaderSize", 0);
  plan.at_end = header_size == -1 && plan.encoding == Encoding::raw;
  plan.start = header_size == -1 ? 0 : as_count(header_size, path);
  plan.fills_files = header_size == 0;

  const std::string name = fields.text("ElementDataFile");
  if (fields.phrase("ElementDataFile") == "local") {
    plan.files = {path};
    if (plan.start == 0) plan.start = rest.position();
  } else {
    plan.files = named_data_files(input, name, rest, slices);
  }
  return plan;
}

}  // namespace

std::optional<Header> read_metaimage(const Input& input) {
  const std::filesystem::path& path = input.path;
  const bool named = is_one_of(extension_of(path), ".mhd .mha");
  if (input.compression || !(named || begins_as_image(input))) return std::nullopt;
  Lines lines(input.head);
  Fields fields(path, lines, "ElementDataFile");
  input.check_header_end(lines.position());
  // The data file should come last, but in a header written by hand it need not.
  if (const std::string file = fields.phrase("ElementDataFile"); file != "local" && !announces_list(file)) {
    lines = Lines(input.head);
    fields = Fields(path, lines);
    input.check_header_end(lines.position());
  }

  const std::uint64_t dimensions = as_count(fields.numbers("NDims", 1).front(), path);
  if (dimensions < 2 || dimensions > 4)
    refuse(path, fmt::format("NDims is {}, where 2 to 4 can be read.", dimensions));
  std::vector<double> sizes = fields.numbers("DimSize", dimensions, std::max<std::size_t>(dimensions, 3));
  if (sizes.size() > dimensions && sizes.back() != 1)
    refuse(path, "NDims is 2, but DimSize gives three sizes.");
  sizes.resize(4, 1);

  Header header;
  VolumeInfo& info = header.volume.info;
  info = {.format = "metaimage",
          .size = {as_count(sizes[0], path), as_count(sizes[1], path), as_count(sizes[2], path)},
          .channels = as_count(fields.number("ElementNumberOfChannels", 1), path),
          .frames = as_count(sizes[3], path),
          .kind = kind_of_modality(fields.word("Modality 0008|0060")),
          .slope = fields.number("ElementToIntensityFunctionSlope", 1),
          .intercept = fields.number("ElementToIntensityFunctionOffset", 0)};
  place(fields, dimensions, info);
  header.volume.type = element_type(fields, path);
  if (is_true(fields, "BinaryDataByteOrderMSB ElementByteOrderMSB", path))
    header.volume.order = std::endian::big;
  header.data = data_plan(fields, lines, as_count(sizes[dimensions - 1], path), input);
  if (info.frames > 1)
    header.volume.doubt_on_axes = "A MetaImage header does not say what its fourth axis is.";
  return header;
}

}  // namespace pitchlight::io
