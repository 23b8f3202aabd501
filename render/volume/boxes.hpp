#pragma once

#include <glm/vec3.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "render/base/region.hpp"
#include "render/kernel/box_work.hpp"

// Arithmetic on boxes of voxels.
namespace pitchlight {

// A size or an index whose axes can be looped over.
using Counts3 = glm::vec<3, std::uint64_t>;

constexpr Counts3 counts_of(Size3 size) {
  return {size.x, size.y, size.z};
}
constexpr Counts3 counts_of(Index3 index) {
  return {index.x, index.y, index.z};
}
constexpr Size3 as_size(Counts3 counts) {
  return {counts.x, counts.y, counts.z};
}
constexpr Index3 as_index(Counts3 counts) {
  return {counts.x, counts.y, counts.z};
}
constexpr glm::dvec3 to_vector(Size3 size) {
  return {size.x, size.y, size.z};
}
constexpr glm::dvec3 to_vector(Index3 index) {
  return {index.x, index.y, index.z};
}

constexpr kernel::BoxSize box_size(Size3 size) {
  return {size.x, size.y, size.z};
}
inline kernel::BoxPoint point_in(const Region& box, glm::dvec3 index) {
  index -= to_vector(box.origin);
  return {index.x, index.y, index.z};
}

// How many cells of a grid it takes to cover `size`.
Size3 cells_across(Size3 size, Size3 cell);

// The part that two regions have in common, which must not be empty.
Region common_part(const Region& a, const Region& b);

// The cell of a grid that holds `voxel`, as far as it lies in a volume of size `whole`.
Region cell_around(Index3 voxel, Size3 cell, Size3 whole);

// `region`, cut where the cells of a grid that starts at index 0 meet. x runs fastest.
std::vector<Region> cut_into_cells(const Region& region, Size3 cell);

// Copies what two tightly packed boxes have in common.
void copy_common_part(std::span<const std::byte> from, const Region& from_region, std::span<std::byte> to,
                      const Region& to_region);

// Whether every voxel equals the first.
bool is_uniform(std::span<const std::byte> voxels, std::uint64_t voxel_bytes);

}  // namespace pitchlight
