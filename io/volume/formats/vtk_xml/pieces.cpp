#include "io/volume/formats/vtk_xml/pieces.hpp"

#include <fmt/core.h>
#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>
#include <string_view>

#include "io/base/folder.hpp"
#include "io/base/limits.hpp"
#include "io/base/text.hpp"
#include "io/volume/data/bytes.hpp"
#include "io/volume/formats/text_header.hpp"
#include "io/volume/formats/vtk_xml/data_array.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::io::vtk {
namespace {

constexpr std::uint64_t most_overlap = 64;  // The values of all pieces, as a multiple of the grid's.

bool are_alike(pugi::xml_node a, pugi::xml_node b) {
  return std::string_view(a.attribute("Name").value()) == b.attribute("Name").value() &&
         type_of(a) == type_of(b) && is_on_cells(a) == is_on_cells(b);
}

// Calls `visit` with the index in `whole` of the first value in each row of `region`.
template <class Visit>
void for_each_row(const Region& region, Size3 whole, Visit visit) {
  for (std::uint64_t z = 0; z < region.size.z; ++z) {
    for (std::uint64_t y = 0; y < region.size.y; ++y)
      visit(((region.origin.z + z) * whole.y + region.origin.y + y) * whole.x + region.origin.x);
  }
}

}  // namespace

bool is_on_cells(pugi::xml_node array) {
  return std::string_view(array.parent().name()) == "CellData";
}

Pieces::Pieces(const std::shared_ptr<const XmlFile>& file) : path_(file->path()) {
  if (file->type().starts_with('P')) {
    std::set<std::filesystem::path> seen;
    for (const pugi::xml_node piece : file->data_set().children("Piece")) {
      if (piece.attribute("Source").empty()) continue;  // A process that had no part of the grid.
      const std::filesystem::path source = find_data_file(path_, piece.attribute("Source").value());
      if (seen.insert(weakly_canonical(source)).second) add_pieces_of(std::make_shared<XmlFile>(source));
    }
  } else {
    add_pieces_of(file);
  }
  if (all_.empty()) refuse(path_, "The VTK data set is empty.");
  low_ = all_.front().low;
  high_ = all_.front().high;
  for (const Piece& piece : all_) {
    low_ = glm::min(low_, piece.low);
    high_ = glm::max(high_, piece.high);
    if (!std::ranges::equal(piece.arrays, all_.front().arrays, are_alike))
      refuse(piece.file->path(), "The pieces of the data set do not all have the same arrays.");
  }
  if (glm::any(glm::greaterThan(points(), glm::dvec3(max_voxels_per_side))))
    refuse(path_, fmt::format("The size is impossible: each side must be from 1 to {}.",
                              grouped(max_voxels_per_side)));
}

void Pieces::add_pieces_of(const std::shared_ptr<const XmlFile>& file) {
  for (const pugi::xml_node node : file->data_set().children("Piece")) {
    const char* spelled =
        node.attribute("Extent").as_string(file->data_set().attribute("WholeExtent").value());
    const std::vector<double> ends = read_numbers(spelled, {6}, "Extent", file->path());
    if (!std::ranges::all_of(ends,
                             [](double end) { return std::abs(end) < 0x1p40 && end == std::floor(end); }))
      refuse(file->path(), fmt::format("The extent \"{:.80}\" is impossible.", spelled));
    Piece piece{file, node, {ends[0], ends[2], ends[4]}, {ends[1], ends[3], ends[5]}};
    if (glm::any(glm::lessThan(piece.high, piece.low))) continue;
    for (const char* section : {"PointData", "CellData"}) {
      for (const pugi::xml_node array : node.child(section).children()) {
        if (type_of(array)) piece.arrays.push_back(array);
      }
    }
    all_.push_back(std::move(piece));
  }
}

Region Pieces::region_of(glm::dvec3 low, glm::dvec3 high, bool cells) const {
  const glm::dvec3 fewer = cells ? glm::dvec3(glm::greaterThan(high_, low_)) : glm::dvec3(0.0);
  const glm::u64vec3 origin(low - low_), size(high - low + 1.0 - fewer);
  return {{origin.x, origin.y, origin.z}, {size.x, size.y, size.z}};
}

std::vector<double> Pieces::coordinates(int axis) const {
  std::vector<double> all(static_cast<std::size_t>(points()[axis]), NAN);
  for (const Piece& piece : all_) {
    pugi::xml_node array = piece.node.child("Coordinates").child("DataArray");
    for (int before = 0; before < axis; ++before) array = array.next_sibling("DataArray");
    const std::optional<VoxelType> type = type_of(array);
    if (!type) refuse(piece.file->path(), fmt::format("The grid has no {} coordinates.", "xyz"[axis]));
    const auto own = std::span(all).subspan(static_cast<std::size_t>(piece.low[axis] - low_[axis]),
                                            static_cast<std::size_t>(piece.high[axis] - piece.low[axis] + 1));
    std::vector<std::byte> stored(own.size() * bytes_of(*type));
    read_array(*piece.file, array, std::endian::native, stored, {});
    decode_voxels(stored, *type, std::endian::native, own);
  }
  return all;
}

void Pieces::check_cover(bool cells) const {
  const Size3 whole = region_of(low_, high_, cells).size;
  std::uint64_t values = 0;
  for (const Piece& piece : all_) {
    values += region_of(piece.low, piece.high, cells).size.voxels();
    if (values > most_overlap * whole.voxels())
      refuse(path_, "The pieces of the data set lie on top of each other.");
  }
  std::vector<bool> covered(values < whole.voxels() ? 0 : whole.voxels());
  for (const Piece& piece : covered.empty() ? std::span<const Piece>() : all_) {
    const Region region = region_of(piece.low, piece.high, cells);
    for_each_row(region, whole, [&](std::uint64_t first) {
      std::fill_n(covered.begin() + static_cast<std::ptrdiff_t>(first), region.size.x, true);
    });
  }
  if (covered.empty() || std::ranges::count(covered, false) > 0)
    refuse(path_, "A piece of the data set is missing: the others leave a hole in the grid.");
}

void Pieces::read(std::size_t index, std::span<std::byte> out, const Progress& progress) const {
  const Piece& first = all_.front();
  if (all_.size() == 1)
    return read_array(*first.file, first.arrays[index], first.file->order(), out, progress);
  const bool cells = is_on_cells(first.arrays[index]);
  check_cover(cells);
  const Size3 whole = region_of(low_, high_, cells).size;
  const std::uint64_t tuple_bytes = out.size() / whole.voxels();
  for (std::size_t i = 0; i < all_.size(); ++i) {
    const Piece& piece = all_[i];
    const Region region = region_of(piece.low, piece.high, cells);
    if (region.size.voxels() == 0) continue;
    Buffer values(region.size.voxels() * tuple_bytes, path_);
    read_array(*piece.file, piece.arrays[index], first.file->order(), values.span(),
               progress.share(i, all_.size()));
    std::uint64_t row = 0;
    const std::uint64_t row_bytes = region.size.x * tuple_bytes;
    for_each_row(region, whole, [&](std::uint64_t start) {
      values.read(row++ * row_bytes, out.subspan(start * tuple_bytes, row_bytes));
    });
  }
}

}  // namespace pitchlight::io::vtk
