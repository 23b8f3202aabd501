#pragma once

#include <vector>

#include "app/volume.hpp"

// Reads a volume's resident layers on planes that are given in the volume's own index space.
namespace pitchlight {

// NaN outside the volume, and for a channel that is not resident.
std::vector<float> channel_samples(const Volume& volume, std::uint64_t channel, const SamplePlane& plane);

// The nearest voxel's id, in the segmentation or in a volume that is shown as labels. 0 where there is none.
std::vector<std::int32_t> label_samples(const Volume& volume, const Scene& scene, SamplePlane plane);

// Where the scene's labels come from. Null if it has none.
const Layer* label_layer(const Volume& volume, const Scene& scene);

}  // namespace pitchlight
