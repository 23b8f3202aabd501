#include "io/volume/formats/vtk/description.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glm/vector_relational.hpp>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "io/base/text.hpp"
#include "io/volume/geometry.hpp"
#include "io/volume/series_choice.hpp"

namespace pitchlight::io::vtk {
namespace {

using Role = Array::Role;

// Points and cells often have arrays of one name. The later of two becomes "name:2".
void make_names_unique(std::vector<Array>& arrays) {
  std::map<std::string, std::uint64_t> uses;
  for (Array& array : arrays) {
    if (const std::uint64_t use = ++uses[array.name]; use > 1) array.name += fmt::format(":{}", use);
  }
}

// Along which axes the array has one value fewer than the grid has points.
glm::dvec3 cell_axes(const Contents& contents, const Array& array) {
  return array.on_cells ? glm::dvec3(glm::greaterThan(contents.points, glm::dvec3(1.0))) : glm::dvec3(0.0);
}

Size3 size_of(const Contents& contents, const Array& array, const std::filesystem::path& path) {
  const glm::dvec3 size = contents.points - cell_axes(contents, array);
  return {as_count(size.x, path), as_count(size.y, path), as_count(size.z, path)};
}

// The least is what VTK itself would draw: the scalars, and those of points before those of cells.
auto obscurity(const Array& array) {
  const bool active = array.role == Role::scalars || array.role == Role::colours;
  return std::tuple(array.role == Role::bookkeeping, !active, !active && array.components > 1,
                    array.on_cells);
}

bool can_be_channel(const Array& array) {
  return array.components == 1 && !array.bits && (array.role == Role::scalars || array.role == Role::other);
}

// The most obvious array, and then those that can be further channels of the same volume.
Chosen choose_by_default(const std::vector<Array>& arrays) {
  const Array& first = *std::ranges::min_element(arrays, {}, obscurity);
  Chosen chosen{&first};
  for (const Array& array : arrays) {
    if (&array != &first && can_be_channel(first) && can_be_channel(array) && array.type == first.type &&
        array.on_cells == first.on_cells && array.tuples == first.tuples)
      chosen.push_back(&array);
  }
  return chosen;
}

std::vector<SeriesSummary> summaries_of(const Contents& contents, const Input& input) {
  std::vector<SeriesSummary> choices;
  choices.reserve(contents.arrays.size());
  for (const Array& array : contents.arrays) {
    choices.push_back({array.name,
                       fmt::format("{} for each {}", array.components == 1 ? "One value" : "Several values",
                                   array.on_cells ? "cell" : "point"),
                       size_of(contents, array, input.path), 1});
  }
  return choices;
}

// A default that joins arrays comes first, with no id, so that the window can lead back to it.
void list_series(const Contents& contents, const Chosen& chosen, const Input& input, StoredVolume& volume) {
  volume.series = summaries_of(contents, input);
  volume.shown_series = chosen.front() - contents.arrays.data();
  const Chosen usual = choose_by_default(contents.arrays);
  if (usual.size() == 1) return;
  volume.series.insert(volume.series.begin(), {"", fmt::format("{} arrays as channels", usual.size()),
                                               size_of(contents, *usual.front(), input.path), 1});
  volume.shown_series = chosen.size() > 1 ? 0 : volume.shown_series + 1;
}

std::string names_of(const Chosen& arrays) {
  constexpr std::size_t most_named = 24;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < std::min(arrays.size(), most_named); ++i)
    names.push_back(fmt::format("\"{:.80}\"", arrays[i]->name));
  if (arrays.size() > most_named) names.push_back(fmt::format("and {} more", arrays.size() - most_named));
  return fmt::to_string(fmt::join(names, ", "));
}

std::string choice_note(const std::vector<Array>& arrays, Chosen chosen) {
  const std::string shown =
      chosen.size() == 1 ? fmt::format("This is the array {}.", names_of(chosen))
                         : fmt::format("The channels are the arrays {}, in that order.", names_of(chosen));
  std::ranges::sort(chosen);
  Chosen others;
  for (const Array& array : arrays) {
    if (!std::ranges::binary_search(chosen, &array)) others.push_back(&array);
  }
  return fmt::format("{}{} To open one array alone, give its name to --series.", shown,
                     others.empty() ? "" : fmt::format(" The file also holds {}.", names_of(others)));
}

void place(const Contents& contents, const Array& array, const std::filesystem::path& path, Header& header) {
  VolumeInfo& info = header.volume.info;
  if (contents.coordinates) {
    EvenGrid grid = fit_even_grid(*contents.coordinates, array.on_cells, path);
    info.index_to_world = placement(scaling(grid.step), grid.origin);
    if (!grid.note.empty()) info.notes.push_back(grid.note);
    header.taps = std::move(grid.taps);
    return;
  }
  glm::dmat3 steps = contents.directions;
  for (int axis = 0; axis < 3; ++axis) steps[axis] *= usable_spacing(contents.spacing[axis]);
  info.index_to_world =
      placement(steps, contents.origin + steps * (contents.first_index + cell_axes(contents, array) * 0.5));
}

}  // namespace

Chosen choose_arrays(Contents& contents, const Input& input) {
  make_names_unique(contents.arrays);
  if (input.series.empty()) return choose_by_default(contents.arrays);
  return {&contents.arrays[choose_series(input.path, summaries_of(contents, input), input.series)]};
}

Header describe(const Contents& contents, const Chosen& chosen, const Input& input) {
  const Array& first = *chosen.front();
  Header header{.volume = {.type = first.type}, .axes = chosen.size() > 1 ? "xyzct" : "cxyzt"};
  VolumeInfo& info = header.volume.info;
  info = {.format = "vtk",
          .size = size_of(contents, first, input.path),
          .channels = first.components * chosen.size(),
          .rgb = first.role == Role::colours && (first.components == 3 || first.components == 4)};
  const glm::dvec3 size(info.size.x, info.size.y, info.size.z);
  if (size.x * size.y * size.z != static_cast<double>(first.tuples)) {
    refuse(input.path, fmt::format("DIMENSIONS give {} values, but the data is said to have {}.",
                                   to_string(info.size), first.tuples));
  }
  // Scans are kept in VTK files too, as whole numbers at the points of an image.
  if (first.type.kind == NumberKind::floating || first.on_cells || contents.coordinates)
    info.kind = DataKind::simulation;
  if (chosen.size() > 1) {
    for (const Array* array : chosen) info.channel_info.push_back({array->name});
  }
  place(contents, first, input.path, header);
  if (input.series.empty() && contents.arrays.size() > 1)
    info.notes.push_back(choice_note(contents.arrays, chosen));
  if (contents.arrays.size() > 1) list_series(contents, chosen, input, header.volume);
  if (contents.fault) {
    info.notes.push_back(fmt::format("What follows the array {} is damaged, and was left out.",
                                     names_of({&contents.arrays.back()})));
  }
  return header;
}

bool is_bookkeeping(std::string_view name) {
  return is_one_of(name,
                   "vtkGhostType vtkGhostLevels vtkValidPointMask vtkOriginalPointIds "
                   "vtkOriginalCellIds vtkProcessId avtGhostZones");
}

void refuse_data_set(std::string_view kind, const std::filesystem::path& path) {
  refuse(
      path,
      fmt::format("The VTK data set is {:.60}, and only images and rectilinear grids are volumes. Open it in "
                  "ParaView, apply the filter Resample To Image, and save the result as .vti.",
                  kind));
}

}  // namespace pitchlight::io::vtk
