#pragma once

#include "render/kernel/skip_grid.hpp"
#include "render/kernel/transfer_table.hpp"

// Positions are unnormalised texture coordinates, in which the first voxel's centre is at 0.5; values are as
// the texture returns them. World lengths are in mean voxel spacings.
namespace pitchlight::kernel {

// Each is compiled on its own, so that none pays for the others' branches and registers.
enum class Marcher {
  unlit,     // Direct volume rendering.
  lit,       // With shading.
  general,   // With gradient opacity, nearest-voxel sampling, knots or NaN: work at every sample.
  extremum,  // Maximum and minimum projection.
  mean,
  surface,
};

PITCHLIGHT_KERNEL constexpr bool composites(Marcher marcher) {
  return marcher == Marcher::unlit || marcher == Marcher::lit || marcher == Marcher::general;
}

// A vector that is linear in the pixel's column and row.
struct PixelField {
  Vec3 base, per_column, per_row;

  PITCHLIGHT_KERNEL Vec3 at(float column, float row) const {
    return base + per_column * column + per_row * row;
  }
};

// What all layers of a frame share: the rays, and the part of the volume that they cross.
struct View {
  int left, top, width, height;  // The tile, in pixels of the whole picture.

  PixelField origin, direction;
  float nearest;  // Where rays begin: 0 at the eye, or far behind it for an orthographic view.
  Vec3 box_low, box_high;
  Vec3 whole_low, whole_high;  // The box before cropping. Faces that differ from it are cuts.
  Vec3 clip_normal;            // Points with dot(clip_normal, point) > clip_offset are cut away.
  float clip_offset;
  Mat3 to_world, normal_to_world;

  // dot(ahead, point) + ahead_offset is how far a point lies beyond the target, in the eye's distances from
  // it.
  Vec3 ahead;
  float ahead_offset;
  float least_opacity;  // A pixel that is fainter has no depth.

  bool skip_empty;
  Vec3 background;
  bool transparent;

  PITCHLIGHT_KERNEL Vec3 to_index(Vec3 world_vector) const {
    return transpose_times(normal_to_world, world_vector);
  }
};

// Unshaded matter is all ambient.
struct Material {
  float ambient, diffuse, specular, specular_power;
  bool shaded;
};

// One scalar field, and how it looks.
struct LayerParams {
  Marcher marcher;
  float units_per_length;  // Opacity units in one world length.
  TransferView transfer;
  Material material;
  bool interpolate;
  bool weighted;   // By gradient opacity.
  bool has_gaps;   // Some voxels are NaN.
  bool lies_over;  // Its projection covers those before it, and does not mix with them.
  // -1 seeks the least value instead of the greatest, and puts a surface's inside below its value.
  float sign;
  float threshold;  // Times `sign`: the surface's value, or the value up to which a projection sees no
                    // difference.
  float ceiling;    // Times `sign`: the value past which a projection sees no difference.
  float stride;     // Ticks between samples, where the grid does not choose.
  SkipGridView grid;
  PeakLevels peaks;
};

// Most layers need no code for NaN or knots. A GPU has kernels without it, since it takes many registers.
PITCHLIGHT_KERNEL bool is_plain(const LayerParams& layer) {
  return !layer.has_gaps && layer.transfer.exact.count == 0;
}

// A plain layer, such that the compiler knows.
PITCHLIGHT_KERNEL LayerParams as_plain(LayerParams layer) {
  layer.has_gaps = false;
  layer.transfer.exact.count = 0;
  return layer;
}

// Most of those also have all their visible values within the table.
PITCHLIGHT_KERNEL bool is_simple(const LayerParams& layer) {
  return is_plain(layer) && !(layer.transfer.extends && composites(layer.marcher));
}

PITCHLIGHT_KERNEL LayerParams as_simple(LayerParams layer) {
  layer.transfer.extends = false;
  return as_plain(layer);
}

}  // namespace pitchlight::kernel
