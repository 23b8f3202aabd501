#pragma once

#include <vector>

#include "render/cpu/host_cells.hpp"
#include "render/cpu/host_march.hpp"
#include "render/kernel/light_fields.hpp"

namespace pitchlight::cpu {

class LightField {
 public:
  HostTexels texels() const {
    return {reinterpret_cast<const std::byte*>(texels_.data()), {side, side, side}};
  }
  std::uint16_t& at(kernel::Int3 texel) {
    return texels_[(static_cast<std::size_t>(texel.z) * side + texel.y) * side + texel.x];
  }

  // Sets each texel of some rows to `texel_at(place)`. The tile's columns are y, and its rows z.
  template <class TexelAt>
  void fill(int width, const Tile& rows, const TexelAt& texel_at) {
    for_each_cell({width, rows.size.width, rows.size.height}, [&](kernel::Int3 within, std::size_t) {
      const kernel::Int3 place{within.x, rows.x + within.y, rows.y + within.z};
      at(place) = texel_at(place);
    });
  }

 private:
  static constexpr int side = kernel::field_side;

  // Vector loads read a little further.
  std::vector<std::uint16_t> texels_ =
      std::vector<std::uint16_t>(std::size_t{side} * side * side + texel_padding_bytes);
};

struct LightFields {
  LightField density, sky, beam;

  FieldTexture depths() const { return {density.texels(), true}; }
};

}  // namespace pitchlight::cpu
