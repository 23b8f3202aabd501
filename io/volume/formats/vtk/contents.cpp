#include "io/volume/formats/vtk/contents.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <string_view>
#include <utility>

#include "io/base/text.hpp"
#include "io/volume/data/text_values.hpp"
#include "io/volume/formats/text_header.hpp"
#include "io/volume/formats/vtk/cursor.hpp"
#include "io/volume/formats/vtk/description.hpp"
#include "io/volume/raw/raw_name.hpp"
#include "render/base/errors.hpp"

namespace pitchlight::io::vtk {
namespace {

// A name spells a blank as %20, and so on.
std::string decoded(std::string_view spelled) {
  std::string name;
  for (std::size_t i = 0; i < spelled.size(); ++i) {
    std::uint8_t code = 0;
    const char* digits = spelled.data() + i + 1;
    const bool escape = spelled[i] == '%' && i + 2 < spelled.size() &&
                        std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    name += escape ? static_cast<char>(code) : spelled[i];
    if (escape) i += 2;
  }
  return printable(name);
}

std::optional<StoredType> type_named(std::string name) {
  if (name == "long") name = "int64";
  if (name == "unsigned_long") name = "uint64";
  if (name == "vtkidtype") name = "int";  // Whatever its size in memory.
  if (name == "bit") name = "uchar";
  if (name.starts_with("unsigned_")) name.replace(0, 9, "u");
  if (name.starts_with("signed_")) name.erase(0, 7);
  if (name.starts_with("vtktype")) name.erase(0, 7);
  const auto type = type_spelled(name);
  return type ? std::optional(stored_type(*type)) : std::nullopt;
}

class Reader {
 public:
  explicit Reader(const Input& input) : path_(input.path), cursor_(input) {}

  Contents read() {
    cursor_.line();
    cursor_.line();  // The title, which may be empty or say anything.
    try {
      while (next_line()) read_statement();
    } catch (const InputError& error) {
      contents_.fault = error.what();
    }
    return std::move(contents_);
  }

 private:
  bool next_line() {
    do {
      std::optional<std::string> line = cursor_.line();
      if (!line) return false;
      line_ = std::move(*line);
    } while (line_.empty() || line_.starts_with('#'));
    words_ = split(line_);
    return true;
  }

  // Whether the next word is `keyword`. Binary values may come instead, so nothing is consumed.
  bool comes_next(std::string_view keyword) {
    const std::string_view ahead = cursor_.peek(256);
    const std::string_view rest = ahead.substr(std::min(ahead.find_first_not_of(blanks), ahead.size()));
    return lower_case(rest.substr(0, rest.find_first_of(blanks))) == keyword;
  }

  std::string_view word(std::size_t index) const {
    if (index >= words_.size())
      refuse(path_, fmt::format("The VTK line \"{}\" is incomplete.", line_.substr(0, 60)));
    return words_[index];
  }

  std::uint64_t count(std::size_t index) const {
    return as_count(read_numbers(word(index), {1}, fmt::format("The count in {:.60}", line_), path_).front(),
                    path_);
  }

  std::vector<double> numbers(std::size_t count) const {
    return read_numbers(std::string_view(line_).substr(word(0).size()), {count}, word(0), path_);
  }

  glm::dvec3 vector() const {
    const std::vector<double> three = numbers(3);
    return {three[0], three[1], three[2]};
  }

  void read_statement() {
    const std::string keyword = lower_case(word(0));
    if (is_one_of(keyword, "ascii binary")) {
      contents_.binary = keyword == "binary";
    } else if (keyword == "dataset") {
      const std::string kind = lower_case(word(1));
      if (!is_one_of(kind, "structured_points rectilinear_grid")) refuse_data_set(kind, path_);
      if (kind == "rectilinear_grid") contents_.coordinates.emplace();
    } else if (contents_.coordinates && is_one_of(keyword, "x_coordinates y_coordinates z_coordinates")) {
      contents_.coordinates->at(keyword.front() - 'x') = read_coordinates();
    } else if (is_one_of(keyword, "point_data cell_data")) {
      on_cells_ = keyword == "cell_data";
      tuples_ = count(1);
    } else if (keyword == "field") {
      read_field(count(2));
    } else if (keyword == "lookup_table") {
      skip_values(checked_product(count(2), 4), 1);
    } else if (!read_geometry(keyword) && !(tuples_ && read_attribute(keyword))) {
      refuse(path_, fmt::format("The VTK line \"{}\" is not understood.", line_.substr(0, 60)));
    }
  }

  bool read_geometry(std::string_view keyword) {
    if (keyword == "dimensions") {
      contents_.points = vector();
    } else if (keyword == "extent") {
      const std::vector<double> ends = numbers(6);
      contents_.first_index = {ends[0], ends[2], ends[4]};
      contents_.points = glm::dvec3(ends[1], ends[3], ends[5]) - contents_.first_index + 1.0;
    } else if (is_one_of(keyword, "spacing aspect_ratio")) {
      contents_.spacing = vector();
    } else if (keyword == "origin") {
      contents_.origin = vector();
    } else if (keyword == "direction") {
      const std::vector<double> rows = numbers(9);
      for (int i = 0; i < 9; ++i) contents_.directions[i % 3][i / 3] = rows[i];
    } else {
      return false;
    }
    return true;
  }

