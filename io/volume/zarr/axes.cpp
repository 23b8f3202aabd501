#include "io/volume/zarr/axes.hpp"

#include <fmt/format.h>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <array>

#include "io/base/text.hpp"
#include "io/volume/array_axes.hpp"
#include "io/volume/geometry.hpp"

namespace pitchlight::io::zarr {
namespace {

constexpr char unknown = '?', in_space = 's';
constexpr auto nowhere = std::string::npos;

char letter_of(const NamedAxis& axis) {
  const std::string name = lower_case(axis.name), type = lower_case(axis.type);
  if (type == "time" || type == "channel") return type.front();
  if (is_one_of(name, "x y z")) return name.front();
  if (type == "space") return in_space;
  if (is_one_of(name, "t time timepoint frame")) return 't';
  if (is_one_of(name, "c c^ ch channel channels band s rgb color colour")) return 'c';
  return millimetres_per(axis.unit) ? in_space : unknown;
}

// Axes in space go by their names where those are enough, and otherwise the last one is x.
void name_space(std::string& letters) {
  const auto count = [&](char letter) { return std::ranges::count(letters, letter); };
  const auto fill = [&](char from, std::string_view names) {
    for (const char name : names) {
      if (const std::size_t at = letters.rfind(from); at != nowhere && count(name) == 0) letters[at] = name;
    }
  };
  const bool typed = count(in_space) + count('x') + count('y') + count('z') >= 2;
  fill(in_space, "xyz");
  if (!typed) fill(unknown, "xyz");
  if (count('x') == 1 && count('y') == 1 && count('z') <= 1) return;
  std::ranges::replace_if(letters, [](char letter) { return letter >= 'x'; }, in_space);
  fill(in_space, "xyz");
}

std::string plain_letters(const NamedAxes& axes) {
  std::string letters;
  for (const NamedAxis& axis : axes) {
    const char letter = letter_of(axis);
    letters += (letter == 'c' || letter == 't') && letters.find(letter) != nowhere ? unknown : letter;
  }
  name_space(letters);
  return letters;
}

// The column that takes one coordinate to LPS. Zero where the axis names no direction.
glm::dvec3 direction_in_patient(const std::string& direction) {
  constexpr std::array<std::string_view, 6> directions{"right-to-left",         "left-to-right",
                                                       "anterior-to-posterior", "posterior-to-anterior",
                                                       "inferior-to-superior",  "superior-to-inferior"};
  const auto index = static_cast<int>(std::ranges::find(directions, direction) - directions.begin());
  glm::dvec3 column(0.0);
  if (index < 6) column[index / 2] = index % 2 == 0 ? 1 : -1;
  return column;
}

void apply_units_and_directions(VolumeInfo& info, const std::array<NamedAxis, 3>& space) {
  std::optional<double> usual;  // For an axis with no unit among others that have one.
  for (const NamedAxis& axis : space) usual = usual ? usual : millimetres_per(axis.unit);
  glm::dvec3 factors(1.0);
  glm::dmat3 to_lps(0.0);
  for (int i = 0; i < 3; ++i) {
    factors[i] = millimetres_per(space.at(i).unit).value_or(usual.value_or(1));
    to_lps[i] = direction_in_patient(space.at(i).direction);
  }
  scale_world(info, factors);
  info.in_millimetres = usual.has_value();
  info.patient_oriented = glm::determinant(to_lps) != 0;
  if (info.patient_oriented) info.index_to_world = glm::dmat4(to_lps) * info.index_to_world;
}

}  // namespace

NamedAxes parse_axes(const json::Field& list) {
  NamedAxes axes;
  for (const json::Field& field : list.items()) {
    const auto text = [](const json::Field& object, std::string_view key) {
      const auto member = object.is_object() ? object.find(key) : std::nullopt;
      return member && member->is_text() ? member->text() : "";
    };
    const auto orientation = field.is_object() ? field.find("orientation") : std::nullopt;
    axes.push_back({field.is_text() ? field.text() : text(field, "name"), text(field, "type"),
                    text(field, "unit"), orientation ? text(*orientation, "value") : ""});
  }
  return axes;
}

AxisLetters letters_for(const NamedAxes& axes, const Extents& shape) {
  if (!axes.empty() && axes.size() != shape.size())
    throw InputError(fmt::format("There are {} axes, but the array has {}.", axes.size(), shape.size()));
  const bool nameless =
      std::ranges::all_of(axes, [](const NamedAxis& axis) { return letter_of(axis) == unknown; });
  if (nameless && shape.size() <= 5) {
    return {usual_axes(shape),
            shape.size() > 3 && std::ranges::count_if(shape, [](auto n) { return n > 1; }) > 2};
  }
  AxisLetters result{plain_letters(axes.empty() ? NamedAxes(shape.size()) : axes)};
  std::string& letters = result.letters;
  for (std::size_t i = letters.size(); i-- > 0;) {
    if (letters[i] != unknown && letters[i] != in_space) continue;
    letters[i] = ArrayAxis::unnamed;
    if (shape[i] == 1) continue;
    const std::string_view spare = axes.empty() || axes[i].type.empty() ? "zct" : "ctz";
    const std::size_t free = spare.find_first_not_of(letters);
    if (free == nowhere) {
      throw InputError(fmt::format("The shape ({}) has more axes than space, channels and time can show.",
                                   fmt::join(shape, ", ")));
    }
    letters[i] = spare[free];
    result.guessed = true;
  }
  if (letters.find('x') == nowhere || letters.find('y') == nowhere)
    throw InputError("The array has fewer than two axes in space.");
  return result;
}

void place(VolumeInfo& info, std::string_view letters, const Affine& to_world, const NamedAxes& world) {
  if (to_world.size() != (world.empty() ? letters.size() : world.size()))
    throw InputError("The transformations give another number of coordinates than there are axes.");
  // Where the world's axes are the array's own, they have the letters that were found for those.
  const std::string named = plain_letters(world);
  const bool same = world.empty() ||
                    (named.size() == letters.size() && std::ranges::equal(named, letters, [](char a, char b) {
                       return a == b || a == unknown;
                     }));
  const std::string_view world_letters = same ? letters : named;
  std::array<NamedAxis, 3> space;
  info.index_to_world = glm::dmat4(0.0);
  info.index_to_world[3][3] = 1;
  for (int row = 0; row < 3; ++row) {
    const std::size_t coordinate = world_letters.find(static_cast<char>('x' + row));
    if (coordinate == nowhere) continue;
    if (!world.empty()) space.at(row) = world[coordinate];
    info.index_to_world[3][row] = to_world[coordinate].back();
    for (int column = 0; column < 3; ++column) {
      const std::size_t axis = letters.find(static_cast<char>('x' + column));
      if (axis != nowhere) info.index_to_world[column][row] = to_world[coordinate][axis];
    }
  }
  glm::dmat4& matrix = info.index_to_world;
  if (matrix[2] == glm::dvec4(0.0))
    matrix[2] = glm::dvec4(glm::normalize(glm::cross(glm::dvec3(matrix[0]), glm::dvec3(matrix[1]))), 0.0);
  apply_units_and_directions(info, space);
}

}  // namespace pitchlight::io::zarr
