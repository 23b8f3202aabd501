#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <span>

namespace pitchlight::bench {

// Prints the seconds since `start`, and a checksum of the voxels in their order, which is not timed.
inline void report(std::chrono::steady_clock::time_point start, std::span<const std::int16_t> voxels) {
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  unsigned long long checksum = 0;
  for (const std::int16_t voxel : voxels) checksum = checksum * 31 + static_cast<std::uint16_t>(voxel);
  std::printf("%.4f %llx\n", elapsed.count(), checksum);
}

}  // namespace pitchlight::bench
