#pragma once

#include "render/kernel/labels.hpp"
#include "render/kernel/pixel.hpp"

namespace pitchlight::kernel {

// What one layer has at a point.
struct Part {
  Tint density;  // Natural extinction per world length, and colour times that.
  int channel;   // Whose value gave the extinction, or `label_part`.
  float value;   // That value, or the label's id.
};

inline constexpr int label_part = -1;

// All of a frame's layers as one medium, read a point at a time. Every volume in it is complete.
template <class Fetch>
struct Medium {
  const StackParams& stack;
  const StackTextures<Fetch>& textures;

  PITCHLIGHT_KERNEL PointSampler<Fetch> sampler(int channel) const { return {textures.channels[channel]}; }
  PITCHLIGHT_KERNEL LabelSampler<Fetch> labels() const { return {stack.labels, textures.labels}; }

  PITCHLIGHT_KERNEL Vec3 gradient(int channel, Vec3 point) const {
    return gradient_at(stack.channels[channel], sampler(channel), point);
  }

  // Red, green and blue make one part.
  PITCHLIGHT_KERNEL int channel_parts() const { return stack.mixing == Mixing::transfer ? stack.count : 1; }

  PITCHLIGHT_KERNEL Part channel_part(int index, Vec3 point) const {
    const bool own_colours = stack.mixing != Mixing::transfer;
    Part part{{}, index, textures.channels[index](point)};
    Vec3 levels{};
    if (own_colours) {
      levels = {part.value, textures.channels[1](point), textures.channels[2](point)};
      if (levels.y > part.value) part = {{}, 1, levels.y};
      if (levels.z > part.value) part = {{}, 2, levels.z};
      if (stack.mixing == Mixing::rgba) part = {{}, 3, textures.channels[3](point)};
    }
    const FrameParams& channel = stack.channels[part.channel];
    part.density = channel.transfer.density(part.value) * channel.units_per_length;
    if (!(part.density.amount > 0)) return part;
    if (own_colours) {
      const auto level = [&](float value) { return saturate(value * stack.level_scale + stack.level_bias); };
      part.density.colour = Vec3{level(levels.x), level(levels.y), level(levels.z)} * part.density.amount;
    }
    if (channel.marcher == Marcher::general)
      part.density = part.density * gradient_weight(channel, gradient(part.channel, point));
    return part;
  }

  // The part whose extinction, added to that of those before it, first exceeds `threshold`. Failing that, one
  // with no density. `total` is the sum as far as it went.
  PITCHLIGHT_KERNEL Part part_past(float threshold, Vec3 point, float& total) const {
    total = 0;
    for (int index = 0; index < channel_parts(); ++index) {
      const Part part = channel_part(index, point);
      total += part.density.amount;
      if (total > threshold) return part;
    }
    if (!stack.labels.shown) return {};
    const int id = labels().id_at(point);
    const Part part{labels().density(id), label_part, static_cast<float>(id)};
    total += part.density.amount;
    return total > threshold ? part : Part{};
  }

  PITCHLIGHT_KERNEL float extinction(Vec3 point) const {
    float total = 0;
    part_past(INFINITY, point, total);
    return total;
  }

  // The volume's voxels, along every index axis, within which there is nothing visible.
  PITCHLIGHT_KERNEL float room_around(Vec3 point) const {
    const LabelLayer& layer = stack.labels;
    float room =
        layer.shown ? layer.grid.room_around(layer.from_volume(point)) / layer.voxels_per_voxel : INFINITY;
    for (int index = 0; index < stack.count; ++index)
      room = smaller(stack.channels[index].grid.room_around(point), room);
    return room;
  }

  // As far as one majorant holds: to just past the nearest face of a cell, or of a run of empty ones.
  PITCHLIGHT_KERNEL Stretch stretch(const Ray& ray, const LabelRay& label_ray, float tick) const {
    constexpr float overshoot = -0.005f;
    Stretch found = label_stretch(stack.labels, label_ray, tick, overshoot);
    if (found.majorant > 0) found = labels().voxel_stretch(label_ray, tick, overshoot);
    if (stack.count == 0) return found;
    const Vec3 cell = stack.channels[0].grid.cell_of(ray.at(tick));
    const std::size_t offset = stack.channels[0].grid.offset_of(cell);
    int clearance = most_clearance;
    for (int index = stack.mixing == Mixing::rgba ? 3 : 0; index < stack.count; ++index) {
      const FrameParams& channel = stack.channels[index];
      const int own = channel.grid.cells[offset].clearance;
      clearance = clamp(own, 1, clearance);
      if (own > 0) continue;
      const ValueRange range = channel.grid.ranges.at(offset);
      found.majorant += channel.transfer.majorant(range.low, range.high) * channel.units_per_length;
    }
    return {smaller(exit_tick(ray, cell, clearance, overshoot), found.end), found.majorant};
  }
};

}  // namespace pitchlight::kernel
