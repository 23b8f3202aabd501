#pragma once

#include "render/kernel/vec.hpp"

namespace pitchlight::kernel {

inline constexpr float pi = 3.14159265f;

// A stream of numbers that depends on its seeds alone, so that a sample is the same in any tile and any run.
class Random {
 public:
  PITCHLIGHT_KERNEL Random(std::uint32_t seed, int column, int row, int sample)
      : stream_(scrambled(scrambled(seed) + static_cast<std::uint32_t>(sample))),
        counter_(scrambled(stream_ ^
                           (static_cast<std::uint32_t>(row) << 16 | static_cast<std::uint32_t>(column)))) {}

  // From 0 up to 1.
  PITCHLIGHT_KERNEL float next() {
    counter_ += 0x9e3779b9U;
    return static_cast<float>(scrambled(counter_ ^ stream_) >> 8) * 0x1p-24f;
  }

  // The optical depth to the next collision.
  PITCHLIGHT_KERNEL float free_depth() { return -logf(1 - next()); }

  // A unit vector at this cosine to a unit axis, any way round it.
  PITCHLIGHT_KERNEL Vec3 around(Vec3 axis, float cosine) {
    const Vec3 side = unit(cross(axis, fabsf(axis.x) < 0.6f ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
    const float sine = sqrtf(larger(1 - cosine * cosine, 0)), angle = (2 * next() - 1) * pi;
    return axis * cosine + (side * cosf(angle) + cross(axis, side) * sinf(angle)) * sine;
  }

 private:
  // MurmurHash3's finaliser.
  PITCHLIGHT_KERNEL static std::uint32_t scrambled(std::uint32_t bits) {
    bits = (bits ^ bits >> 16) * 0x85ebca6bU;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
    return bits ^ bits >> 16;
  }

  std::uint32_t stream_, counter_;
};

}  // namespace pitchlight::kernel
