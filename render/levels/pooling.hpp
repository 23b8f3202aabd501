#pragma once

#include <bit>
#include <cstddef>
#include <span>
#include <vector>

#include "render/levels/pyramid.hpp"

// One step from a level of a pyramid to the next.
namespace pitchlight {

Pooling of_stored_values(Pooling pooling, const VolumeInfo& info);  // The same, unless it is that of labels.

// Whether a level of this size is the last.
bool is_coarse_enough(Size3 size);

// 2 for the axes with the finest spacing, which the next level halves, and 1 for the others.
Size3 next_halving(const VolumeInfo& level);

// A level with one voxel for each block of `factor` voxels of `fine`.
VolumeInfo halved(VolumeInfo fine, Size3 factor);

// The voxels of the finer level that a region stands for.
Region footprint_of(const Region& region, Size3 factor, Size3 finer_size);

// Reads a region in this machine's byte order.
void read_native(const VolumeSource& source, const Region& region, Selection selection,
                 std::span<std::byte> out, const std::stop_token& stop);

// Tightly packed voxels of a region of a level, in this machine's byte order.
struct VoxelBox {
  Region region;
  std::vector<std::byte> voxels;
};

// Writes the voxels of `coarse` that stand for those of `fine`, which begins on a multiple of `factor`.
// Padding and values that are not finite count only in a block that has nothing else.
void pool(const VolumeInfo& info, Pooling pooling, Size3 factor, const VoxelBox& fine, VoxelBox& coarse);

}  // namespace pitchlight
