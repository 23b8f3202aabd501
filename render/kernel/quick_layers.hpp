#pragma once

#include "render/kernel/labels.hpp"
#include "render/kernel/pixel.hpp"
#include "render/kernel/reduction_mixer.hpp"

// The commonest frames of several layers, by the marchers for one: simple layers on one grid, under the
// headlight and with no depths. They take the samples that a LayerCompositor would, but shade them in other
// groups.
namespace pitchlight::kernel {

// `Fetch` gives a Quad.
template <class Fetch, int Count>
struct PackedSampler : PointSampler<Fetch> {
  const LayerParams* layers;

  PITCHLIGHT_KERNEL CellSegment segment(const SkipGridView& grid, const Ray& ray, float tick) const {
    const Vec3 index = grid.cell_on(ray.entry, ray.step, tick);
    int clearance = most_clearance, stride = most_stride;
    PITCHLIGHT_UNROLL
    for (int layer = 0; layer < Count; ++layer) {
      const Cell cell = layers[layer].grid.cells[grid.offset_of(index)];
      clearance = clamp(cell.clearance, 0, clearance);
      stride = clamp(cell.stride, 0, stride);
    }
    return {&ray, index, clearance, static_cast<float>(stride)};
  }

  PITCHLIGHT_KERNEL Quad<Vec3> differences(Vec3 point) const {
    Quad<Vec3> found{};
    const auto along = [&](float Vec3::* axis, Vec3 step) {
      const Quad<float> after = this->at(point + step), before = this->at(point - step);
      PITCHLIGHT_UNROLL
      for (int layer = 0; layer < Count; ++layer)
        found.values[layer].*axis = after.values[layer] - before.values[layer];
    };
    along(&Vec3::x, {1, 0, 0});
    along(&Vec3::y, {0, 1, 0});
    along(&Vec3::z, {0, 0, 1});
    return found;
  }
};

// A layer that fills up a room, and has no say in the picture.
inline LayerParams as_spare(LayerParams layer) {
  layer.transfer.quantum = 0;
  layer.transfer.clear_below = layer.threshold = INFINITY;
  return layer;
}

// Of `count` layers, which is `Room` or one less. A spare one must be as_spare().
template <Marcher Kind, int Room, class Fetch>
PITCHLIGHT_KERNEL Tint march_packed(const View& view, const LayerParams* layers, int count,
                                    const Fetch& fetch, const Ray& ray, float jitter) {
  if constexpr (Kind == Marcher::extremum) {
    const PointSampler<Fetch> sampler{fetch};
    Extremum<PointSampler<Fetch>, Room> extremes(view, layers, sampler, ray);
    extremes.run();
    ReductionMixer mixer;
    PITCHLIGHT_UNROLL
    for (int layer = 0; layer < Room; ++layer) {
      if (layer < count) mixer.add(layers[layer], false, extremes.seen(layer));
    }
    return mixer.under({}).tint;
  } else {
    const PackedSampler<Fetch, Room> sampler{{fetch}, layers};
    const Headlamp lamp;
    return Compositor<Kind, PackedSampler<Fetch, Room>, Headlamp, NoDepth, Room>(view, layers, sampler, lamp,
                                                                                 ray, jitter)
        .run()
        .tint;
  }
}

// A cell of a field and of its labels.
struct LabelledCell : CellSegment {
  int label_clearance;
  float tick;
};

template <class Fetch>
struct LabelledSampler : PointSampler<Fetch> {
  const Cell* label_cells;

  PITCHLIGHT_KERNEL LabelledCell segment(const SkipGridView& grid, const Ray& ray, float tick) const {
    LabelledCell cell{CellSegment::at(grid, ray, tick), 0, tick};
    cell.label_clearance = label_cells[grid.offset_of(cell.index)].clearance;
    cell.clearance = clamp(cell.label_clearance, 0, cell.clearance);
    return cell;
  }
};

// The labels of a Compositor, a batch at a time.
template <class Fetch>
class LabelsOnGrid : public LabelTrail<Fetch, Headlamp> {
 public:
  using LabelTrail<Fetch, Headlamp>::LabelTrail;

  PITCHLIGHT_KERNEL float stride_in(const LabelledCell& cell) const {
    return smaller(cell.stride, larger(room_in(cell), label_stride({*cell.ray, 0, 0})));
  }
  PITCHLIGHT_KERNEL static float stride_in(const Segment& empty) { return empty.stride; }

  // False where all are background.
  PITCHLIGHT_KERNEL bool read(float start, const float (&ticks)[batch_samples], const auto& segment,
                              bool continues) {
    int any = 0;
    for (int& number : numbers_) number = 0;
    if (stride_in(segment) > room_in(segment)) {
      PITCHLIGHT_UNROLL
      for (int i = 0; i < batch_samples; ++i)
        any |= numbers_[i] = this->number_at(0.5f * ((i == 0 ? start : ticks[i - 1]) + ticks[i]));
    }
    if (!continues || any == 0) this->leave();
    return any != 0;
  }

  PITCHLIGHT_KERNEL Tint density(int sample, float tick, float transmittance) {
    return this->move_to(numbers_[sample], tick, transmittance);
  }

 private:
  // The longest stride for a batch that meets no label.
  PITCHLIGHT_KERNEL static float room_in(const LabelledCell& cell) {
    const float exit = exit_tick(*cell.ray, cell.index, static_cast<float>(cell.label_clearance));
    return cell.label_clearance > 0 ? (exit - cell.tick) * (1.0f / batch_samples) : 0;
  }
  PITCHLIGHT_KERNEL static float room_in(const Segment& /*empty*/) { return 0; }

  int numbers_[batch_samples]{};
};

template <Marcher Kind, class Fetch, class LabelFetch>
PITCHLIGHT_KERNEL Tint march_labelled(const View& view, const LayerParams& layer, const Fetch& fetch,
                                      LabelSampler<LabelFetch> labels, const Ray& ray, float jitter) {
  const LabelledSampler<Fetch> sampler{{fetch}, labels.layer.grid.cells};
  const Headlamp lamp;
  using Labels = LabelsOnGrid<LabelFetch>;
  return Compositor<Kind, LabelledSampler<Fetch>, Headlamp, NoDepth, 1, Labels>(
             view, &layer, sampler, lamp, ray, jitter, Labels(view, labels, lamp, ray))
      .run()
      .tint;
}

}  // namespace pitchlight::kernel