  std::vector<double> read_coordinates() {
    constexpr std::uint64_t most_letters = 64;  // Of a number and the blanks before it.
    const std::optional<StoredType> stored = type_named(lower_case(word(2)));
    const std::optional<VoxelType> type = stored ? delivered_type(*stored) : std::nullopt;
    if (!type || count(1) > max_voxels_per_side)
      refuse(path_, fmt::format("The VTK line \"{}\" is impossible.", line_.substr(0, 60)));
    std::vector<double> values(count(1));
    if (contents_.binary) {
      const std::string_view bytes = cursor_.peek(values.size() * bytes_of(*type));
      if (bytes.size() < values.size() * bytes_of(*type))
        refuse(path_, "The file is cut short within its coordinates.");
      decode_voxels(std::as_bytes(std::span(bytes)), *type, std::endian::big, values);
    } else {
      parse_values(cursor_.peek((values.size() + 16) * most_letters), {VoxelType::float64},
                   std::as_writable_bytes(std::span(values)), path_, {});
    }
    skip_values(values.size(), bytes_of(*type));
    skip_metadata(1);
    return values;
  }

  bool read_attribute(std::string_view keyword) {
    Array array{.tuples = *tuples_};
    std::string type;
    if (keyword == "scalars") {
      array.role = Array::Role::scalars;
      type = word(2);
      if (words_.size() > 3 && !word(3).starts_with('#')) array.components = count(3);
    } else if (keyword == "color_scalars") {
      array.role = Array::Role::colours;
      type = "unsigned_char";
      array.components = count(2);
    } else if (keyword == "texture_coordinates") {
      type = word(3);
      array.components = count(2);
    } else if (is_one_of(keyword, "vectors normals tensors tensors6")) {
      type = word(2);
      array.components = keyword == "tensors" ? 9 : (keyword == "tensors6" ? 6 : 3);
    } else if (is_one_of(keyword, "global_ids pedigree_ids process_ids edge_flags")) {
      array.role = Array::Role::bookkeeping;
      type = word(2);
    } else {
      return false;
    }
    array.name = decoded(word(1));
    if (keyword == "scalars" && comes_next("lookup_table")) next_line();
    read_values(std::move(array), lower_case(type));
    return true;
  }

  void read_field(std::uint64_t arrays) {
    for (std::uint64_t i = 0; i < arrays; ++i) {
      if (!next_line()) refuse(path_, "The file is cut short within a VTK field.");
      if (line_ == "NULL_ARRAY") continue;
      read_values({.name = decoded(word(0)), .components = count(1), .tuples = count(2)},
                  lower_case(word(3)));
    }
  }

  void read_values(Array array, const std::string& type_name) {
    const std::uint64_t components = array.components;
    const std::uint64_t values =
        as_count(static_cast<double>(components) * static_cast<double>(array.tuples), path_);
    if (is_one_of(type_name, "string utf8_string variant")) {
      skip_strings(values, contents_.binary && type_name != "variant");
      return skip_metadata(components);
    }
    const std::optional<StoredType> type = type_named(type_name);
    if (!type) refuse(path_, fmt::format("The VTK type {:.40} cannot be read.", type_name));
    array.type = *type;
    array.bits = type_name == "bit" && contents_.binary;
    array.on_cells = on_cells_;
    if (is_bookkeeping(array.name)) array.role = Array::Role::bookkeeping;
    array.extent.offset = cursor_.position();
    skip_values(array.bits ? divide_up(values, 8) : values, type->bytes);
    array.extent.bytes = cursor_.position() - array.extent.offset;
    // Fields before POINT_DATA and CELL_DATA are about the whole data set, such as its time.
    if (array.tuples == tuples_) contents_.arrays.push_back(std::move(array));
    skip_metadata(components);
  }

  void skip_values(std::uint64_t values, std::uint64_t bytes_each) {
    contents_.binary ? cursor_.skip(checked_product(values, bytes_each)) : cursor_.skip_text_values(values);
  }

  // In binary each follows its length, whose first two bits say whether that takes 8, 4, 2 or 1 bytes.
  void skip_strings(std::uint64_t strings, bool binary) {
    for (std::string_view ahead; strings > 0 && !(ahead = cursor_.peek(8)).empty(); --strings) {
      if (!binary) {
        cursor_.line();
        continue;
      }
      const auto first = static_cast<std::uint8_t>(ahead.front());
      const std::size_t width = std::size_t{8} >> (first >> 6);
      std::uint64_t length = first & 0x3fU;
      for (const char byte : ahead.substr(1, width - 1))
        length = length << 8 | static_cast<std::uint8_t>(byte);
      cursor_.skip(width + length);
    }
  }

  // It ends at a blank line, though a component with no name has one too.
  void skip_metadata(std::uint64_t components) {
    if (!comes_next("metadata")) return;
    next_line();
    for (std::optional<std::string> line; (line = cursor_.line()) && !line->empty();) {
      if (lower_case(*line) == "component_names") skip_strings(components, false);
    }
  }

  const std::filesystem::path& path_;
  Cursor cursor_;
  std::string line_;
  std::vector<std::string_view> words_;  // Of line_.
  Contents contents_;
  bool on_cells_ = false;
  std::optional<std::uint64_t> tuples_;  // As the last POINT_DATA or CELL_DATA gave them.
};

}  // namespace

Contents read_contents(const Input& input) {
  return Reader(input).read();
}

}  // namespace pitchlight::io::vtk
