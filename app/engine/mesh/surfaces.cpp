#include "app/engine/mesh/surfaces.hpp"

#include <fmt/core.h>
#include <glm/matrix.hpp>
#include <glm/vector_relational.hpp>

#include <algorithm>
#include <numeric>

#include "app/engine/mesh/marching_cubes.hpp"
#include "render/select/box_labels.hpp"
#include "render/volume/crop.hpp"
#include "render/volume/shared_work.hpp"

namespace pitchlight {
namespace {

Mesh described(Mesh mesh, const VolumeInfo& volume) {
  mesh.patient_oriented = volume.patient_oriented;
  mesh.in_millimetres = volume.in_millimetres;
  return mesh;
}

bool has_both_ends(const BoxBits& chosen, kernel::LatticeEdge edge) {
  const Counts3 own = counts_of(chosen.box().origin) + Counts3(edge.x, edge.y, edge.z);
  Counts3 before = own;
  --before[static_cast<int>(edge.axis)];
  return chosen.at(as_index(own)) && chosen.at(as_index(before));
}

const char* of_what_is_left(const Specimen& specimen) {
  return specimen.crop == no_crop && specimen.mask.empty() ? "" : " that the crop and the mask leave";
}

}  // namespace

Mesh isosurface(const Specimen& specimen, double value, bool below, const Progress& progress) {
  const VolumeInfo volume = specimen.info();
  check_selection(volume, specimen.selection);
  const ValueRange inside = below ? ValueRange{-HUGE_VAL, value} : ValueRange{value, HUGE_VAL};
  const auto sides_of = [&](const Region& box, const std::stop_token& stop) -> BoxSides {
    const auto values = std::make_shared<BoxValues>(*specimen.source, specimen.selection, box, stop);
    const BoxBits left = specimen.mask.left_in(box);
    return {values->within(inside) &= left, [&, values, left](std::span<const kernel::LatticeEdge> edges) {
              std::vector<float> found = values->crossings(edges, value);
              for (std::size_t i = 0; i < edges.size() && !specimen.mask.empty(); ++i) {
                if (!has_both_ends(left, edges[i])) found[i] = NAN;
              }
              return found;
            }};
  };
  Mesh mesh = march_cubes({*specimen.source, cropped_voxels(specimen.crop, volume.size)}, sides_of,
                          volume.index_to_world, progress);
  if (mesh.triangles.empty())
    throw InputError(fmt::format("There is no surface: no voxel{} has a value of {:g} or {}.",
                                 of_what_is_left(specimen), value, below ? "less" : "more"));
  return described(std::move(mesh), volume);
}

Mesh label_surface(const Specimen& specimen, const SharedSource& segmentation, LabelId id,
                   const Progress& progress) {
  const SharedSource sets = with_overlaps(segmentation);
  const VolumeSource& labels = *sets;
  const VolumeInfo scan = specimen.info();
  const Selection selection = specimen.selection_of(labels);
  const VolumeInfo placed = specimen.placed(labels);
  const glm::dmat4 to_scan = between_grids(placed, scan);
  const auto has_it = [&](LabelId value) {
    return placed.label_sets.empty() ? value == id : std::ranges::count(placed.label_sets[value], id) > 0;
  };
  // Up to the outer faces of the crop's voxels. With no crop, a label that reaches beyond the scan stays
  // whole.
  const Region kept = cropped_voxels(specimen.crop, scan.size);
  const Box crop{to_vector(kept.origin) - 0.5, to_vector(kept.origin) + to_vector(kept.size) - 0.5};
  const bool crops = specimen.crop != no_crop;
  // Apart, since the specimen's mask may have a box of its own.
  const Mask mask = specimen.mask.for_grid(to_scan),
             in_crop = (crops ? Mask().within(crop) : Mask()).for_grid(to_scan);
  const auto sides_of = [&](const Region& box, const std::stop_token& stop) {
    BoxSides sides{BoxLabels(labels, selection, box, stop).where(has_it)};
    sides.inside &= mask.left_in(box);
    sides.inside &= in_crop.left_in(box);
    return sides;
  };
  const auto region = crops ? voxels_in(bounds_in(placed, scan, crop), placed.size) : Region{{}, placed.size};
  Mesh mesh = region ? march_cubes({labels, *region}, sides_of, placed.index_to_world, progress) : Mesh();
  if (mesh.triangles.empty())
    throw InputError(
        fmt::format("There is no surface: no voxel{} has the label {}.", of_what_is_left(specimen), id));
  return described(std::move(mesh), scan);
}

void smooth(Mesh& mesh, int passes, const Progress& progress) {
  if (passes == 0) return;
  // In a closed mesh, each neighbour follows a point in just one triangle.
  std::vector<std::uint32_t> starts(mesh.points.size() + 1), neighbours(3 * mesh.triangles.size());
  for (const Mesh::Triangle& triangle : mesh.triangles) {
    for (const std::uint32_t point : triangle) ++starts[point];
  }
  std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
  for (const Mesh::Triangle& triangle : mesh.triangles) {
    for (std::size_t i = 0; i < 3; ++i) neighbours[--starts[triangle[i]]] = triangle[(i + 1) % 3];
  }

  constexpr std::size_t share = 1 << 16;
  constexpr std::array pulls{0.5F, -0.53F};
  std::vector<glm::vec3> moved(mesh.points.size());
  for (int step = 0; step < 2 * passes; ++step) {
    progress.advance(step / (2.0 * passes));
    share_work(divide_up(moved.size(), share), 0, progress.stop,
               [&](std::size_t index, const std::stop_token&) {
                 for (std::size_t point = index * share; point < std::min(moved.size(), (index + 1) * share);
                      ++point) {
                   glm::vec3 offsets(0.0F);
                   for (std::uint32_t i = starts[point]; i < starts[point + 1]; ++i)
                     offsets += mesh.points[neighbours[i]] - mesh.points[point];
                   moved[point] =
                       mesh.points[point] +
                       offsets * (pulls.at(step % 2) / static_cast<float>(starts[point + 1] - starts[point]));
                 }
               });
    std::swap(mesh.points, moved);
  }
}

}  // namespace pitchlight
