#pragma once

#include "render/kernel/film_view.hpp"
#include "render/kernel/stack_params.hpp"

// From the light that paths have gathered to a pixel.
namespace pitchlight::kernel {

inline constexpr float display_gamma = 2.2f;
inline constexpr int filter_reach = 2;  // Pixels.

// An S-curve that leaves middle grey where it is, and never quite reaches white.
PITCHLIGHT_KERNEL float filmic(float light) {
  const float raised = powf(smaller(light, 1e6f), 1.35f);
  return raised / (raised + 0.45f);
}

// The paths that met matter give the colour, and their share gives its opacity, so the background stays as
// set.
PITCHLIGHT_KERNEL Tint exposed(const Studio& studio, Tint sum, int samples) {
  if (sum.amount == 0) return {};
  const auto shown = [&](float total) {
    const float light = total / sum.amount * studio.exposure;
    return powf(studio.filmic ? filmic(light) : saturate(light), 1 / display_gamma);
  };
  const Tint opaque{{shown(sum.colour.x), shown(sum.colour.y), shown(sum.colour.z)}, 1};
  return opaque * (sum.amount / static_cast<float>(samples));
}

PITCHLIGHT_KERNEL float brightness_of(Tint light) {
  return (light.colour.x + light.colour.y + light.colour.z) * (1.0f / 3);
}

// A pixel's mean, with the variances of that mean.
struct Estimate {
  Tint mean;
  float brightness, brightness_noise, cover_noise;

  PITCHLIGHT_KERNEL explicit Estimate(const PathSums& sums) {
    const float each = 1 / static_cast<float>(sums.samples);
    mean = sums.light * each;
    brightness = brightness_of(mean);
    // A few samples may agree by chance, so they are credited with some noise that they have not shown.
    const float square = brightness * brightness, unseen = (0.2f * square + 1e-4f) * each;
    brightness_noise = (larger(sums.squares * each - square, 0) + unseen) * each;
    cover_noise = (mean.amount * (1 - mean.amount) + each) * each;
  }

  // The squared difference, in variances.
  PITCHLIGHT_KERNEL float distance_to(const Estimate& other) const {
    const float light = brightness - other.brightness, cover = mean.amount - other.mean.amount;
    return light * light / (brightness_noise + other.brightness_noise) +
           cover * cover / (cover_noise + other.cover_noise);
  }
};

// Blends a pixel with those neighbours that differ from it by no more than noise explains. The blend narrows
// and the noise falls as samples gather, so the converged picture is not filtered at all. It leaves a pixel
// alone that lacks some of the `samples`.
PITCHLIGHT_KERNEL void develop_pixel(const View& view, const Studio& studio, const FilmView& film, int x,
                                     int y, int samples) {
  constexpr float tolerated_variances = 16, width_at_16_samples = 1.3f;
  const auto sums_at = [&](int column, int row) -> const PathSums& {
    return film.sums[static_cast<std::ptrdiff_t>(row) * film.sums_pitch + column];
  };
  if (samples == 0 || sums_at(x, y).samples < samples) return;
  const Estimate own(sums_at(x, y));
  const float falloff =
      sqrtf(static_cast<float>(samples) / 16) / (2 * width_at_16_samples * width_at_16_samples);
  const PixelBounds& bounds = film.summed;
  const auto for_each_neighbour = [&](auto visit) {
    for (int row = y - filter_reach; row <= y + filter_reach; ++row) {
      for (int column = x - filter_reach; column <= x + filter_reach; ++column) {
        if (column >= bounds.left && column < bounds.right && row >= bounds.top && row < bounds.bottom)
          visit(sums_at(column, row), (column - x) * (column - x) + (row - y) * (row - y));
      }
    }
  };
  float met = 0;
  for_each_neighbour([&](const PathSums& sums, int /*apart*/) { met += sums.light.amount; });
  if (met == 0) return;
  Tint blend{};
  float weights = 0;
  for_each_neighbour([&](const PathSums& sums, int squared_pixels) {
    if (sums.samples == 0) return;
    const Estimate other(sums);
    const float weight =
        expf(-falloff * static_cast<float>(squared_pixels) - own.distance_to(other) / tolerated_variances);
    blend = blend + other.mean * weight;
    weights += weight;
  });
  film.pixels[film.offset_of(x, y)] = develop(view, exposed(studio, blend * (1 / weights), 1));
}

}  // namespace pitchlight::kernel
