#pragma once

#include "render/cache/device.hpp"
#include "render/cache/upload_plan.hpp"
#include "render/cache/voxel_request.hpp"

// Decides how a scene's volumes are held within a limit on memory.
namespace pitchlight {

// Of one streamed field.
struct PoolShape {
  std::uint64_t slots = 0;
  std::size_t lanes = 0, batch = 0;  // Threads, and the most bricks in one of their copies.
  bool keeps_last_level = false;     // To stand in for bricks that have yet to come.
  bool surveys = false;              // There is room for the skipping grid that a dense field would have.

  bool operator==(const PoolShape&) const = default;
};

struct MemoryPlan {
  std::vector<PoolShape> pools;  // One a source, for each of its fields. Empty where all are dense.
  bool by_levels = false;        // Even an export takes coarser levels where they are fine enough.
  UploadTuning tuning;
  std::uint64_t shared_bytes = 0;  // Slabs, renderers and films.
  std::uint64_t bytes = 0;         // All that it takes, those included.

  bool streams() const { return !pools.empty(); }
  std::optional<PoolShape> pool_of(std::size_t source) const {
    return streams() ? std::optional(pools[source]) : std::nullopt;
  }
};

// Dense fields if they all fit, and else pools of bricks. An `earlier` plan for the same fields stands if it
// still fits. Throws OutOfMemory for a limit that leaves too little to be useful.
MemoryPlan plan_memory(const VoxelRequest& request, const MemoryLimits& limits,
                       const MemoryPlan* earlier = nullptr);

std::uint64_t array_bytes(Size3 size, std::uint64_t texel_bytes, const MemoryLimits& limits);

// The most that one field takes.
std::uint64_t field_bytes(Size3 size, VoxelType stored, const std::optional<PoolShape>& pool,
                          const MemoryLimits& limits);

}  // namespace pitchlight
