#pragma once

#include "render/cache/field.hpp"
#include "render/cpu/host_texture.hpp"
#include "render/kernel/bricks/brick.hpp"

namespace pitchlight::cpu {

// A HostTexture of any type, since the layers of one frame differ in theirs.
struct AnyTexture {
  TextureView view;

  [[gnu::noinline]] float operator()(kernel::Vec3 point) const {
    return visit_texel(view.texel, [&]<class Texel>(Texel) {
      return HostTexture<Texel>({view.texels, view.size}, view.interpolate)(point);
    });
  }
};

// On the CPU, each slot is a texture of its own.
struct HostPool {
  TextureView first;

  AnyTexture in(std::uint32_t slot) const {
    TextureView view = first;
    view.texels += slot * bytes_of(view.texel) * kernel::brick_voxels;
    return {view};
  }
  static kernel::Vec3 corner_of(std::uint32_t /*slot*/) { return {}; }
};

}  // namespace pitchlight::cpu
