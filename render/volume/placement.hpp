#pragma once

#include "render/base/errors.hpp"
#include "render/volume/volume_source.hpp"

// Where the volumes of a scene lie, beyond what their files say.
namespace pitchlight {

// It is applied in this order.
struct Placement {
  std::optional<glm::dvec3> spacing;
  bool in_millimetres = false;  // Of that spacing. Otherwise it has no unit.
  glm::dvec3 turn{0.0};         // Degrees about the world's x, y and z, round the volume's middle.
  glm::dvec3 shift{0.0};

  bool operator==(const Placement&) const = default;
};

VolumeInfo placed(VolumeInfo volume, const Placement& placement);

// A segmentation goes wherever its scan is put. A mask with the scan's shape and no geometry of its own lies
// on the scan's grid. `scan` is as its file has it.
VolumeInfo placed_over(VolumeInfo labels, const VolumeInfo& scan, const Placement& of_scan = {});

// The same voxels, lying where `info` does.
SharedSource lying_as(SharedSource source, const VolumeInfo& info);

glm::dvec3 middle_of(const VolumeInfo& volume);  // In world space.
bool overlap(const VolumeInfo& one, const VolumeInfo& other);

// A volume has no point in common with the rest of its scene.
struct LiesApart : InputError {
  LiesApart(const VolumeInfo& own, const VolumeInfo& scan, bool labels);

  glm::dvec3 shift;  // From its middle to the scan's.
};

}  // namespace pitchlight
