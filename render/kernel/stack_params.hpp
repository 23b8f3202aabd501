#pragma once

#include "render/kernel/frame_params.hpp"

// What a frame needs beyond one channel under a headlight. Units are those of FrameParams, and "the volume's"
// coordinates are the texture coordinates that all channels share.
namespace pitchlight::kernel {

inline constexpr int most_layers = 4;

struct ListedLabel {
  std::int32_t id;
  Vec3 colour;
  bool visible;
};

struct LabelLayer {
  bool shown;
  Affine from_volume;  // To its own texture coordinates.
  Vec3 size;
  float id_scale, id_bias;    // From a texture value to an id.
  float extinction;           // Natural, per world length.
  float voxel_length;         // World lengths in a label voxel of mean spacing.
  float voxels_per_voxel;     // At most this many of its own voxels, along an axis, to one of the volume's.
  const ListedLabel* listed;  // In order of id.
  int listed_count;
  bool unlisted_visible;
  SkipGridView grid;  // Background is empty.
};

enum class Mixing { transfer, rgb, rgba };

// Light fields are cubes of 16-bit texels, of which a box at the origin is in use.
inline constexpr int field_side = 160;
inline constexpr int field_border = 3;  // Texels in use beyond the volume's box.

struct FieldBox {
  Affine from_volume, to_volume;
  Int3 size;
  float texel_length;
};

struct KeyLight {
  Vec3 direction;  // Towards it, in the world.
  bool shadows, occlusion;
  float lift;       // World lengths off a surface at which it no longer shadows itself.
  FieldBox matter;  // Along the index axes: for density, and for how much sky a point sees.
  FieldBox beam;    // With z along the light.
};

// For the path tracer. Light is linear.
struct Studio {
  Vec3 key, sky, ground;
  Vec3 up;
  float key_cosine;       // Of half its width.
  float coat, shininess;  // How much of a dielectric's reflection surfaces have, and its Phong exponent.
  float extent;           // The volume's longest side.
  int bounces;
  std::uint32_t seed;
  float exposure;  // A factor.
  bool filmic;
};

struct StackParams {
  FrameParams frame;  // Rays, bounds, lighting and background.
  bool shaded;
  int count;
  FrameParams channels[most_layers];  // Each with its own table and grid.
  Mixing mixing;
  float level_scale, level_bias;  // From a texture value to red, green or blue.
  LabelLayer labels;
  KeyLight key;
  Studio studio;
};

template <class Fetch>
struct StackTextures {
  Fetch channels[most_layers];
  Fetch labels;  // Reads the nearest voxel.
};

template <class Fetch>
struct LightTextures {
  Fetch beam, sky;
};

}  // namespace pitchlight::kernel
