#pragma once

#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/volume/formats/formats.hpp"

namespace pitchlight::io::vtk {

// An array of numbers with one tuple for each point or for each cell of the grid.
struct Array {
  enum class Role { scalars, colours, other, bookkeeping };  // The last is VTK's own, such as ghost cells.

  std::string name;
  Role role = Role::other;
  bool on_cells = false;
  StoredType type;
  bool bits = false;  // A byte holds eight values.
  std::uint64_t components = 1, tuples = 0;
  Extent extent;  // In a legacy file.
};

struct Contents {
  bool binary = false;
  glm::dvec3 points{0.0}, spacing{1.0}, origin{0.0};
  glm::dvec3 first_index{0.0};  // Of the first point, counted from the one at the origin.
  glm::dmat3 directions{1.0};
  std::optional<std::array<std::vector<double>, 3>> coordinates;  // Of a rectilinear grid, in place of those.
  std::vector<Array> arrays;
  std::optional<std::string> fault;  // The message for what ended the reading early.
};

// Lists what a legacy file holds, without keeping any values.
Contents read_contents(const Input& input);

}  // namespace pitchlight::io::vtk
