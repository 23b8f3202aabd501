#include "io/volume/formats/vtk_xml/vtk_xml.hpp"

#include <fmt/core.h>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>

#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "io/base/text.hpp"
#include "io/volume/formats/text_header.hpp"
#include "io/volume/formats/vtk/description.hpp"
#include "io/volume/formats/vtk_xml/data_array.hpp"
#include "io/volume/formats/vtk_xml/pieces.hpp"

namespace pitchlight::io {
namespace {

using namespace vtk;

Array array_of(pugi::xml_node node, glm::dvec3 points, const std::filesystem::path& path) {
  const std::string_view name = node.attribute("Name").value();
  const VoxelType type = type_of(node).value_or(VoxelType::uint8);
  const char* components = node.attribute("NumberOfComponents").as_string("1");
  Array array{
      .name = name.empty() ? "unnamed" : printable(name),
      .on_cells = is_on_cells(node),
      .type = stored_type(type),
      .components = as_count(read_numbers(components, {1}, "NumberOfComponents", path).front(), path)};
  const glm::dvec3 size = array.on_cells ? glm::max(points - 1.0, 1.0) : points;
  array.tuples = as_count(size.x * size.y * size.z, path);
  if (is_bookkeeping(name)) {
    array.role = Array::Role::bookkeeping;
  } else if (!name.empty() && name == node.parent().attribute("Scalars").value()) {
    // VTK draws scalars of three or four bytes as the colours that they are.
    const bool colours = type == VoxelType::uint8 && (array.components == 3 || array.components == 4);
    array.role = colours ? Array::Role::colours : Array::Role::scalars;
  }
  return array;
}

Contents contents_of(const XmlFile& file, const Pieces& pieces) {
  Contents contents{.points = pieces.points()};
  for (const pugi::xml_node node : pieces.all().front().arrays)
    contents.arrays.push_back(array_of(node, contents.points, file.path()));
  if (contents.arrays.empty()) refuse(file.path(), "The VTK data set has no array of values.");
  if (file.type().ends_with("RectilinearGrid")) {
    contents.coordinates = {pieces.coordinates(0), pieces.coordinates(1), pieces.coordinates(2)};
    return contents;
  }
  const auto numbers = [&](const char* name, std::size_t count, const char* otherwise) {
    return read_numbers(file.data_set().attribute(name).as_string(otherwise), {count}, name, file.path());
  };
  contents.first_index = pieces.low();
  contents.origin = glm::make_vec3(numbers("Origin", 3, "0 0 0").data());
  contents.spacing = glm::make_vec3(numbers("Spacing", 3, "1 1 1").data());
  contents.directions = glm::transpose(glm::make_mat3(numbers("Direction", 9, "1 0 0 0 1 0 0 0 1").data()));
  return contents;
}

// Empty unless every array can be streamed from the file.
std::vector<Extent> plain_extents(const Pieces& pieces, const std::vector<std::size_t>& arrays,
                                  std::uint64_t bytes) {
  if (pieces.all().size() > 1) return {};
  const Piece& piece = pieces.all().front();
  std::vector<Extent> extents;
  for (const std::size_t index : arrays) {
    const std::optional<std::uint64_t> offset = plain_offset(*piece.file, piece.arrays[index], bytes);
    if (!offset) return {};
    extents.push_back({*offset, bytes});
  }
  return extents;
}

}  // namespace

std::optional<StoredVolume> open_vtk_xml(const Input& input, const Progress& progress) {
  const std::filesystem::path& path = input.path;
  const std::string_view type = xml_type_in(input.head);
  if (type.empty()) return std::nullopt;
  if (type == "Collection") refuse(path, "This is a collection of files, which cannot be a step of another.");
  if (!is_one_of(type, "ImageData RectilinearGrid PImageData PRectilinearGrid")) refuse_data_set(type, path);
  const auto file = std::make_shared<const XmlFile>(path);
  const Pieces pieces(file);
  Contents contents = contents_of(*file, pieces);
  const Chosen chosen = choose_arrays(contents, input);
  std::vector<std::size_t> arrays;
  for (const Array* array : chosen) arrays.push_back(array - contents.arrays.data());

  Header header = describe(contents, chosen, input);
  StoredVolume& volume = header.volume;
  const XmlFile& first = *pieces.all().front().file;
  volume.order = first.order();
  const std::uint64_t each = volume.set_packed(header.axes, path) / arrays.size();
  header.data = {.files = {first.path()}, .arrays = plain_extents(pieces, arrays, each)};
  if (!header.data.arrays.empty()) return attach_data(std::move(header), path, progress);

  const auto buffer = std::make_shared<Buffer>(each * arrays.size(), path);
  for (std::size_t i = 0; i < arrays.size(); ++i)
    pieces.read(arrays[i], buffer->span().subspan(i * each, each), progress.share(i, arrays.size()));
  volume.bytes = buffer;
  volume.files = {path};
  for (const Piece& piece : pieces.all()) {
    if (piece.file->path() != volume.files.back()) volume.files.push_back(piece.file->path());
  }
  return resampled(std::move(volume), std::move(header.taps));
}

}  // namespace pitchlight::io
