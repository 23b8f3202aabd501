#pragma once

#include "render/kernel/medium.hpp"

// Where a Medium is empty, which is only where each of its layers is.
namespace pitchlight::kernel {

template <class Fields>
PITCHLIGHT_KERNEL bool skips_by_bricks([[maybe_unused]] const Medium<Fields>& medium) {
  if constexpr (Medium<Fields>::paged)
    return medium.stack.count > 0 ? medium.fields.fetch(0).has_cells() : medium.fields.labels().has_cells();
  return false;
}

// The volume's voxels, along every index axis, within which there is nothing visible.
template <class Fields>
PITCHLIGHT_KERNEL float room_around(const Medium<Fields>& medium, Vec3 point) {
  const StackParams& stack = medium.stack;
  if (!stack.view.skip_empty || skips_by_bricks(medium)) return 0;
  const auto room_in = [point](const SkipGridView& grid, const GridPlace* place) {
    return place != nullptr ? grid.room_around(place->from_volume(point)) / place->voxels_per_voxel
                            : grid.room_around(point);
  };
  float room = stack.labels.shown ? room_in(stack.labels.grid, &stack.labels.place) : INFINITY;
  for (int field = 0; field < stack.count; ++field)
    room = smaller(room_in(medium.layer_of(field).grid, medium.place_of(field)), room);
  return room;
}

inline constexpr std::uint32_t idle_labels = 1U << most_fields;  // In Segment::idle.

// A cell of the grid that all layers share. It says no more than a leap needs.
struct SharedCell : CellSegment {
  float tick;
};

// The segments of all layers together, along one ray.
template <class Fields>
class MediumSegments {
 public:
  PITCHLIGHT_KERNEL MediumSegments(const Medium<Fields>& medium, const Ray& ray)
      : medium_(medium), stack_(medium.stack), ray_(ray), label_ray_(medium.labels().along(ray)) {}

  // These two are of the labels and the first `count` fields.
  PITCHLIGHT_KERNEL auto for_leaping(float tick, int count) const {
    if constexpr (Fields::simple) {
      SharedCell cell{CellSegment::at(medium_.layer_of(0).grid, ray_, tick), tick};
      const std::size_t offset = medium_.layer_of(0).grid.offset_of(cell.index);
      const auto narrow = [&](const SkipGridView& grid) {
        cell.clearance = clamp(grid.cells[offset].clearance, 0, cell.clearance);
      };
      PITCHLIGHT_UNROLL
      for (int field = 1; field < Fields::room; ++field) {
        if (field < count) narrow(medium_.layer_of(field).grid);
      }
      if (stack_.labels.shown) narrow(stack_.labels.grid);
      return cell;
    } else {
      return for_sampling(tick, count);
    }
  }

  PITCHLIGHT_KERNEL Segment for_sampling(float tick, int count) const {
    if (!move_to(tick)) return {true, longest_ray, most_stride};
    const Segment labelled = medium_.labels().segment(label_ray_, tick, false);
    const float label_room = (labelled.end - tick) * (1.0f / batch_samples);
    Segment all{labelled.empty, labelled.end, larger(label_room, label_stride(label_ray_) * labelled.pace), 0,
                labelled.pace};
    if (count == 0 || !skips_by_bricks(medium_))
      all.stride = smaller(all.stride, most_stride * labelled.pace);
    if (count > 0) shares_cells() ? narrow_by_cells(tick, count, all) : narrow_by_each(tick, count, all);
    if (labelled.empty && all.stride <= label_room) all.idle |= idle_labels;
    return all;
  }

  // As far as one majorant holds: to just past the nearest face of a cell, or of a run of empty ones.
  PITCHLIGHT_KERNEL Segment for_tracking(float tick) const {
    if (!move_to(tick)) return {true, longest_ray};
    Segment all = medium_.labels().segment(label_ray_, tick, true);
    if (!all.empty) all = medium_.labels().voxel_segment(label_ray_, tick);
    if (stack_.count == 0) return all;
    if (!shares_cells()) {
      for (int field = first_opaque_field(); field < stack_.count; ++field) {
        const Segment own = tracking_in(field, tick);
        all = {false, smaller(own.end, all.end), 0, all.majorant + own.majorant};
      }
      return {all.majorant == 0, all.end, 0, all.majorant};
    }
    const Vec3 cell = medium_.layer_of(0).grid.cell_on(ray_.entry, ray_.step, tick);
    const std::size_t offset = medium_.layer_of(0).grid.offset_of(cell);
    int clearance = most_clearance;
    for (int field = first_opaque_field(); field < stack_.count; ++field) {
      const LayerParams& layer = medium_.layer_of(field);
      const int own = layer.grid.cells[offset].clearance;
      clearance = clamp(own, 1, clearance);
      if (own == 0) all.majorant += majorant(layer, layer.grid.ranges.at(offset));
    }
    return {all.majorant == 0, smaller(exit_tick(ray_, cell, static_cast<float>(clearance)), all.end), 0,
            all.majorant};
  }

