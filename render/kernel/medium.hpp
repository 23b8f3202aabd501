#pragma once

#include "render/kernel/labels.hpp"
#include "render/kernel/pixel.hpp"

namespace pitchlight::kernel {

// What one layer has at a point.
struct Part {
  Tint density;  // Natural extinction per world length, and colour times that.
  int field;     // Whose value gave the extinction, or `label_part`.
  float value;   // That value, or the label's number.
};

inline constexpr int label_part = -1;

// True of a Fetch that is used only where every field is plain.
template <class Fetch>
inline constexpr bool reads_plain_fields = false;

// All of a frame's layers as one medium, read a point at a time. Every volume in it is complete.
template <class Fetch>
struct Medium {
  const StackParams& stack;
  const StackTextures<Fetch>& textures;

  PITCHLIGHT_KERNEL decltype(auto) layer_of(int field) const {
    if constexpr (reads_plain_fields<Fetch>) {
      return as_plain(stack.fields[field]);
    } else {
      return stack.fields[field];
    }
  }

  PITCHLIGHT_KERNEL PointSampler<Fetch> sampler(int field) const { return {textures.fields[field]}; }
  PITCHLIGHT_KERNEL LabelSampler<Fetch> labels() const { return {stack.labels, textures.labels}; }

  PITCHLIGHT_KERNEL float value(int field, Vec3 point) const {
    return mended(layer_of(field), sampler(field), point, textures.fields[field](point));
  }

  PITCHLIGHT_KERNEL Vec3 gradient(int field, Vec3 point) const {
    return gradient_at(layer_of(field), sampler(field), point);
  }

  PITCHLIGHT_KERNEL const Material& material(const Part& part) const {
    return part.field == label_part ? stack.labels.material : stack.fields[part.field].material;
  }

  // Red, green and blue make one part.
  PITCHLIGHT_KERNEL int field_parts() const { return stack.mixing == Mixing::transfer ? stack.count : 1; }

  PITCHLIGHT_KERNEL Part field_part(int index, Vec3 point) const {
    const bool own_colours = stack.mixing != Mixing::transfer;
    Part part{{}, index, value(index, point)};
    Vec3 levels{};
    if (own_colours) {
      levels = {part.value, textures.fields[1](point), textures.fields[2](point)};
      if (levels.y > part.value) part = {{}, 1, levels.y};
      if (levels.z > part.value) part = {{}, 2, levels.z};
      if (stack.mixing == Mixing::rgba) part = {{}, 3, textures.fields[3](point)};
    }
    const LayerParams& layer = layer_of(part.field);
    part.density = layer.transfer.density(part.value) * layer.units_per_length;
    if (!(part.density.amount > 0)) return part;
    if (own_colours) {
      part.density.colour =
          Vec3{stack.levels[0](levels.x), stack.levels[1](levels.y), stack.levels[2](levels.z)} *
          part.density.amount;
    }
    if (layer.weighted)
      part.density = part.density * gradient_weight(stack.view, layer, gradient(part.field, point));
    return part;
  }

  // The part whose extinction, added to that of those before it, first exceeds `threshold`. Failing that, one
  // with no density. `total` is the sum as far as it went.
  PITCHLIGHT_KERNEL Part part_past(float threshold, Vec3 point, float& total) const {
    total = 0;
    for (int index = 0; index < field_parts(); ++index) {
      const Part part = field_part(index, point);
      total += part.density.amount;
      if (total > threshold) return part;
    }
    if (!stack.labels.shown) return {};
    const int number = labels().number_at(point);
    const Part part{labels().density(number), label_part, static_cast<float>(number)};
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
    if (!stack.view.skip_empty || skips_by_bricks()) return 0;
    const LabelParams& layer = stack.labels;
    float room =
        layer.shown ? layer.grid.room_around(layer.from_volume(point)) / layer.voxels_per_voxel : INFINITY;
    for (int index = 0; index < stack.count; ++index)
      room = smaller(stack.fields[index].grid.room_around(point), room);
    return room;
  }

