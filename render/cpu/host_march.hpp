#pragma once

#include "render/cpu/host_texture.hpp"
#include "render/image.hpp"
#include "render/kernel/frame_params.hpp"
#include "render/voxel_type.hpp"

namespace pitchlight::cpu {

// Draws the frame's tile on all cores, a ray at a time.
void march_scalar(const kernel::FrameParams& frame, HostTexels texels, VoxelType texel, Rgba8* pixels);

}  // namespace pitchlight::cpu
