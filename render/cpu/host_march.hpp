#pragma once

#include <functional>

#include "render/cpu/cpu_device.hpp"
#include "render/cpu/host_texture.hpp"
#include "render/frame/renderer.hpp"

namespace pitchlight::cpu {

using FieldTexture = HostTexture<std::uint16_t>;

struct HostLight {
  const kernel::KeyLight& key;
  kernel::LightTextures<HostTexels> fields;
};

inline kernel::LightTextures<FieldTexture> textures_of(const kernel::LightTextures<HostTexels>& fields) {
  return {{fields.beam, true}, {fields.sky, true}};
}

struct MarchJob {
  const kernel::View& view;
  const kernel::LayerParams& layer;
  TextureView texture;
  kernel::FilmView film;
  std::optional<HostLight> light;  // In place of the headlight.
};

struct StackJob {
  const StackPlan& plan;
  kernel::FilmView film;
  HostLight light;  // Used only if the plan has light fields.
};

// Calls `draw` for the squares of a picture, on all cores.
void for_each_part(ImageSize size, int side, const std::function<void(const Tile&)>& draw);

template <class Draw>
void for_each_pixel(const kernel::View& view, const Draw& draw) {
  for_each_part({view.width, view.height}, 16, [&](const Tile& part) {
    for (int y = part.y; y < part.y + part.size.height; ++y) {
      for (int x = part.x; x < part.x + part.size.width; ++x) draw(x, y);
    }
  });
}

// Draws the frame's tile on all cores.
void march_tile(const MarchJob& job, Rays rays);

// Draws part of the tile on this thread, with the widest vectors that the processor has. For the lit and
// unlit marchers, and volumes whose byte offsets fit in 31 bits.
void march_packets(const MarchJob& job, const Tile& part);

// The same for projections, surfaces, gradient opacity and several layers, where suits_stack_packets()
// allows.
void march_stack_packets(const StackJob& job, const Tile& part);
bool suits_stack_packets(const StackPlan& plan);

}  // namespace pitchlight::cpu
