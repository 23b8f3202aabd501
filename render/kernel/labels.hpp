#pragma once

#include "render/kernel/grid_walk.hpp"
#include "render/kernel/placed_ray.hpp"

namespace pitchlight::kernel {

// Half of a label's voxel, because a ray that clips a corner between two samples leaves a notch.
PITCHLIGHT_KERNEL float label_stride(const PlacedRay& through) {
  return clamp(0.5f / length(through.ray.step), 0.25f, float{most_stride});
}

// Reads a segmentation, whose numbers are never blended. Points are in the volume's coordinates.
template <class Fetch>
struct LabelSampler {
  const LabelParams& layer;
  const Fetch& fetch;

  PITCHLIGHT_KERNEL int number_at(Vec3 point) const { return own_number_at(layer.place.from_volume(point)); }

  PITCHLIGHT_KERNEL PlacedRay along(const Ray& ray) const {
    return layer.shown ? PlacedRay::in(layer.place, ray) : PlacedRay{ray, 0, -1};
  }

  // Natural extinction per world length, and colour times that.
  PITCHLIGHT_KERNEL Tint density(int number) const { return layer.palette[number] * layer.extinction; }

  PITCHLIGHT_KERNEL Segment segment(const PlacedRay& through, float tick, float margin) const {
    if (tick >= through.far) return {true, longest_ray};
    if (tick < through.near) return {true, through.near};
    if constexpr (is_paged<Fetch>) {
      if (fetch.has_cells()) {
        const auto found = fetch.probe(through.ray, tick, margin);
        // A margin below 0 is for a path, which must see every brick.
        const float limit = margin < 0 ? found.stretch.face : found.stretch.furthest_leap();
        return {found.empty, found.empty ? smaller(found.end, limit) : tick, 0, 0,
                found.stretch.pace * length(through.ray.step) * ticks_per_voxel};
      }
    }
    const Vec3 index = layer.grid.cell_of(through.ray.at(tick));
    const int clearance = layer.grid.at(index).clearance;
    return {clearance > 0, clearance > 0 ? exit_tick(through.ray, index, clearance, margin) : tick};
  }

  // Up to where a ray leaves its label voxel. A cell's majorant would bring dozens of null collisions in the
  // background beside an opaque label.
  PITCHLIGHT_KERNEL Segment voxel_segment(const PlacedRay& through, float tick, float margin) const {
    const Vec3 point = in_voxels(through.ray.at(tick)), step = in_voxels(through.ray.step);
    const auto ticks_left = [margin](float at, float pace) {
      return pace == 0 ? longest_ray : (floorf(at) + 0.5f + copysignf(0.5f - margin, pace) - at) / pace;
    };
    const float extinction = density(own_number_at(through.ray.at(tick))).amount;
    return {extinction == 0,
            tick + smaller(ticks_left(point.x, step.x),
                           smaller(ticks_left(point.y, step.y), ticks_left(point.z, step.z))),
            0, extinction};
  }

  // The gradient, along the volume's index axes, of "is `number`" smoothed by a cubic B-spline. It points
  // inwards, and rounds the light on a label's steps without moving them.
  PITCHLIGHT_KERNEL Vec3 gradient(Vec3 point, int number) const {
    const Vec3 side = voxel(), own = in_voxels(layer.place.from_volume(point)) - Vec3{0.5f, 0.5f, 0.5f};
    const Vec3 first{floorf(own.x), floorf(own.y), floorf(own.z)};
    const Spline x(own.x - first.x), y(own.y - first.y), z(own.z - first.z);
    Vec3 sum{};
    for (int k = 0; k < 4; ++k) {
      PITCHLIGHT_UNROLL
      for (int j = 0; j < 4; ++j) {
        float weight = 0, slope = 0;
        PITCHLIGHT_UNROLL
        for (int i = 0; i < 4; ++i) {
          if (own_number_at((first + centre_of({i - 1, j - 1, k - 1})) * side) == number)
            weight += x.weight(i), slope += x.slope(i);
        }
        sum = sum + Vec3{slope * y.weight(j) * z.weight(k), weight * y.slope(j) * z.weight(k),
                         weight * y.weight(j) * z.slope(k)};
      }
    }
    return transpose_times(layer.place.from_volume.linear, in_voxels(sum));
  }

 private:
  // Of the level that is being read, in the finest one's voxels.
  PITCHLIGHT_KERNEL Vec3 voxel() const {
    if constexpr (is_paged<Fetch>) return fetch.voxel();
    return {1, 1, 1};
  }

  PITCHLIGHT_KERNEL Vec3 in_voxels(Vec3 own) const {
    const Vec3 side = voxel();
    return own * Vec3{1 / side.x, 1 / side.y, 1 / side.z};
  }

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

  PITCHLIGHT_KERNEL int own_number_at(Vec3 p) const {
    if (!layer.place.holds(p)) return 0;
    const float number = fetch(p) * layer.number_scale + layer.number_bias;
    return static_cast<int>(rintf(clamp(number, 0.0f, static_cast<float>(layer.last_number))));
  }
};

// The labels along one ray. A label is lit where the ray enters it, since it has no gradient further in.
class LabelTrail {
 public:
  PITCHLIGHT_KERNEL void leave() { number_ = 0; }

  // The optical depth from one tick to another, and lit colour times that.
  template <class Fetch, class Lamp>
  PITCHLIGHT_KERNEL Tint between(const View& view, const LabelSampler<Fetch>& labels, const Lamp& lamp,
                                 const Ray& ray, float from, float to) {
    const Material& material = labels.layer.material;
    const float middle = 0.5f * (from + to);
    if (const int number = labels.number_at(ray.at(middle)); number != number_) {
      number_ = number;
      density_ = labels.density(number);
      gradient_ = density_.amount > 0 && material.shaded ? labels.gradient(ray.at(middle), number) : Vec3{};
      if (dot(gradient_, gradient_) < 1e-6f) gradient_ = ray.face;
    }
    if (number_ == 0 || density_.amount == 0) return {};
    const Tint depth = density_ * ((to - from) * ray.world_per_tick);
    return {lamp.shade(view, material, ray, middle, depth, gradient_), depth.amount};
  }

 private:
  int number_ = 0;
  Tint density_{};
  Vec3 gradient_{};
};

}  // namespace pitchlight::kernel