 private:
  // False once a ray through streamed fields has missed too much to go on.
  PITCHLIGHT_KERNEL bool move_to([[maybe_unused]] float tick) const {
    if constexpr (Medium<Fields>::paged) {
      medium_.fields.log().move_to(ray_.at(tick));
      return !medium_.fields.log().ended();
    }
    return true;
  }

  // One lookup then finds the cell of every field.
  PITCHLIGHT_KERNEL bool shares_cells() const {
    return Fields::usual || (!stack_.several_grids && !skips_by_bricks(medium_));
  }

  // With alpha, the colours have no say in opacity.
  PITCHLIGHT_KERNEL int first_opaque_field() const { return medium_.is_colour(3) ? 3 : 0; }

  PITCHLIGHT_KERNEL static float majorant(const LayerParams& layer, ValueRange range) {
    return layer.transfer.majorant(range.low, range.high) * layer.units_per_length;
  }

  PITCHLIGHT_KERNEL void narrow_by_cells(float tick, int count, Segment& all) const {
    constexpr int stride_per_cell = cell_voxels * ticks_per_voxel / batch_samples;
    const Vec3 index = medium_.layer_of(0).grid.cell_on(ray_.entry, ray_.step, tick);
    const std::size_t offset = medium_.layer_of(0).grid.offset_of(index);
    // The grid knows nothing of how a volume's own colours vary.
    int clearance = most_clearance, finest = medium_.is_colour(0) ? ticks_per_voxel : most_stride;
    PITCHLIGHT_UNROLL_IF(Fields::usual)
    for (int field = first_opaque_field(); field < Fields::room; ++field) {
      if (field >= count) break;
      const Cell cell = medium_.layer_of(field).grid.cells[offset];
      clearance = clamp(cell.clearance, 0, clearance);
      finest = clamp(cell.stride, 1, finest);
      if ((cell.clearance - 1) * stride_per_cell >= finest) all.idle |= 1U << field;
    }
    all.empty = all.empty && clearance > 0;
    all.end = all.empty ? smaller(exit_tick(ray_, index, static_cast<float>(clearance)), all.end) : tick;
    all.stride = smaller(static_cast<float>(finest), all.stride);
    all.pace = 1;
  }

  PITCHLIGHT_KERNEL void narrow_by_each(float tick, int count, Segment& all) const {
    all.pace = INFINITY;
    for (int field = first_opaque_field(); field < count; ++field) {
      const Segment own = sampling_in(field, tick);
      all = {all.empty && own.empty,          smaller(own.end, all.end),
             smaller(own.stride, all.stride), 0,
             smaller(own.pace, all.pace),     all.idle};
      if (own.empty && own.end >= tick + batch_samples * all.stride) all.idle |= 1U << field;
    }
  }

  PITCHLIGHT_KERNEL Segment sampling_in(int field, float tick) const {
    const PlacedRay own = medium_.ray_in(field, ray_);
    const float pace = own.pace(), voxel = pace * ticks_per_voxel;
    if (tick >= own.far) return {true, longest_ray, longest_ray, 0, pace};
    if (tick < own.near)
      return {true, own.near, larger((own.near - tick) / batch_samples, 0.5f * voxel), 0, pace};
    if constexpr (Medium<Fields>::paged) {
      if (skips_by_bricks(medium_)) {
        const auto fetch = medium_.fields.fetch(field);
        const auto found = fetch.probe(own.ray, tick);
        return {found.empty, smaller(found.end, found.stretch.furthest_leap()),
                smaller(found.safe_stride(tick, batch_samples, fetch.jitter),
                        medium_.is_colour(field) ? found.stretch.voxel_ticks() : INFINITY),
                0, found.stretch.pace};
      }
    }
    const CellSegment cell = CellSegment::at(medium_.layer_of(field).grid, own.ray, tick);
    return {cell.is_empty(), cell.is_empty() ? cell.exit() : tick,
            smaller(cell.stride * pace, medium_.is_colour(field) ? voxel : INFINITY), 0, pace};
  }

  PITCHLIGHT_KERNEL Segment tracking_in(int field, float tick) const {
    const PlacedRay own = medium_.ray_in(field, ray_);
    if (tick >= own.far) return {true, longest_ray};
    if (tick < own.near) return {true, own.near};
    const LayerParams& layer = medium_.layer_of(field);
    if constexpr (Medium<Fields>::paged) {
      if (skips_by_bricks(medium_)) {
        const auto fetch = medium_.fields.fetch(field);
        const auto found = fetch.probe(own.ray, tick);
        return {found.empty, smaller(found.end, found.stretch.face), 0,
                found.empty ? 0 : majorant(layer, fetch.pages->ranges.at(found.offset))};
      }
    }
    const Vec3 cell = layer.grid.cell_on(own.ray.entry, own.ray.step, tick);
    const std::size_t offset = layer.grid.offset_of(cell);
    const int clearance = layer.grid.cells[offset].clearance;
    return {clearance > 0, exit_tick(own.ray, cell, larger(static_cast<float>(clearance), 1)), 0,
            clearance > 0 ? 0 : majorant(layer, layer.grid.ranges.at(offset))};
  }

  const Medium<Fields>& medium_;
  const StackParams& stack_;
  const Ray& ray_;
  PlacedRay label_ray_;
};

}  // namespace pitchlight::kernel
