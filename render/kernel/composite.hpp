#pragma once

#include "render/kernel/shading.hpp"

// Direct volume rendering with a pre-integrated transfer function.
namespace pitchlight::kernel {

#ifndef X_GROUP
#define X_GROUP 2
#endif
#ifndef X_FAINT
#define X_FAINT 0.0f
#endif
#ifndef X_JITTER
#define X_JITTER 1
#endif

inline constexpr float least_transmittance = 0.004f;

// Light gathered along part of a ray, and the tick at which it is centred, times its amount.
struct Gathered {
  Tint tint;
  float moment;
};

PITCHLIGHT_KERNEL Gathered operator+(const Gathered& a, const Gathered& b) {
  return {a.tint + b.tint, a.moment + b.moment};
}

template <Marcher Kind, class Sampler>
class Compositor {
 public:
  PITCHLIGHT_KERNEL Compositor(const FrameParams& frame, const Sampler& sampler, const Ray& ray)
      : frame_(frame),
        sampler_(sampler),
        ray_(ray),
        depth_per_tick_(ray.world_per_tick * frame.units_per_length * frame.transfer.quantum) {}

  // Adds one batch of segments from `start`, ending early at `end`. It begins at the sample on which the last
  // batch ended, unless there has been a leap.
  PITCHLIGHT_KERNEL void add_batch(float start, float stride, float end, bool leapt) {
    float ticks[batch_samples], values[batch_samples];
    PITCHLIGHT_UNROLL
    for (int i = 0; i < batch_samples; ++i)
      ticks[i] = clamp(start + stride * static_cast<float>(i + 1), 0.0f, end);
    float from = larger(start, 0);
    const float first_value = leapt ? sampler_.at(ray_.at(from)) : 0;
    sampler_.along(ray_, ticks, values);
    if (leapt) last_ = frame_.transfer.node(first_value, 0);

    Gathered parts[batch_samples];
    PITCHLIGHT_UNROLL
    for (int i = 0; i < batch_samples; ++i) {
      // Values between two nearest-voxel samples do not occur, so the later one stands for its whole segment.
      if (Kind == Marcher::general && !frame_.interpolate) last_ = frame_.transfer.node(values[i], i % 2);
      const TableNode next = frame_.transfer.node(values[i], (i + 1) % 2);
      parts[i] = absorb(next, from, ticks[i]);
      last_ = next;
      from = ticks[i];
    }
    gather(parts);
  }

  PITCHLIGHT_KERNEL bool opaque() const { return transmittance_ < least_transmittance; }
  PITCHLIGHT_KERNEL Tint result() const { return {colour_, 1 - transmittance_}; }

 private:
  PITCHLIGHT_KERNEL Gathered absorb(const TableNode& next, float from, float to) {
    const Tint sum = frame_.transfer.between(last_, next);
    float depth = sum.amount * (to - from) * depth_per_tick_ / (next.position - last_.position);
    if (!(depth > 0)) return {};  // Clear, or NaN.

    const float middle = 0.5f * (from + to);
    [[maybe_unused]] Vec3 differences{};
    if constexpr (Kind == Marcher::general) {
      differences = sampler_.differences(ray_.at(middle));
      const Vec3 gradient = frame_.normal_to_world * (differences * frame_.transfer.scale);
      depth *= frame_.transfer.gradient_opacity(sqrtf(dot(gradient, gradient)));
    }
    const float amount = transmittance_ * (1 - exp2f(-depth));
    transmittance_ -= amount;
    Tint tint{sum.colour * (amount / sum.amount), amount};
    if constexpr (Kind == Marcher::general) {
      tint.colour = illuminate(frame_.light, tint, cosine_at(frame_, ray_, middle, differences));
    }
    return {tint, middle * amount};
  }

  PITCHLIGHT_KERNEL void gather(const Gathered (&parts)[batch_samples]) {
    const Gathered front = parts[0] + parts[1], back = parts[2] + parts[3], all = front + back;
    if constexpr (Kind == Marcher::lit) {
      if (X_GROUP == 1) {
        shade(parts[0]);
        shade(parts[1]);
        shade(parts[2]);
        shade(parts[3]);
      } else {
        const bool faint = all.tint.amount < X_FAINT;
        shade(faint ? all : front);
        if (!faint) shade(back);
      }
    } else {
      colour_ = colour_ + all.tint.colour;
    }
  }

  PITCHLIGHT_KERNEL void shade(const Gathered& part) {
    if (part.tint.amount <= 0) return;
    const float tick = part.moment / part.tint.amount;
    const float cosine = cosine_at(frame_, ray_, tick, sampler_.differences(ray_.at(tick)));
    colour_ = colour_ + illuminate(frame_.light, part.tint, cosine);
  }

  const FrameParams& frame_;
  const Sampler& sampler_;
  const Ray& ray_;
  float depth_per_tick_;
  Vec3 colour_{};
  float transmittance_ = 1;
  TableNode last_{};
};

// Moves `tick` over empty cells by whole voxels, so that samples keep their phase. Returns the stride to go
// on with.
PITCHLIGHT_KERNEL float leap(const FrameParams& frame, const GridWalk& walk, float end, float& tick) {
  if (frame.grid.cells == nullptr) return frame.stride;
  while (true) {
    const Int3 index = walk.cell_at(tick);
    const Cell cell = frame.grid.cells[frame.grid.offset_of(index)];
    if (cell.clearance == 0) return cell.stride;
    const float voxels =
        floorf((smaller(walk.exit_tick(index, cell.clearance), 0x1p20f) - tick) * (1.0f / ticks_per_voxel));
    if (voxels < 2) return cell.stride;
    tick += voxels * ticks_per_voxel;
    if (tick >= end) return cell.stride;
  }
}

// `jitter`, from 0 to 1, shifts the samples, which turns what error is left from rings into faint noise.
template <Marcher Kind, class Sampler>
PITCHLIGHT_KERNEL Tint composite(const FrameParams& frame, const Sampler& sampler, const Ray& ray,
                                 float jitter) {
  Compositor<Kind, Sampler> compositor(frame, sampler, ray);
  const GridWalk walk(frame.grid, ray);
  // In sixteenths, so that sums of ticks are exact.
  float tick = X_JITTER ? floorf(jitter * (-16 * ticks_per_voxel)) / 16 : 0;
  float empty_until = tick;
  bool leapt = true;
  while (tick < ray.length && !compositor.opaque()) {
    float stride = ticks_per_voxel;
    if (tick >= empty_until) {
      empty_until = tick;
      stride = leap(frame, walk, ray.length, empty_until);
    }
    // With skipping off, the empty stretch is sampled, and the rest at the very same points.
    if (frame.skip_empty && empty_until > tick) {
      tick = empty_until;
      leapt = true;
      if (tick >= ray.length) break;
    }
    const float end = tick < empty_until ? empty_until : INFINITY;
    compositor.add_batch(tick, stride, smaller(end, ray.length), leapt);
    tick = smaller(tick + stride * batch_samples, end);
    leapt = false;
  }
  return compositor.result();
}

}  // namespace pitchlight::kernel
