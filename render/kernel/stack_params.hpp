#pragma once

#include "render/kernel/frame_params.hpp"

// What a frame needs beyond one layer under a headlight. "The volume's" coordinates are the scan's texture
// coordinates, in which rays are cast.
namespace pitchlight::kernel {

inline constexpr int most_fields = 24;

// Where a field lies.
struct GridPlace {
  bool own;                       // Otherwise it has the volume's grid, and fills the view's box.
  Affine from_volume, to_volume;  // To its own texture coordinates, and back.
  Vec3 low, high;                 // Its box, in those.
  float voxel_length;             // World lengths in one of its voxels of mean spacing.
  float voxels_per_voxel;         // At most this many of its voxels, along an axis, to one of the volume's.

  PITCHLIGHT_KERNEL bool holds(Vec3 p) const {
    return p.x >= low.x && p.y >= low.y && p.z >= low.z && p.x < high.x && p.y < high.y && p.z < high.z;
  }
};

struct FieldList {
  LayerParams layers[most_fields];
  GridPlace places[most_fields];
};

// A segmentation. Its texels are numbers, which count from 1 and stand for its labels.
struct LabelParams {
  bool shown;
  bool on_scans_grid;  // And all of the view's box lies within it.
  GridPlace place;
  float number_scale, number_bias;  // From a texture value to a number.
  const Tint* palette;              // By number: a colour and 1, or nothing for a label that is hidden.
  int last_number;
  float extinction;  // Natural, per world length.
  Material material;
  SkipGridView grid;  // Background is empty.
};

// From a texture value to red, green or blue.
struct Level {
  float scale, bias;

  PITCHLIGHT_KERNEL float operator()(float value) const { return saturate(value * scale + bias); }
};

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
  float thin_majorant;  // Above the extinction anywhere, where that is so low that cells are no help. Else 0.
  int bounces;
  std::uint32_t seed;
  float exposure;  // A factor.
  bool filmic;
};

struct StackParams {
  View view;
  int count;           // Of the fields.
  int colour_fields;   // The first so many are red, green, blue and perhaps alpha. 0 for none.
  bool several_grids;  // Some field has a place of its own.
  Level levels[3];
  LabelParams labels;
  KeyLight key;
  Studio studio;
};

template <class Fetch, int Room = most_fields>
struct StackTextures {
  Fetch fields[Room];
  Fetch labels;  // Reads the nearest voxel.
};

template <class Fetch>
struct LightTextures {
  Fetch beam, sky;
};

}  // namespace pitchlight::kernel
