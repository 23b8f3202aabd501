#pragma once

#include "render/kernel/vec.hpp"

namespace pitchlight::kernel {

inline constexpr float pi = 3.14159265f;

// Two numbers from 0 up to 1.
struct Pair {
  float u, v;
};

// What a path needs a pair for at each bounce.
enum class Choice { flight, kind, key_direction, key_flight, direction, count };

// Numbers that depend on their seeds alone, so that a sample is the same in any tile and any run.
class Random {
 public:
  PITCHLIGHT_KERNEL Random(std::uint32_t seed, int column, int row, int sample)
      : pixel_(scrambled(scrambled(seed) ^
                         (static_cast<std::uint32_t>(row) << 16 | static_cast<std::uint32_t>(column)))),
        sample_(static_cast<std::uint32_t>(sample)),
        counter_(scrambled(scrambled(pixel_) + sample_)) {}

  // From 0 up to 1.
  PITCHLIGHT_KERNEL float next() {
    counter_ += 0x9e3779b9U;
    return fraction(scrambled(counter_ ^ pixel_));
  }

  PITCHLIGHT_KERNEL Pair in_pixel() const { return spread(0); }

  // Later bounces carry too little light for their numbers to be worth spreading.
  PITCHLIGHT_KERNEL Pair pair(Choice choice, int bounce) {
    if (bounce > 1) return {next(), next()};
    return spread(
        1 + static_cast<std::uint32_t>(bounce * static_cast<int>(Choice::count) + static_cast<int>(choice)));
  }

 private:
  // A pixel's samples cover the square evenly in each of its pairs. These are the first two dimensions of
  // Sobol's sequence, which each pair shuffles and scrambles in its own way, after Burley (2020).
  PITCHLIGHT_KERNEL Pair spread(std::uint32_t number) const {
    const std::uint32_t key = scrambled(pixel_ + number * 0x632be5abU);
    const std::uint32_t index = reversed(permuted(reversed(sample_), key));
    std::uint32_t second = index;  // Times Pascal's triangle, modulo 2.
    second ^= (second & 0xaaaaaaaaU) >> 1;
    second ^= (second & 0xccccccccU) >> 2;
    second ^= (second & 0xf0f0f0f0U) >> 4;
    second ^= (second & 0xff00ff00U) >> 8;
    second ^= second >> 16;
    return {fraction(reversed(permuted(index, scrambled(key + 1)))),
            fraction(reversed(permuted(second, scrambled(key + 2))))};
  }

  // Each bit is flipped or not by the key and the bits below it.
  PITCHLIGHT_KERNEL static std::uint32_t permuted(std::uint32_t bits, std::uint32_t key) {
    bits ^= bits * 0x2c1b3c6eU;
    bits = (bits + key) * (key >> 16 | 1U);
    bits ^= bits * 0x297a2d3aU;
    return bits ^ bits * 0x5bd1e996U;
  }

  PITCHLIGHT_KERNEL static std::uint32_t reversed(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
    return __brev(bits);
#else
    bits = (bits & 0x55555555U) << 1 | (bits >> 1 & 0x55555555U);
    bits = (bits & 0x33333333U) << 2 | (bits >> 2 & 0x33333333U);
    return __builtin_bswap32((bits & 0x0f0f0f0fU) << 4 | (bits >> 4 & 0x0f0f0f0fU));
#endif
  }

  // MurmurHash3's finaliser.
  PITCHLIGHT_KERNEL static std::uint32_t scrambled(std::uint32_t bits) {
    bits = (bits ^ bits >> 16) * 0x85ebca6bU;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
    return bits ^ bits >> 16;
  }

  PITCHLIGHT_KERNEL static float fraction(std::uint32_t bits) {
    return static_cast<float>(bits >> 8) * 0x1p-24f;
  }

  std::uint32_t pixel_, sample_, counter_;
};

// The optical depth to the next collision.
PITCHLIGHT_KERNEL float free_depth(float chance) {
  return -logf(1 - chance);
}

// A unit vector at this cosine to a unit axis, and a fraction of a turn round it.
PITCHLIGHT_KERNEL Vec3 around(Vec3 axis, float cosine, float turn) {
  const Vec3 side = unit(cross(axis, fabsf(axis.x) < 0.6f ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
  const float sine = sqrtf(larger(1 - cosine * cosine, 0)), angle = (2 * turn - 1) * pi;
  return axis * cosine + (side * cosf(angle) + cross(axis, side) * sinf(angle)) * sine;
}

}  // namespace pitchlight::kernel
