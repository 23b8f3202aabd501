#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

namespace pitchlight {

// What a frame does about bricks that its rays miss.
enum class Fetching {
  none,       // It draws what is there.
  watching,   // It asks for them, and draws coarser ones meanwhile.
  finishing,  // It asks for them, and is of no use until it has them all.
};

// How near a frame came to the detail that it wanted. A frame of dense fields is always complete.
struct Detail {
  std::size_t used = 0, missing = 0;  // Bricks.
  bool crowded = false;               // What it needs next does not fit beside what it uses.
  std::size_t finest_level = SIZE_MAX, coarsest_level = 0;  // Of those that it used.
  std::string failure;                                      // Why a brick that it met cannot be read.

  bool complete() const { return missing == 0; }
  double fraction() const {
    return complete() ? 1 : static_cast<double>(used) / static_cast<double>(used + missing);
  }

  void include(const Detail& other) {
    *this = {used + other.used,
             missing + other.missing,
             crowded || other.crowded,
             std::min(finest_level, other.finest_level),
             std::max(coarsest_level, other.coarsest_level),
             failure.empty() ? other.failure : failure};
  }
};

}  // namespace pitchlight
