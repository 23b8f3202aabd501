// Legacy VTK structured points and rectilinear grids. ITK does not read the FIELD arrays that ParaView
// writes, and VTK itself is too large a dependency for one format.
#include <fmt/core.h>

#include <algorithm>

#include "io/base/text.hpp"
#include "io/volume/formats/text_header.hpp"
#include "io/volume/formats/vtk/description.hpp"
#include "render/base/errors.hpp"

namespace pitchlight::io {
namespace {

using namespace vtk;
using Role = Array::Role;

void check_coordinates(const Contents& contents, const std::filesystem::path& path) {
  for (int axis = 0; axis < 3 && contents.coordinates; ++axis) {
    const std::size_t found = contents.coordinates->at(axis).size();
    if (found > 0 && static_cast<double>(found) == contents.points[axis]) continue;
    refuse(path, fmt::format("DIMENSIONS give {} points along {}, but there are {} coordinates.",
                             contents.points[axis], "xyz"[axis], found));
  }
}

DataPlan plan_data(const Contents& contents, const Chosen& chosen, const Input& input) {
  const Array& first = *chosen.front();
  DataPlan plan = input.data_after(0);
  for (const Array* array : chosen) plan.arrays.push_back(array->extent);
  if (first.bits) plan.packing = {.bits = 1, .run = first.tuples * first.components, .high_first = true};
  if (contents.binary) return plan;
  if (input.compression) refuse(input.path, "Unpack this file: compressed ASCII VTK cannot be read.");
  plan.encoding = Encoding::text;
  plan.fractions = first.role == Role::colours;
  return plan;
}

}  // namespace

std::optional<Header> read_vtk(const Input& input) {
  if (lower_case(Lines(input.head).next().value_or("").substr(0, 14)) != "# vtk datafile")
    return std::nullopt;
  Contents contents = read_contents(input);
  const auto is_data = [](const Array& array) { return array.role != Role::bookkeeping; };
  if (contents.fault && std::ranges::none_of(contents.arrays, is_data)) throw InputError(*contents.fault);
  if (contents.arrays.empty()) refuse(input.path, "The VTK file ends before any array of values begins.");
  check_coordinates(contents, input.path);
  const Chosen chosen = choose_arrays(contents, input);
  Header header = describe(contents, chosen, input);
  header.volume.order = std::endian::big;
  header.data = plan_data(contents, chosen, input);
  return header;
}

}  // namespace pitchlight::io
