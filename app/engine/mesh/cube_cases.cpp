#include "app/engine/mesh/cube_cases.hpp"

#include <algorithm>
#include <optional>
#include <span>

namespace pitchlight {
namespace {

using Link = std::array<CubeEdge, 2>;

CubeEdge edge_between(unsigned one, unsigned other) {
  return {static_cast<std::uint8_t>(one & other), static_cast<std::uint8_t>((one ^ other) >> 1U)};
}

// On each face, a link goes from where a walk round its corners comes inside to where it next leaves.
std::vector<Link> links_of(unsigned inside) {
  std::vector<Link> links;
  for (unsigned face = 0; face < 6; ++face) {
    const unsigned axis = face / 2, base = (face % 2) << axis, u = 1U << (axis + 1) % 3,
                   v = 1U << (axis + 2) % 3;
    std::array corners{base, base | u, base | u | v, base | v};
    if (face % 2 == 0) std::ranges::reverse(corners);  // Anticlockwise from outside the cube.
    const auto corner = [&](unsigned i) { return corners.at(i % 4); };
    const auto is_inside = [&](unsigned i) { return (inside >> corner(i) & 1U) != 0; };
    for (unsigned first = 0; first < 4; ++first) {
      if (is_inside(first) || !is_inside(first + 1)) continue;
      unsigned last = first + 1;
      while (is_inside(last + 1)) ++last;
      links.push_back(
          {edge_between(corner(first), corner(first + 1)), edge_between(corner(last), corner(last + 1))});
    }
  }
  return links;
}

bool share_a_face(CubeEdge one, CubeEdge other) {
  const unsigned fixed = 7U & ~(1U << one.axis | 1U << other.axis);
  return (fixed & ~static_cast<unsigned>(one.low_corner ^ other.low_corner)) != 0;
}

// With no new edge on a face of the cube, since the next cube might use the same one.
std::optional<CubeTriangles> triangles_of(std::span<const CubeEdge> loop) {
  if (loop.size() < 3) return CubeTriangles();
  for (std::size_t apex = 1; apex + 1 < loop.size(); ++apex) {
    if ((apex > 1 && share_a_face(loop.front(), loop[apex])) ||
        (apex + 2 < loop.size() && share_a_face(loop[apex], loop.back())))
      continue;
    auto before = triangles_of(loop.first(apex + 1));
    const auto after = triangles_of(loop.subspan(apex));
    if (!before || !after) continue;
    before->push_back({loop.front(), loop[apex], loop.back()});
    before->insert(before->end(), after->begin(), after->end());
    return before;
  }
  return std::nullopt;
}

CubeTriangles surface_of(unsigned inside) {
  CubeTriangles all;
  for (std::vector<Link> links = links_of(inside); !links.empty();) {
    std::vector<CubeEdge> loop;
    for (auto link = links.begin(); link != links.end();) {
      const CubeEdge next = loop.emplace_back(link->back());
      links.erase(link);
      link = std::ranges::find(links, next, [](const Link& other) { return other.front(); });
    }
    std::ranges::copy(triangles_of(loop).value(), std::back_inserter(all));
  }
  return all;
}

}  // namespace

const std::array<CubeTriangles, 256>& cube_cases() {
  static const auto cases = [] {
    std::array<CubeTriangles, 256> all;
    for (unsigned inside = 0; inside < all.size(); ++inside) all.at(inside) = surface_of(inside);
    return all;
  }();
  return cases;
}

}  // namespace pitchlight
