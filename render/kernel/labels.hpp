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

  PITCHLIGHT_KERNEL int number_at(Vec3 point) const { return own_number_at(own_point(point)); }

  PITCHLIGHT_KERNEL PlacedRay along(const Ray& ray) const {
    if (!layer.shown) return {ray, 0, -1};
    return layer.on_scans_grid ? PlacedRay{ray, 0, INFINITY} : PlacedRay::in(layer.place, ray);
  }

  // Natural extinction per world length, and colour times that.
  PITCHLIGHT_KERNEL Tint density(int number) const { return layer.palette[number] * layer.extinction; }

  // A path must see every brick.
  PITCHLIGHT_KERNEL Segment segment(const PlacedRay& through, float tick, bool for_path) const {
    if (tick >= through.far) return {true, longest_ray};
    if (tick < through.near) return {true, through.near};
    if constexpr (is_paged<Fetch>) {
      if (fetch.has_cells()) {
        const auto found = fetch.probe(through.ray, tick);
        const float limit = for_path ? found.stretch.face : found.stretch.furthest_leap();
        return {found.empty, found.empty ? smaller(found.end, limit) : tick, 0, 0,
                found.stretch.pace * length(through.ray.step) * ticks_per_voxel};
      }
    }
    const CellSegment cell = CellSegment::at(layer.grid, through.ray, tick);
    return {cell.is_empty(), cell.is_empty() ? cell.exit() : tick};
  }

  // Up to where a ray leaves its label voxel. A cell's majorant would bring dozens of null collisions in the
  // background beside an opaque label.
  PITCHLIGHT_KERNEL Segment voxel_segment(const PlacedRay& through, float tick) const {
    const Vec3 point = in_voxels(through.ray.at(tick)), step = in_voxels(through.ray.step);
    const auto ticks_left = [](float at, float pace) {
      return pace == 0 ? longest_ray : (floorf(at) + 0.5f + copysignf(0.5f + overshoot, pace) - at) / pace;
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
    const Vec3 side = voxel(), own = in_voxels(own_point(point)) - Vec3{0.5f, 0.5f, 0.5f};
    const Vec3 first{floorf(own.x), floorf(own.y), floorf(own.z)};
    const Vec3 low = in_voxels(layer.place.low) - first, high = in_voxels(layer.place.high) - first;
    const Spline x{own.x - first.x, low.x, high.x}, y{own.y - first.y, low.y, high.y},
        z{own.z - first.z, low.z, high.z};
    const float bias = layer.number_bias - static_cast<float>(number);
    Vec3 sum{};
    PITCHLIGHT_UNROLL_IF(false)
    for (int k = 0; k < 4; ++k) {
      PITCHLIGHT_UNROLL
      for (int j = 0; j < 4; ++j) {
        float weight = 0, slope = 0;
        PITCHLIGHT_UNROLL
        for (int i = 0; i < 4; ++i) {
          const float value = fetch((first + centre_of({i - 1, j - 1, k - 1})) * side);
          if (fabsf(value * layer.number_scale + bias) < 0.5f) weight += x.weight(i), slope += x.slope(i);
        }
        sum = sum + Vec3{slope * y.weight(j) * z.weight(k), weight * y.slope(j) * z.weight(k),
                         weight * y.weight(j) * z.slope(k)};
      }
    }
    return transpose_times(layer.place.from_volume.linear, in_voxels(sum));
  }

 private:
  PITCHLIGHT_KERNEL Vec3 own_point(Vec3 point) const {
    return layer.on_scans_grid ? point : layer.place.from_volume(point);
  }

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
    float low, high;  // The box, from the low face of tap 1's voxel. Taps outside it have no say.

    PITCHLIGHT_KERNEL bool holds(int tap) const {
      const float centre = static_cast<float>(tap) - 0.5f;
      return centre >= low && centre < high;
    }

    PITCHLIGHT_KERNEL float weight(int tap) const {
      const float distance = fabsf(fraction + 1 - static_cast<float>(tap));
      const float outer = 2 - distance, inner = larger(1 - distance, 0);
      return holds(tap) ? (outer * outer * outer - 4 * inner * inner * inner) * (1.0f / 6) : 0;
    }

    PITCHLIGHT_KERNEL float slope(int tap) const {
      const float offset = fraction + 1 - static_cast<float>(tap);
      const float outer = 2 - fabsf(offset), inner = larger(1 - fabsf(offset), 0);
      return holds(tap) ? copysignf(0.5f * outer * outer - 2 * inner * inner, -offset) : 0;
    }
  };

  PITCHLIGHT_KERNEL int own_number_at(Vec3 p) const {
    const bool inside = layer.on_scans_grid || layer.place.holds(p);
    if (is_paged<Fetch> && !inside) return 0;  // A dense field may be read anywhere, which spares a branch.
    const float number = fetch(p) * layer.number_scale + layer.number_bias;
    return inside ? static_cast<int>(rintf(clamp(number, 0.0f, static_cast<float>(layer.last_number)))) : 0;
  }
};

// The labels along one ray. A label is lit by its gradient where the ray enters it, since it has none further
// in. That takes 64 fetches, so it is put off: most rays end in their first label, and a warp's then do it
// together.
template <class Fetch, class Lamp>
class LabelTrail {
 public:
  PITCHLIGHT_KERNEL LabelTrail(const View& view, LabelSampler<Fetch> labels, const Lamp& lamp, const Ray& ray)
      : view_(view), labels_(labels), lamp_(lamp), ray_(ray) {}

  PITCHLIGHT_KERNEL int number_at(float tick) const { return labels_.number_at(ray_.at(tick)); }
  PITCHLIGHT_KERNEL void leave() { number_ = 0; }

  // Returns the density of the label that the ray has at `tick`.
  PITCHLIGHT_KERNEL Tint move_to(int number, float tick, float transmittance) {
    constexpr float too_faint =
        0.02f;  // What lies behind so much matter shares the light of the last sample.
    const Tint density = number != 0 ? labels_.density(number) : Tint{};
    if (density.amount > 0 && (transmittance > too_faint || unlit_.amount == 0)) {
      light();
      tick_ = tick;
      if (number != number_) entered_ = number;
    }
    number_ = number;
    return density;
  }

  // Takes what that label adds to the pixel.
  PITCHLIGHT_KERNEL void add(Tint tint) { unlit_ = unlit_ + tint; }

  // The lit colour of all that has been added.
  PITCHLIGHT_KERNEL Vec3 light() {
    if (!(unlit_.amount > 0)) return lit_;
    const Material& material = labels_.layer.material;
    if (entered_ != 0) {
      gradient_ = material.shaded ? labels_.gradient(ray_.at(tick_), entered_) : Vec3{};
      if (dot(gradient_, gradient_) < 1e-6f) gradient_ = ray_.face;
    }
    lit_ = lit_ + lamp_.shade(view_, material, ray_, tick_, unlit_, gradient_);
    unlit_ = {};
    entered_ = 0;
    return lit_;
  }

 private:
  const View& view_;
  LabelSampler<Fetch> labels_;
  const Lamp& lamp_;
  const Ray& ray_;
  int number_ = 0;
  int entered_ = 0;  // The label that the ray entered at `tick_`, until its gradient is known.
  float tick_ = 0;
  Tint unlit_{};
  Vec3 gradient_{}, lit_{};
};

}  // namespace pitchlight::kernel
