#pragma once

#include "render/cpu/cpu_backend.hpp"
#include "render/cpu/host_texture.hpp"
#include "render/kernel/frame_params.hpp"

namespace pitchlight::cpu {

struct MarchJob {
  const kernel::FrameParams& frame;
  HostTexels texels;
  VoxelType texel;
  Rgba8* pixels;  // Of the frame's tile.
};

// Draws the frame's tile on all cores.
void march_tile(const MarchJob& job, Rays rays);

// Draws part of the tile on this thread, with the widest vectors that the processor has. For the lit and
// unlit marchers, and volumes whose byte offsets fit in 31 bits.
void march_packets(const MarchJob& job, const Tile& part);

}  // namespace pitchlight::cpu
