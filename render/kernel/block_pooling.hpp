#pragma once

#include <type_traits>

#include "render/kernel/vec.hpp"

namespace pitchlight::kernel {

// What a voxel of a built level keeps of the finer ones that it stands for.
enum class Pooling {
  mean,
  greatest,  // Of the stored values.
  least,
  labels,  // One of their ids, and the background only where all of them are.
};

// Pools those of eight voxels that hold data. `pooling` is not that of labels.
template <class Stored, class IsGap>
PITCHLIGHT_KERNEL Stored pooled(const Stored (&block)[8], Pooling pooling, const IsGap& is_gap) {
  int count = 0;
  double mean = 0;
  Stored least = block[0], greatest = block[0];
  for (const Stored value : block) {
    if (is_gap(value)) continue;
    least = count == 0 || value < least ? value : least;
    greatest = count == 0 || value > greatest ? value : greatest;
    mean += static_cast<double>(value) * 0.125;  // Eighths, so that the sum cannot overflow.
    ++count;
  }
  if (pooling == Pooling::least) return least;
  if (pooling == Pooling::greatest || count == 0) return greatest;
  mean = mean / count * 8;
  if constexpr (std::is_integral_v<Stored>) mean = nearbyint(mean);
  // Data on both sides of the padding must not average to a hole.
  const bool fits = mean < static_cast<double>(greatest) && !is_gap(static_cast<Stored>(mean));
  return fits ? static_cast<Stored>(mean) : greatest;
}

}  // namespace pitchlight::kernel
