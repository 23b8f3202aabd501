#include "render/volume/volume_info.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace pitchlight {

glm::dvec3 VolumeInfo::spacing() const {
  const glm::dmat3 axes(index_to_world);
  return {glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])};
}

glm::dvec3 VolumeInfo::to_world(glm::dvec3 index) const {
  return {index_to_world * glm::dvec4(index, 1.0)};
}

glm::dvec3 VolumeInfo::to_index(glm::dvec3 world) const {
  return glm::inverse(glm::dmat3(index_to_world)) * (world - glm::dvec3(index_to_world[3]));
}

Box drawn_box(Size3 size) {
  const glm::dvec3 last = glm::dvec3(size.x, size.y, size.z) - 1.0;
  const glm::dvec3 margin = glm::dvec3(size.x == 1, size.y == 1, size.z == 1) * 0.5;
  return {-margin, last + margin};
}

Box bounds_in(const VolumeInfo& to, const VolumeInfo& from, const Box& box) {
  Box bounds{glm::dvec3(HUGE_VAL), glm::dvec3(-HUGE_VAL)};
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec3 side(corner & 1, (corner >> 1) & 1, corner >> 2);
    const glm::dvec3 index = to.to_index(from.to_world(glm::mix(box.low, box.high, side)));
    bounds = {glm::min(bounds.low, index), glm::max(bounds.high, index)};
  }
  return bounds;
}

Box voxel_extent(Size3 size) {
  return {glm::dvec3(-0.5), glm::dvec3(size.x, size.y, size.z) - 0.5};
}

glm::dmat4 between_grids(const VolumeInfo& from, const VolumeInfo& to) {
  return from.index_to_world == to.index_to_world ? glm::dmat4(1.0)
                                                  : glm::inverse(to.index_to_world) * from.index_to_world;
}

bool has_grid_of(const VolumeInfo& one, const VolumeInfo& other) {
  return one.size == other.size && one.index_to_world == other.index_to_world;
}

std::uint64_t own_step(const VolumeInfo& info, std::uint64_t step) {
  return info.frames > 1 ? step : 0;
}

void set_spacing(VolumeInfo& info, glm::dvec3 spacing, bool in_millimetres) {
  // An origin with no unit counted in the old spacing's, and shrinks with it.
  if (in_millimetres && !info.in_millimetres)
    info.index_to_world[3] *= glm::dvec4(spacing / info.spacing(), 1);
  info.index_to_world *= scaling(spacing / info.spacing());
  info.in_millimetres = info.in_millimetres || in_millimetres;
}

double mean_spacing(const VolumeInfo& info) {
  return glm::dot(info.spacing(), glm::dvec3(1.0 / 3));
}

glm::dmat4 scaling(glm::dvec3 spacing) {
  glm::dmat4 matrix(1.0);
  for (int axis = 0; axis < 3; ++axis) matrix[axis][axis] = spacing[axis];
  return matrix;
}

}  // namespace pitchlight