  // The segments of all layers together, which are empty only where each of them is.
  PITCHLIGHT_KERNEL Segment sampling_segment(const Ray& ray, const LabelRay& label_ray, float tick,
                                             int count) const {
    if (!move_to(ray, tick)) return {true, longest_ray, most_stride};
    const Segment labelled = labels().segment(label_ray, tick, cell_margin);
    // Half of a label's voxel, because a ray that clips a corner between two samples leaves a notch.
    const float label_stride =
        clamp(0.5f / length(label_ray.ray.step), 0.25f, float{most_stride}) * labelled.pace;
    const float stride = clamp(labelled.end - tick, label_stride, most_stride * labelled.pace);
    if (count == 0) return {labelled.empty, labelled.end, stride, 0, labelled.pace};
    if constexpr (is_paged<Fetch>) {
      if (skips_by_bricks())
        return sampling_in_bricks(ray, tick,
                                  {labelled.empty, labelled.end, larger(labelled.end - tick, label_stride)});
    }
    const Vec3 index = stack.fields[0].grid.cell_of(ray.at(tick));
    // The grid knows nothing of how a volume's own colours vary.
    int clearance = most_clearance, finest = stack.mixing == Mixing::transfer ? most_stride : ticks_per_voxel;
    for (int field = first_opaque_field(); field < count; ++field) {
      const Cell cell = layer_of(field).grid.at(index);
      clearance = clamp(cell.clearance, 0, clearance);
      finest = clamp(cell.stride, 1, finest);
    }
    const bool empty = labelled.empty && clearance > 0;
    return {empty, empty ? smaller(exit_tick(ray, index, clearance), labelled.end) : tick,
            smaller(static_cast<float>(finest), stride)};
  }

  // The same as far as one majorant holds: to just past the nearest face of a cell, or of a run of empty
  // ones.
  PITCHLIGHT_KERNEL Segment tracking_segment(const Ray& ray, const LabelRay& label_ray, float tick) const {
    constexpr float overshoot = -0.005f;
    if (!move_to(ray, tick)) return {true, longest_ray};
    Segment found = labels().segment(label_ray, tick, overshoot);
    if (!found.empty) found = labels().voxel_segment(label_ray, tick, overshoot);
    if (stack.count == 0) return found;
    if constexpr (is_paged<Fetch>) {
      if (skips_by_bricks()) return tracking_in_bricks(ray, tick, overshoot, found);
    }
    const Vec3 cell = stack.fields[0].grid.cell_of(ray.at(tick));
    const std::size_t offset = stack.fields[0].grid.offset_of(cell);
    int clearance = most_clearance;
    for (int field = first_opaque_field(); field < stack.count; ++field) {
      const LayerParams& layer = layer_of(field);
      const int own = layer.grid.cells[offset].clearance;
      clearance = clamp(own, 1, clearance);
      if (own > 0) continue;
      const ValueRange range = layer.grid.ranges.at(offset);
      found.majorant += layer.transfer.majorant(range.low, range.high) * layer.units_per_length;
    }
    return {found.majorant == 0, smaller(exit_tick(ray, cell, clearance, overshoot), found.end), 0,
            found.majorant};
  }

 private:
  // False once a ray through streamed fields has missed too much to go on.
  PITCHLIGHT_KERNEL bool move_to([[maybe_unused]] const Ray& ray, [[maybe_unused]] float tick) const {
    if constexpr (is_paged<Fetch>) {
      textures.labels.log->move_to(ray.at(tick));
      return !textures.labels.log->ended();
    }
    return true;
  }

  PITCHLIGHT_KERNEL bool skips_by_bricks() const {
    if constexpr (is_paged<Fetch>)
      return (stack.count > 0 ? textures.fields[0] : textures.labels).has_cells();
    return false;
  }

  // Both narrow what the labels have found.
  PITCHLIGHT_KERNEL Segment sampling_in_bricks(const Ray& ray, float tick, Segment all) const {
    all.pace = INFINITY;
    for (int field = first_opaque_field(); field < stack.count; ++field) {
      const auto own = textures.fields[field].probe(ray, tick, cell_margin);
      const float stride = smaller(own.safe_stride(tick, 1, textures.labels.jitter),
                                   stack.mixing == Mixing::transfer ? INFINITY : own.stretch.voxel_ticks());
      all = {all.empty && own.empty, smaller(smaller(own.end, own.stretch.furthest_leap()), all.end),
             smaller(stride, all.stride), 0, smaller(own.stretch.pace, all.pace)};
    }
    return all;
  }

  PITCHLIGHT_KERNEL Segment tracking_in_bricks(const Ray& ray, float tick, float margin, Segment all) const {
    for (int field = first_opaque_field(); field < stack.count; ++field) {
      const auto own = textures.fields[field].probe(ray, tick, margin);
      all.end = smaller(smaller(own.end, own.stretch.face), all.end);
      if (own.empty) continue;
      const ValueRange range = textures.fields[field].pages->ranges.at(own.offset);
      all.majorant +=
          layer_of(field).transfer.majorant(range.low, range.high) * layer_of(field).units_per_length;
    }
    return {all.majorant == 0, all.end, 0, all.majorant};
  }

  // With alpha, the colours have no say in opacity.
  PITCHLIGHT_KERNEL int first_opaque_field() const { return stack.mixing == Mixing::rgba ? 3 : 0; }
};

}  // namespace pitchlight::kernel
