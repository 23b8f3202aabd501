#pragma once

#include <deque>

#include "render/bricks/brick_layout.hpp"
#include "render/bricks/brick_pool.hpp"

// What the inspector shows of a streamed field.
namespace pitchlight {

enum class BrickState : std::uint8_t { absent, loading, resident, failed };

struct BrickCounts {
  std::uint64_t misses = 0, loads = 0, evictions = 0, cancelled = 0, failed = 0;
};

struct SlotRecord {
  int level = -1;       // Below 0 for a free slot.
  bool in_use = false;  // By the last frame that asked for bricks.

  bool operator==(const SlotRecord&) const = default;
};

struct BrickReport {
  BrickCounts counts;
  std::size_t queued = 0, loading = 0;
  std::vector<SlotRecord> slots;
  std::deque<BatchRecord> batches;  // The latest ones, the newest last.
  std::string failure;              // The latest.
};

// One voxel of the finest level, as the finest brick that is resident has it.
struct BrickTrail {
  BrickName brick;
  PageNumber page = 0;
  BrickState state = BrickState::absent;
  Index3 voxel;  // In that level.
  Size3 chunk_size;
  Index3 local;  // In the brick.
  // These need it to be resident.
  std::uint32_t slot = 0;
  Index3 in_pool;
  double texel = 0, physical = 0;
};

}  // namespace pitchlight
