#pragma once

#include "render/base/mesh.hpp"
#include "render/select/box_bits.hpp"
#include "render/select/rows.hpp"

namespace pitchlight {

struct BoxSides {
  BoxBits inside;
  // As kernel::crossing(), for edges with one end inside. With no function, and for NaN, it is half way.
  std::function<std::vector<float>(std::span<const kernel::LatticeEdge>)> crossings;
};

using SidesOf = std::function<BoxSides(const Region& box, const std::stop_token& stop)>;

// A closed surface, in which every edge has two triangles. All around the blocks' region is outside.
Mesh march_cubes(const RowBlocks& blocks, const SidesOf& sides_of, const glm::dmat4& index_to_world,
                 const Progress& progress);

}  // namespace pitchlight
