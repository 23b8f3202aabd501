#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace pitchlight {

// Corner i of a cube is on the high side of axis a where bit a of i is set.
struct CubeEdge {
  std::uint8_t low_corner, axis;

  bool operator==(const CubeEdge&) const = default;
};

using CubeTriangles = std::vector<std::array<CubeEdge, 3>>;

// The surface in a cube, for each set of corners that are inside: bit i stands for corner i. Corners are
// joined only along edges, as the voxels of a part are, so cubes agree on their common faces and leave no
// hole.
const std::array<CubeTriangles, 256>& cube_cases();

}  // namespace pitchlight
