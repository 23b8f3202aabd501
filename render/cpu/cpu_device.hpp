#pragma once

#include "render/cache/device.hpp"

namespace pitchlight::cpu {

// Packets use vector instructions where the scene allows it. One by one is the source that the GPU runs too.
enum class Rays { in_packets, one_by_one };

// Holds fields in host memory and marches them on all cores. `free_memory` gives the bytes that it may take.
std::shared_ptr<Device> make_device(Obstacle why_no_gpu, std::function<std::uint64_t()> free_memory,
                                    Rays rays = Rays::in_packets);

// Beyond this a float coordinate no longer resolves a fraction of a voxel.
inline constexpr std::uint64_t longest_side = 65536;

std::unique_ptr<Field> make_field(const VolumeInfo& info);
std::unique_ptr<BrickPool> make_brick_pool(VoxelType texel, std::uint64_t slots);
std::unique_ptr<Renderer> make_renderer(std::shared_ptr<const Device> device, Rays rays);

}  // namespace pitchlight::cpu
