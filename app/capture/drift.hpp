#pragma once

#include <glm/vec3.hpp>

#include "app/capture/saved_voxels.hpp"

namespace pitchlight {

// How far the contents moved, in voxels, if each new voxel is much the same blend of the old ones around it.
// Empty if that does not describe the change.
std::optional<glm::dvec3> shift_between(const io::Bytes& before, const io::Bytes& after,
                                        const trace::CapturedVolume& volume);

// From the shifts of successive passes.
std::optional<copy3d::Finding> drift_finding(std::span<const glm::dvec3> shifts,
                                             const trace::CapturedVolume& volume);

}  // namespace pitchlight
