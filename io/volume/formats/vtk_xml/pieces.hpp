#pragma once

#include <glm/vec3.hpp>

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "io/volume/formats/vtk_xml/xml_file.hpp"
#include "render/base/progress.hpp"
#include "render/base/region.hpp"

namespace pitchlight::io::vtk {

// A box of the grid, with arrays of its own.
struct Piece {
  std::shared_ptr<const XmlFile> file;
  pugi::xml_node node;
  glm::dvec3 low{0.0}, high{0.0};      // Its first and last points.
  std::vector<pugi::xml_node> arrays;  // Those of numbers: the points', and then the cells'.
};

// The pieces of a data set, which may overlap.
class Pieces {
 public:
  explicit Pieces(const std::shared_ptr<const XmlFile>& file);  // Throws InputError where there are none.

  const std::vector<Piece>& all() const { return all_; }
  glm::dvec3 low() const { return low_; }
  glm::dvec3 points() const { return high_ - low_ + 1.0; }

  std::vector<double> coordinates(int axis) const;  // Of a rectilinear grid.

  // Fills `out` with the whole grid's values of the array at `index`, in the first piece's byte order.
  void read(std::size_t index, std::span<std::byte> out, const Progress& progress) const;

 private:
  void add_pieces_of(const std::shared_ptr<const XmlFile>& file);
  Region region_of(glm::dvec3 low, glm::dvec3 high, bool cells) const;
  void check_cover(bool cells) const;

  std::filesystem::path path_;
  std::vector<Piece> all_;
  glm::dvec3 low_{0.0}, high_{0.0};
};

bool is_on_cells(pugi::xml_node array);

}  // namespace pitchlight::io::vtk
