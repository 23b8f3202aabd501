#pragma once

#include "render/bricks/brick_layout.hpp"
#include "render/cache/field.hpp"
#include "render/kernel/bricks/brick.hpp"

namespace pitchlight {

// In a staging buffer, a brick is one slice, and each of the brick's own slices is one row.
inline constexpr std::uint64_t staged_row_voxels = kernel::brick_side * kernel::brick_side;

struct StagedBrick {
  std::uint32_t page = 0, slot = 0;
  TexelRange range;
  std::uint64_t host_checksum = 0, texture_checksum = 0;  // Both stay 0 for voxels that the host never had.
};

// Bricks that one copy carried, and what became of them.
struct BatchRecord {
  std::uint64_t number = 0;
  int lane = 0;
  double read_ms = 0;
  std::vector<StagedBrick> bricks;
  CopyRecord bus;  // On the CPU, it is only what a GPU would be sent.
};

// One thread's way into a pool.
class BrickLane {
 public:
  virtual ~BrickLane() = default;

  // Where the stored voxels of a batch's bricks go.
  virtual std::span<std::byte> staging(std::size_t brick) = 0;
  // Stages a brick whose voxels lie in a GPU's memory, by way of the host unless the lane has a better one.
  virtual void stage_from_device(std::size_t brick, const BrickLayout& layout, std::uint32_t page,
                                 Selection selection) {
    layout.read(page, selection, staging(brick), {});
  }
  // Puts the staged bricks in their slots, measures them and their cells, and fills in the record.
  virtual void send(const TexelFormat& format, BatchRecord& batch) = 0;
};

// Slots for bricks in a device's memory, each with the ranges of its cells. Slots that no frame reads may be
// written during a frame.
class BrickPool {
 public:
  virtual ~BrickPool() = default;

  virtual TextureView texture(bool interpolate) const = 0;
  virtual const void* cell_ranges() const = 0;  // For kernel::RangesView, slot after slot.
  virtual std::unique_ptr<BrickLane> make_lane(VoxelType stored, std::size_t bricks) = 0;
  virtual double texel_at(std::uint32_t slot, kernel::Int3 local) const = 0;
};

// No side is longer than 32 slots, which every GPU's textures allow.
inline constexpr std::uint64_t most_slots = 32 * 32 * 32;

// The narrowest stack that holds so many. Its slots come in whole layers.
constexpr kernel::SlotStack stack_for(std::uint64_t slots) {
  int bits = 0;
  while ((std::uint64_t{32} << bits) < slots) ++bits;
  return {(bits + 1) / 2, bits / 2};
}

constexpr std::uint64_t slots_in_a_layer(kernel::SlotStack stack) {
  return std::uint64_t{1} << (stack.x_bits + stack.y_bits);
}

}  // namespace pitchlight
