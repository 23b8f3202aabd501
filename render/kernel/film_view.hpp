#pragma once

#include <cstddef>

#include "render/kernel/ray.hpp"

namespace pitchlight::kernel {

PITCHLIGHT_KERNEL std::uint32_t to_byte(float level) {
  return whole_number(saturate(level) * 255 + rounder);
}

// Red in the lowest byte, as Rgba8 lies in memory.
PITCHLIGHT_KERNEL std::uint32_t develop(const View& view, Tint tint) {
  const Vec3 colour = view.transparent ? tint.colour * (1 / larger(tint.amount, 1e-6f))
                                       : tint.colour + view.background * (1 - tint.amount);
  return to_byte(colour.x) | to_byte(colour.y) << 8 | to_byte(colour.z) << 16 |
         to_byte(view.transparent ? tint.amount : 1) << 24;
}

// Stripes mark what could not be read.
inline constexpr std::uint32_t hatch_colour = 0xff9030e0;

PITCHLIGHT_KERNEL bool is_hatched(int column, int row) {
  return (column + row) % 12 < 4;
}

// As depth_of() in camera.hpp has it.
PITCHLIGHT_KERNEL float depth_at(const View& view, const Ray& ray, float tick) {
  const float beyond = dot(view.ahead, ray.at(tick)) + view.ahead_offset;
  return view.nearest == 0 ? beyond / (1 + beyond) : beyond;
}

// What a pixel's paths add up to so far.
struct PathSums {
  Tint light;  // Its amount counts the paths that met matter.
  float depth;
  float squares = 0;  // Of each path's brightness, which tell how noisy the sum is.
  int samples = 0;    // Counted for streamed fields, where a pixel that lacks a brick falls behind.
};

// Columns and rows, from the first pixel of a tile. The ends are excluded.
struct PixelBounds {
  int left, top, right, bottom;
};

// The planes of a Film, from the first pixel of the view's tile.
struct FilmView {
  std::uint32_t* pixels;
  float* depths;          // Null where nobody wants them.
  PathSums* sums;         // For paths.
  int pitch, sums_pitch;  // Pixels.
  PixelBounds summed;     // Where the sums are those of this picture.

  // The same from some rows further down.
  FilmView below(int rows) const {
    const auto down = static_cast<std::size_t>(rows);
    return {pixels + down * pitch,
            depths != nullptr ? depths + down * pitch : nullptr,
            sums != nullptr ? sums + down * sums_pitch : nullptr,
            pitch,
            sums_pitch,
            {summed.left, summed.top - rows, summed.right, summed.bottom - rows}};
  }

  // `x` and `y` are within the tile.
  PITCHLIGHT_KERNEL std::size_t offset_of(int x, int y) const {
    return static_cast<std::size_t>(y) * pitch + x;
  }

  PITCHLIGHT_KERNEL void write(const View& view, int x, int y, Tint tint, float depth) const {
    const std::size_t offset = offset_of(x, y);
    pixels[offset] = develop(view, tint);
    if (depths != nullptr) depths[offset] = tint.amount >= view.least_opacity ? depth : INFINITY;
  }

  PITCHLIGHT_KERNEL void write(const View& view, int x, int y, const Ray& ray, const Seen& seen) const {
    write(view, x, y, seen.tint,
          seen.tick >= 0 && depths != nullptr ? depth_at(view, ray, seen.tick) : INFINITY);
  }
};

}  // namespace pitchlight::kernel
