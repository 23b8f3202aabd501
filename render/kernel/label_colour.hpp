#pragma once

#include "render/kernel/vec.hpp"

namespace pitchlight::kernel {

// The colour of a label that was given none. Hues step by the golden angle, so that near ids differ most.
PITCHLIGHT_KERNEL Vec3 own_colour(std::int32_t id) {
  const auto step = static_cast<std::uint32_t>(id - 1);
  const float hue = static_cast<float>(step * 2654435769U >> 8) * 0x1p-24f * 6;
  const float brightest = step % 2 == 0 ? 0.95f : 0.8f, dimmest = step % 3 == 2 ? 0.45f : 0.25f;
  return {mix(dimmest, brightest, saturate(fabsf(hue - 3) - 1)),
          mix(dimmest, brightest, saturate(2 - fabsf(hue - 2))),
          mix(dimmest, brightest, saturate(2 - fabsf(hue - 4)))};
}

}  // namespace pitchlight::kernel
