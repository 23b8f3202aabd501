#pragma once

#include "cuda/runtime/context.hpp"

namespace pitchlight::cuda {

// Throws DeviceError where this build has no code that the GPU can run.
std::shared_ptr<Device> make_device(int ordinal = 0);

// For benchmarks and tests. `device` must have come from make_device().
Context& context_of(const Device& device);

// For make_device().
std::unique_ptr<Field> make_field(std::shared_ptr<Context> context, const VolumeInfo& info);
std::unique_ptr<BrickPool> make_brick_pool(std::shared_ptr<Context> context, VoxelType texel,
                                           std::uint64_t slots);
std::unique_ptr<Extra> make_extra(std::shared_ptr<const Context> context,
                                  const std::vector<const Field*>& fields);
std::unique_ptr<Renderer> make_renderer(std::shared_ptr<const Device> device, const Context& context);

}  // namespace pitchlight::cuda
