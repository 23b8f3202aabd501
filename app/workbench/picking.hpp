#pragma once

#include <optional>

#include "app/volume.hpp"

namespace pitchlight {

// The world position that the picture shows along a ray: the isosurface's hit, the voxel that a projection
// chose, or the depth by which half of the ray's light has been gathered. Empty over the background.
std::optional<glm::dvec3> pick(const Volume& volume, const Scene& scene, const WorldRay& ray);

std::optional<Index3> voxel_at(const VolumeInfo& volume, glm::dvec3 world);  // The nearest; empty outside.
glm::dvec3 centre_of(const VolumeInfo& volume, Index3 voxel);

struct Probe {
  Index3 voxel;
  glm::dvec3 world;              // The voxel's centre.
  std::optional<double> stored;  // From the file, not the texture. Empty if the file can no longer be read.
};

std::optional<Probe> probe(const VolumeSource& source, Selection selection, glm::dvec3 world);

}  // namespace pitchlight
