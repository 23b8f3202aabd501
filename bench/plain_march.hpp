#pragma once

#include "render/kernel/vec.hpp"

// The baseline: a ray a pixel, a fixed step, one volume fetch and one table fetch a step, and six more
// fetches where there is something to shade. It shares no marching code with the product.
namespace pitchlight::bench {

enum class PlainMode { unlit, lit, maximum, surface };

// In texture coordinates.
struct PlainParams {
  PlainMode mode;
  int width, height;
  kernel::Vec3 eye, corner, across, down;  // A pixel's ray is corner + column * across + row * down.
  kernel::Vec3 box_high;                   // The low corner is at 0.5.
  float step;                              // Voxels.
  float surface_value;
};

template <class Volume>
PITCHLIGHT_KERNEL float plain_light(const Volume& volume, kernel::Vec3 p, kernel::Vec3 direction) {
  const kernel::Vec3 gradient{volume({p.x + 1, p.y, p.z}) - volume({p.x - 1, p.y, p.z}),
                              volume({p.x, p.y + 1, p.z}) - volume({p.x, p.y - 1, p.z}),
                              volume({p.x, p.y, p.z + 1}) - volume({p.x, p.y, p.z - 1})};
  return 0.3f +
         0.7f * fabsf(dot(gradient, direction)) * kernel::inverse_sqrt(dot(gradient, gradient) + 1e-14f);
}

struct PlainSpan {
  float near = 0, far = INFINITY;
  float face_cosine = 1;  // Of the face that the ray enters by.

  PITCHLIGHT_KERNEL void clip(float eye, float direction, float high) {
    const float first = (0.5f - eye) / direction, second = (high - eye) / direction;
    if (kernel::smaller(first, second) > near)
      near = kernel::smaller(first, second), face_cosine = fabsf(direction);
    far = kernel::smaller(kernel::larger(first, second), far);
  }
};

// `table(value)` gives colour, not premultiplied, and the opacity of one step.
template <PlainMode Mode, class Volume, class Table>
PITCHLIGHT_KERNEL kernel::Vec3 plain_colour(const PlainParams& params, const Volume& volume,
                                            const Table& table, int column, int row) {
  using kernel::Vec3;
  Vec3 direction =
      params.corner + params.across * static_cast<float>(column) + params.down * static_cast<float>(row);
  direction = direction * kernel::inverse_sqrt(dot(direction, direction));
  PlainSpan span;
  span.clip(params.eye.x, direction.x, params.box_high.x);
  span.clip(params.eye.y, direction.y, params.box_high.y);
  span.clip(params.eye.z, direction.z, params.box_high.z);
  const float length = span.far - span.near;

  Vec3 colour{};
  float opacity = 0, greatest = 0;
  const Vec3 entry = params.eye + direction * span.near;
  float t = Mode == PlainMode::surface ? 0 : params.step / 2;
  while (t < length && opacity < 0.996f) {
    const Vec3 p = entry + direction * t;
    const float value = volume(p);
    if constexpr (Mode == PlainMode::maximum) {
      greatest = kernel::larger(value, greatest);
    } else if constexpr (Mode == PlainMode::surface) {
      if (value >= params.surface_value) {
        if (t == 0) return table(value).colour * (0.3f + 0.7f * span.face_cosine);
        const float before = volume(p + direction * -params.step);
        const float back =
            kernel::clamp((value - params.surface_value) / (value - before), 0.0f, 1.0f) * params.step;
        return table(params.surface_value).colour * plain_light(volume, p + direction * -back, direction);
      }
    } else {
      const kernel::Tint tint = table(value);
      if (tint.amount > 0) {
        const float weight = tint.amount * (1 - opacity);
        colour = colour +
                 tint.colour * (Mode == PlainMode::lit ? weight * plain_light(volume, p, direction) : weight);
        opacity += weight;
      }
    }
    t += params.step;
  }
  if (Mode != PlainMode::maximum || length <= 0) return colour;
  const kernel::Tint tint = table(greatest);
  return tint.colour * tint.amount;
}

PITCHLIGHT_KERNEL std::uint32_t plain_byte(float level) {
  return static_cast<std::uint32_t>(lrintf(kernel::clamp(level, 0.0f, 1.0f) * 255));
}

template <PlainMode Mode, class Volume, class Table>
PITCHLIGHT_KERNEL std::uint32_t plain_pixel(const PlainParams& params, const Volume& volume,
                                            const Table& table, int column, int row) {
  const kernel::Vec3 colour = plain_colour<Mode>(params, volume, table, column, row);
  return plain_byte(colour.x) | plain_byte(colour.y) << 8 | plain_byte(colour.z) << 16 | 0xff000000U;
}

template <PlainMode Mode>
struct PlainConstant {
  static constexpr PlainMode value = Mode;
};

template <class Visitor>
void visit_plain_mode(PlainMode mode, Visitor visitor) {
  if (mode == PlainMode::unlit) return visitor(PlainConstant<PlainMode::unlit>{});
  if (mode == PlainMode::lit) return visitor(PlainConstant<PlainMode::lit>{});
  if (mode == PlainMode::maximum) return visitor(PlainConstant<PlainMode::maximum>{});
  return visitor(PlainConstant<PlainMode::surface>{});
}

}  // namespace pitchlight::bench
