#pragma once

#include "render/kernel/label_colour.hpp"
#include "render/kernel/ray.hpp"
#include "render/kernel/stack_params.hpp"

namespace pitchlight::kernel {

// A ray in a segmentation's coordinates, with the same ticks, and the span of them that lies in its box.
struct LabelRay {
  Ray ray;
  float near, far;

  PITCHLIGHT_KERNEL LabelRay(const LabelLayer& layer, const Ray& through_volume) : ray(through_volume) {
    ray.entry = layer.from_volume(ray.entry);
    ray.step = layer.from_volume.linear * ray.step;
    Span span{0, layer.shown ? through_volume.length : -1, {}, false};
    const auto keep = [&span](float entry, float step, float size) {
      span.keep_below(-entry, -step, {}, false);
      span.keep_below(entry - size, step, {}, false);
    };
    keep(ray.entry.x, ray.step.x, layer.size.x);
    keep(ray.entry.y, ray.step.y, layer.size.y);
    keep(ray.entry.z, ray.step.z, layer.size.z);
    near = span.near;
    far = span.near < span.far ? span.far : -1;
  }
};

// A span of a ray, from some tick up to `end`.
struct Stretch {
  float end;
  float majorant;  // No extinction on it is greater. Natural, per world length.
};

PITCHLIGHT_KERNEL Stretch label_stretch(const LabelLayer& layer, const LabelRay& through, float tick,
                                        float margin) {
  if (tick >= through.far) return {longest_ray, 0};
  if (tick < through.near) return {through.near, 0};
  const Vec3 index = layer.grid.cell_of(through.ray.at(tick));
  const int clearance = layer.grid.at(index).clearance;
  return {exit_tick(through.ray, index, clearance > 0 ? clearance : 1, margin),
          clearance > 0 ? 0 : layer.extinction};
}

// Reads a segmentation, whose ids are never blended. Points are in the volume's coordinates.
template <class Fetch>
struct LabelSampler {
  const LabelLayer& layer;
  const Fetch& fetch;

  PITCHLIGHT_KERNEL int id_at(Vec3 point) const { return own_id_at(layer.from_volume(point)); }

  // Natural extinction per world length, and colour times that.
  PITCHLIGHT_KERNEL Tint density(int id) const {
    if (id <= 0) return {};
    int low = 0, high = layer.listed_count;
    while (low < high) {
      const int middle = (low + high) / 2;
      if (layer.listed[middle].id < id) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    const bool listed = low < layer.listed_count && layer.listed[low].id == id;
    if (!(listed ? layer.listed[low].visible : layer.unlisted_visible)) return {};
    return Tint{listed ? layer.listed[low].colour : own_colour(id), 1} * layer.extinction;
  }

  // Up to where a ray leaves its label voxel. A cell's majorant would bring dozens of null collisions in the
  // background beside an opaque label.
  PITCHLIGHT_KERNEL Stretch voxel_stretch(const LabelRay& through, float tick, float margin) const {
    const Vec3 point = through.ray.at(tick), step = through.ray.step;
    const auto ticks_left = [margin](float at, float pace) {
      return pace == 0 ? longest_ray : (floorf(at) + 0.5f + copysignf(0.5f - margin, pace) - at) / pace;
    };
    return {tick + smaller(ticks_left(point.x, step.x),
                           smaller(ticks_left(point.y, step.y), ticks_left(point.z, step.z))),
            density(own_id_at(point)).amount};
  }

  // The gradient, along the volume's index axes, of "is `id`" smoothed by a cubic B-spline. It points
  // inwards, and rounds the light on a label's steps without moving them.
  PITCHLIGHT_KERNEL Vec3 gradient(Vec3 point, int id) const {
    const Vec3 own = layer.from_volume(point) - Vec3{0.5f, 0.5f, 0.5f};
    const Vec3 first{floorf(own.x), floorf(own.y), floorf(own.z)};
    const Spline x(own.x - first.x), y(own.y - first.y), z(own.z - first.z);
    Vec3 sum{};
    for (int k = 0; k < 4; ++k) {
      PITCHLIGHT_UNROLL
      for (int j = 0; j < 4; ++j) {
        float weight = 0, slope = 0;
        PITCHLIGHT_UNROLL
        for (int i = 0; i < 4; ++i) {
          if (own_id_at(first + centre_of({i - 1, j - 1, k - 1})) == id)
            weight += x.weight(i), slope += x.slope(i);
        }
        sum = sum + Vec3{slope * y.weight(j) * z.weight(k), weight * y.slope(j) * z.weight(k),
                         weight * y.weight(j) * z.slope(k)};
      }
    }
    return transpose_times(layer.from_volume.linear, sum);
  }

 private:
  // Taps 0 to 3 lie at -1 to 2, and the point at `fraction`.
  struct Spline {
    float fraction;

    PITCHLIGHT_KERNEL explicit Spline(float at) : fraction(at) {}

    PITCHLIGHT_KERNEL float weight(int tap) const {
      const float distance = fabsf(fraction + 1 - static_cast<float>(tap));
      const float outer = 2 - distance, inner = larger(1 - distance, 0);
      return (outer * outer * outer - 4 * inner * inner * inner) * (1.0f / 6);
    }

    PITCHLIGHT_KERNEL float slope(int tap) const {
      const float offset = fraction + 1 - static_cast<float>(tap);
      const float outer = 2 - fabsf(offset), inner = larger(1 - fabsf(offset), 0);
      return copysignf(0.5f * outer * outer - 2 * inner * inner, -offset);
    }
  };

  PITCHLIGHT_KERNEL int own_id_at(Vec3 p) const {
    const bool inside =
        p.x >= 0 && p.y >= 0 && p.z >= 0 && p.x < layer.size.x && p.y < layer.size.y && p.z < layer.size.z;
    return inside ? static_cast<int>(rintf(clamp(fetch(p) * layer.id_scale + layer.id_bias, 0.0f, 0x1p25f)))
                  : 0;
  }
};

}  // namespace pitchlight::kernel
