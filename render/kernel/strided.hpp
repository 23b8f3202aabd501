#pragma once

#include <cstddef>

#include "render/kernel/vec.hpp"

// Voxels as a caller's array holds them, for the host and the GPU alike.
namespace pitchlight::kernel {

// Floats of 16 bits are read as float32.
enum class Narrow { no, float16, bfloat16 };

PITCHLIGHT_KERNEL float widened(std::uint16_t bits, Narrow kind) {
  const std::uint32_t wide = bits;
  if (kind == Narrow::bfloat16) return same_bits<float>(wide << 16);
  const std::uint32_t exponent = wide >> 10 & 31U, fraction = wide & 1023U;
  const float size = exponent == 0
                         ? static_cast<float>(fraction) * 0x1p-24f
                         : same_bits<float>((exponent == 31 ? 255 : exponent + 112) << 23 | fraction << 13);
  return (wide & 0x8000U) != 0 ? -size : size;
}

struct StridedVoxels {
  const std::byte* first;
  std::int64_t x, y, z;  // Bytes from one voxel to the next. They may be 0 or negative.
  int bytes;             // Of one voxel as it lies there.
  Narrow narrow;

  PITCHLIGHT_KERNEL const std::byte* at(std::int64_t i, std::int64_t j, std::int64_t k) const {
    return first + i * x + j * y + k * z;
  }
};

}  // namespace pitchlight::kernel
