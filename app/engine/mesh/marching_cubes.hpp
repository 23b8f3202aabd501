#pragma once

#include "render/base/mesh.hpp"
#include "render/select/rows.hpp"

namespace pitchlight {

// How far inside each voxel of a row is. The surface lies at 0, which counts as inside. NaN is outside, and
// puts the surface half way to its neighbour.
using RowDepths = std::function<void(Index3 first, std::span<float> depths)>;
using BoxDepths = std::function<RowDepths(const Region& box, const std::stop_token& stop)>;

// A closed surface, in which every edge has two triangles. All around the blocks' region is outside.
Mesh march_cubes(const RowBlocks& blocks, const BoxDepths& depths_of, const glm::dmat4& index_to_world,
                 const Progress& progress);

}  // namespace pitchlight
