#pragma once

#include <atomic>

#include "render/kernel/skip_grid.hpp"

// What a renderer knows of a streamed field's bricks, and how rays tell it what they lack.
namespace pitchlight::kernel {

// A page table has a word for each brick of each level. It is 0 for one that is not to be had.
namespace page {
inline constexpr std::uint32_t slot_bits = 0xffffff;  // One more than the slot that holds it.
inline constexpr std::uint32_t clear = 1U << 28;      // Nothing in it is visible. No other bit is set.
inline constexpr std::uint32_t failed = 1U << 29;     // It could not be read.
// It is in this frame's list of misses: as some ray's first, or as one further on.
inline constexpr std::uint32_t needed = 1U << 30, foreseen = 1U << 31;
}  // namespace page

struct PageChange {
  std::uint32_t page, word;
};

struct LevelView {
  Vec3 scale, offset;  // From the field's texture coordinates to this level's.
  Int3 bricks;
  std::uint32_t first_page;
  float least_footprint;  // The world length of a pixel that it is fine enough for.
};

struct Miss {
  std::uint32_t page;
  std::uint32_t rank;  // 0 for a ray's first miss, and else about how many bricks it lies beyond that.
};

inline constexpr std::uint32_t rank_of_failure = 1 << 30;  // For a brick that is marked as failed.
inline constexpr std::uint32_t most_misses = 8192;

// Both return what was there before.
PITCHLIGHT_KERNEL std::uint32_t set_bits(std::uint32_t& word, std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return atomicOr(&word, bits);
#else
  return std::atomic_ref(word).fetch_or(bits, std::memory_order_relaxed);
#endif
}

PITCHLIGHT_KERNEL std::uint32_t count_one(std::uint32_t& count) {
#ifdef __CUDA_ARCH__
  return atomicAdd(&count, 1U);
#else
  return std::atomic_ref(count).fetch_add(1, std::memory_order_relaxed);
#endif
}

// Other rays may be writing it, but an old value does no harm.
template <class Word>
PITCHLIGHT_KERNEL Word peek(Word& word) {
#ifdef __CUDA_ARCH__
  return word;
#else
  return std::atomic_ref(word).load(std::memory_order_relaxed);
#endif
}

struct PageView {
  std::uint32_t* words;
  const LevelView* levels;  // The finest first.
  int level_count;
  int true_levels;  // Any after these only stand in for them.

  // Both by slot. Without cells, rays skip by the field's dense grid.
  const Cell* cells;
  RangesView ranges;
  float clear_value;  // What a brick with no slot reads as.

  std::uint32_t* miss_count;  // May pass `most_misses`.
  Miss* misses;
  std::uint8_t* used;  // By slot.

  PITCHLIGHT_KERNEL void note_use(std::uint32_t slot) const {
    // Reads are served by each core's own cache, but writes to one place would queue up.
    if (peek(used[slot]) != 0) return;
#ifdef __CUDA_ARCH__
    used[slot] = 1;
#else
    std::atomic_ref(used[slot]).store(1, std::memory_order_relaxed);
#endif
  }

  // A bit is left set only where the list has the page, as the host clears no others.
  PITCHLIGHT_KERNEL void note_miss(Miss miss, std::uint32_t word) const {
    const std::uint32_t bit = miss.rank == 0 ? page::needed : page::foreseen;
    if ((word & (bit | page::needed)) != 0 || peek(*miss_count) >= most_misses) return;
    if ((set_bits(words[miss.page], bit) & bit) != 0) return;
    if (const std::uint32_t place = count_one(*miss_count); place < most_misses) {
      misses[place] = miss;
    } else {
#ifdef __CUDA_ARCH__
      atomicAnd(&words[miss.page], ~bit);
#else
      std::atomic_ref(words[miss.page]).fetch_and(~bit, std::memory_order_relaxed);
#endif
    }
  }
};

// How fine a frame is to be, and what rays do about a miss.
struct Detailing {
  Vec3 slope;  // dot(slope, point) + base is the world length of a pixel there. 0 asks for the finest level.
  float base;
  std::uint32_t furthest_rank;  // Misses beyond it are not listed.
  bool stand_ins;               // Coarser bricks are drawn meanwhile. Otherwise rays end at that rank.
};

}  // namespace pitchlight::kernel
