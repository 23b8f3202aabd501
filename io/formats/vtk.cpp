// Legacy VTK structured points. ITK's class for them does not read the FIELD arrays that ParaView writes, and
// VTK itself is too large a dependency for one header.
#include <fmt/core.h>
#include <glm/matrix.hpp>

#include <algorithm>

#include "io/formats/formats.hpp"
#include "io/formats/text_header.hpp"
#include "io/geometry.hpp"
#include "io/raw/raw_name.hpp"
#include "io/text.hpp"

namespace pitchlight::io {
namespace {

class VtkReader {
 public:
  explicit VtkReader(const Input& input) : input_(input), lines_(input.head) {}

  Header read() {
    lines_.next();
    lines_.next();  // The title, which may be empty or say anything.
    VolumeInfo& info = header_.volume.info;
    while (!read_statement()) {
    }
    if (cells_) {
      const glm::dvec3 is_thick(glm::greaterThan(points_, glm::dvec3(1.0)));
      points_ -= is_thick;
      origin_ += directions_ * (spacing_ * is_thick * 0.5);
    }
    info.format = "vtk";
    info.size = {as_count(points_.x, input_.path), as_count(points_.y, input_.path),
                 as_count(points_.z, input_.path)};
    if (points_.x * points_.y * points_.z != values_) {
      refuse(input_.path, fmt::format("DIMENSIONS give {} values, but the data is said to have {}.",
                                      to_string(info.size), values_));
    }
    for (int axis = 0; axis < 3; ++axis) directions_[axis] *= usable_spacing(spacing_[axis]);
    info.index_to_world = placement(directions_, origin_);
    header_.volume.order = std::endian::big;
    header_.data = input_.data_after(lines_.position());
    if (!binary_ && input_.gzipped)
      refuse(input_.path, "Unpack this file: gzipped ASCII VTK cannot be read.");
    if (!binary_) header_.data.encoding = Encoding::text;
    return header_;
  }

 private:
  void next_line() {
    do {
      const auto line = lines_.next();
      if (!input_.gzipped) input_.check_header_end(lines_.position());
      if (!line) refuse(input_.path, "The VTK file ends before any array of values begins.");
      line_ = lower_case(*line);
      words_ = split(line_);
    } while (words_.empty() || line_.starts_with('#'));
  }

  std::string_view word(std::size_t index) const {
    if (index >= words_.size())
      refuse(input_.path, fmt::format("The VTK line \"{}\" is incomplete.", line_.substr(0, 60)));
    return words_[index];
  }

  double number(std::size_t index) const {
    const auto value = to_number(word(index));
    if (!value) refuse(input_.path, fmt::format("The VTK line \"{}\" lacks a number.", line_.substr(0, 60)));
    return *value;
  }

  glm::dvec3 vector(std::size_t first) const { return {number(first), number(first + 1), number(first + 2)}; }

  StoredType type(std::size_t index) const {
    std::string name(word(index));
    if (is_one_of(name, "long vtktypeint64")) return {NumberKind::signed_integer, 8};
    if (is_one_of(name, "unsigned_long vtktypeuint64")) return {NumberKind::unsigned_integer, 8};
    if (name.starts_with("unsigned_")) name.replace(0, 9, "u");
    if (name.starts_with("signed_")) name.erase(0, 7);
    const auto spelled = type_spelled(name == "vtkidtype" ? "int" : name);
    if (!spelled)
      refuse(input_.path, fmt::format("The VTK type {} cannot be read.", word(index).substr(0, 40)));
    return stored_type(*spelled);
  }

  // Arrays about the whole data set, such as its time.
  void skip_field_arrays(std::uint64_t count) {
    for (std::uint64_t i = 0; i < count; ++i) {
      next_line();
      const std::uint64_t values = as_count(number(1) * number(2), input_.path);
      if (binary_) lines_.skip(checked_product(values, type(3).bytes));
      for (std::uint64_t seen = 0; !binary_ && seen < values; seen += words_.size()) next_line();
    }
  }

  // Returns whether the values come next.
  bool read_array(std::string_view keyword) {
    StoredVolume& volume = header_.volume;
    double channels = 1;
    if (keyword == "scalars") {
      volume.type = type(2);
      if (words_.size() > 3) channels = number(3);
      Lines ahead = lines_;
      std::optional<std::string_view> line = ahead.next();
      while (line && line->empty()) line = ahead.next();
      if (line && lower_case(line->substr(0, 12)) == "lookup_table") lines_ = ahead;
    } else if (keyword == "color_scalars") {
      volume.type = stored_type(binary_ ? VoxelType::uint8 : VoxelType::float32);
      volume.info.slope = binary_ ? 1 : 255;
      channels = number(2);
      volume.info.rgb = channels == 3 || channels == 4;
    } else if (is_one_of(keyword, "vectors normals tensors")) {
      volume.type = type(2);
      channels = keyword == "tensors" ? 9 : 3;
    } else if (keyword == "field") {
      next_line();
      volume.type = type(3);
      channels = number(1);
    } else {
      return false;
    }
    volume.info.channels = as_count(channels, input_.path);
    return true;
  }

  bool read_statement() {
    next_line();
    const std::string keyword(word(0));
    if (is_one_of(keyword, "ascii binary")) {
      binary_ = keyword == "binary";
    } else if (keyword == "dataset") {
      if (word(1) != "structured_points") {
        refuse(input_.path,
               fmt::format("The VTK data set is {}, and only structured_points is a volume.", word(1)));
      }
    } else if (keyword == "dimensions") {
      points_ = vector(1);
    } else if (is_one_of(keyword, "spacing aspect_ratio")) {
      spacing_ = vector(1);
    } else if (keyword == "origin") {
      origin_ = vector(1);
    } else if (keyword == "direction") {
      directions_ = glm::transpose(glm::dmat3(vector(1), vector(4), vector(7)));
    } else if (is_one_of(keyword, "point_data cell_data")) {
      cells_ = keyword == "cell_data";
      values_ = number(1);
    } else if (keyword == "field" && values_ == 0) {
      skip_field_arrays(as_count(number(2), input_.path));
    } else if (read_array(keyword)) {
      return true;
    } else {
      refuse(input_.path, fmt::format("The VTK line \"{}\" is not understood.", line_.substr(0, 60)));
    }
    return false;
  }

  const Input& input_;
  Lines lines_;
  std::string line_;
  std::vector<std::string_view> words_;  // Of line_.
  Header header_;
  bool binary_ = false, cells_ = false;
  double values_ = 0;
  glm::dvec3 points_{0.0}, spacing_{1.0}, origin_{0.0};
  glm::dmat3 directions_{1.0};
};

}  // namespace

std::optional<Header> read_vtk(const Input& input) {
  const std::string_view first = Lines(input.head).next().value_or("");
  if (!lower_case(first.substr(0, 14)).starts_with("# vtk datafile")) return std::nullopt;
  return VtkReader(input).read();
}

}  // namespace pitchlight::io
