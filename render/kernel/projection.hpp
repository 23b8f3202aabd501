#pragma once

#include "render/kernel/shading.hpp"

// The modes that reduce a ray to one value: projections and the isosurface. Their samples are evenly spaced.
namespace pitchlight::kernel {

// The first of the ticks `tick + n * stride` that is not in an empty cell.
PITCHLIGHT_KERNEL float next_candidate(const FrameParams& frame, const Ray& ray, float tick) {
  if (frame.grid.cells == nullptr || !frame.skip_empty) return tick;
  // A tick past the ray's end stands for the end itself.
  while (tick < ray.length + frame.stride) {
    const Vec3 index = frame.grid.cell_of(ray.at(smaller(tick, ray.length)));
    const int clearance = frame.grid.at(index).clearance;
    if (clearance == 0) break;
    tick += frame.stride * (1 + larger(floorf((exit_tick(ray, index, clearance) - tick) / frame.stride), 0));
  }
  return tick;
}

PITCHLIGHT_KERNEL Tint projected(const FrameParams& frame, float value) {
  const Tint tint = frame.transfer.tint(value);
  return {tint.colour * tint.amount, tint.amount};
}

template <class Sampler>
PITCHLIGHT_KERNEL void sample_batch(const Sampler& sampler, const Ray& ray, float tick, float stride,
                                    float (&ticks)[batch_samples], float (&values)[batch_samples]) {
  PITCHLIGHT_UNROLL
  for (int i = 0; i < batch_samples; ++i)
    ticks[i] = smaller(tick + stride * static_cast<float>(i), ray.length);
  sampler.along(ray, ticks, values);
}

template <class Sampler>
PITCHLIGHT_KERNEL Tint project_extremum(const FrameParams& frame, const Sampler& sampler, const Ray& ray) {
  const float stride = frame.stride, end = ray.length + stride;
  float best = frame.threshold, best_tick = -1, tick = 0;
  while (best < frame.ceiling) {
    tick = next_candidate(frame, ray, tick);
    if (tick >= end) break;
    // A batch here costs less than a look at the grid.
    PITCHLIGHT_UNROLL
    for (int batch = 0; batch < 3; ++batch) {
      float ticks[batch_samples], values[batch_samples];
      sample_batch(sampler, ray, tick, stride, ticks, values);
      PITCHLIGHT_UNROLL
      for (int i = 0; i < batch_samples; ++i) {
        if (values[i] * frame.sign > best) best = values[i] * frame.sign, best_tick = ticks[i];
      }
      tick += stride * batch_samples;
    }
  }
  if (best_tick >= 0) {
    // The peak itself lies between the best sample's neighbours.
    const float ticks[batch_samples] = {
        larger(best_tick - 0.5f * stride, 0), larger(best_tick - 0.25f * stride, 0),
        smaller(best_tick + 0.25f * stride, ray.length), smaller(best_tick + 0.5f * stride, ray.length)};
    float values[batch_samples];
    sampler.along(ray, ticks, values);
    for (const float value : values) best = larger(value * frame.sign, best);
  }
  return best == -INFINITY ? Tint{} : projected(frame, best * frame.sign);
}

// Sums the excess over the volume's least value, to which skipped cells add exactly nothing.
template <class Sampler>
PITCHLIGHT_KERNEL Tint project_mean(const FrameParams& frame, const Sampler& sampler, const Ray& ray) {
  const float stride = frame.stride, end = ray.length + stride;
  const float least = frame.threshold == -INFINITY ? 0 : frame.threshold;
  float excess = 0, missing = 0, tick = 0;
  while (true) {
    tick = next_candidate(frame, ray, tick);
    if (tick >= end) break;
    float ticks[batch_samples], values[batch_samples];
    sample_batch(sampler, ray, tick, stride, ticks, values);
    PITCHLIGHT_UNROLL
    for (const float value : values) {
      // The trapezoid rule: a sample stands for half of the way to each neighbour.
      const float weight =
          0.5f * (smaller(tick + stride, ray.length) - clamp(tick - stride, 0.0f, ray.length));
      if (std::isnan(value)) {
        missing += weight;
      } else {
        excess += (value - least) * weight;
      }
      tick += stride;
    }
  }
  const float counted = ray.length - missing;
  return counted > 1e-3f * ray.length ? projected(frame, least + excess / counted) : Tint{};
}

// Narrows down the crossing between a tick outside the surface and one inside it.
template <class Sampler>
PITCHLIGHT_KERNEL float refine_hit(const FrameParams& frame, const Sampler& sampler, const Ray& ray,
                                   float outside, float inside) {
  for (int round = 0; round < 3; ++round) {
    const float part = (inside - outside) / (batch_samples + 1);
    float ticks[batch_samples], values[batch_samples];
    sample_batch(sampler, ray, outside + part, part, ticks, values);
    PITCHLIGHT_UNROLL
    for (int i = batch_samples - 1; i >= 0; --i) {
      if (values[i] * frame.sign >= frame.threshold) inside = ticks[i];
    }
    outside = inside - part;
  }
  return 0.5f * (outside + inside);
}

template <class Sampler>
PITCHLIGHT_KERNEL Tint find_surface(const FrameParams& frame, const Sampler& sampler, const Ray& ray) {
  const float stride = frame.stride, end = ray.length + stride;
  float hit = -1, tick = 0;
  while (hit < 0) {
    tick = next_candidate(frame, ray, tick);
    if (tick >= end) return {};
    float ticks[batch_samples], values[batch_samples];
    sample_batch(sampler, ray, tick, stride, ticks, values);
    PITCHLIGHT_UNROLL
    for (int i = batch_samples - 1; i >= 0; --i) {
      if (values[i] * frame.sign >= frame.threshold) hit = ticks[i];
    }
    tick += stride * batch_samples;
  }
  // A ray that starts inside meets a flat cap, in the colour of what was cut through.
  if (hit == 0)
    return {illuminate(frame.light, {frame.transfer.tint(sampler.at(ray.entry)).colour, 1}, ray.face_cosine),
            1};
  const Vec3 point = ray.at(refine_hit(frame, sampler, ray, larger(hit - stride, 0), hit));
  const float cosine = facing(frame, ray, gradient_at(frame, sampler, point));
  return {illuminate(frame.light, {frame.transfer.tint(frame.threshold * frame.sign).colour, 1}, cosine), 1};
}

}  // namespace pitchlight::kernel
