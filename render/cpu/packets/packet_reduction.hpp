// kernel/projection.hpp for a packet of rays. It takes the same samples, in batches of its own.

// Included once for each instruction set, as Highway requires, so the guard toggles.
#if defined(PITCHLIGHT_PACKET_REDUCTION) == defined(HWY_TARGET_TOGGLE)
#ifdef PITCHLIGHT_PACKET_REDUCTION
#undef PITCHLIGHT_PACKET_REDUCTION
#else
#define PITCHLIGHT_PACKET_REDUCTION
#endif

#include "render/cpu/packets/packet_cells.hpp"

HWY_BEFORE_NAMESPACE();
namespace pitchlight::cpu::HWY_NAMESPACE {

class PacketReduction {
 public:
  PacketReduction(const kernel::View& view, const kernel::LayerParams& layer, const TextureView& texture,
                  const RayPacket& rays)
      : view_(view), layer_(layer), texture_{&texture}, rays_(rays), end_(rays.length + all(layer.stride)) {}

  // `each` are the same rays, one by one.
  EachSeen run(const Each<kernel::Ray>& each) {
    if (layer_.marcher == kernel::Marcher::surface) return surface(each);
    return layer_.marcher == kernel::Marcher::mean ? mean() : extremum();
  }

 private:
  static constexpr int batch = kernel::batch_samples;

  // Moves each active ray to its next sample that may count, and returns those that have one.
  HWY_INLINE Mask leap(Mask active, Floats& tick) const {
    Floats ahead = tick;
    for (Mask leaping = hn::And(active, tick < end_); view_.skip_empty && any(leaping);) {
      const PacketCells cells(layer_.grid, rays_, hn::Min(ahead, rays_.length));
      const Mask beaten = level_ >= cells.stride(), empty = cells.clearance > all(0);
      leaping = hn::And(leaping, hn::Or(beaten, empty));
      if (!any(leaping)) break;
      Floats exit = hn::IfThenElse(empty, cells.exit(), ahead);
      if (any(beaten)) exit = hn::IfThenElse(beaten, hn::Max(exit, cells.exit_from_block()), exit);
      leaping = move_to(leaping, ahead, exit, rays_.length);
    }
    const Floats stride = all(layer_.stride);
    tick = hn::IfThenElse(ahead > hn::Max(tick, rays_.length), end_,
                          hn::MulAdd(hn::Floor((ahead - tick) / stride), stride, tick));
    return hn::And(active, tick < end_);
  }

  HWY_INLINE Floats value_at(Floats tick) const { return texture_.at(rays_.at(hn::Min(tick, rays_.length))); }

  HWY_INLINE void keep_best(Mask active, Floats tick, Floats value) {
    const Mask better = hn::And(active, value > best_);
    best_ = hn::IfThenElse(better, value, best_);
    best_tick_ = hn::IfThenElse(better, hn::Min(tick, rays_.length), best_tick_);
  }

  void seek_best(float stride, int samples) {
    best_ = all(layer_.threshold);
    best_tick_ = all(-1);
    Floats tick = all(0);
    for (Mask active = leap(rays_.length > all(0), tick); any(active);) {
      for (int i = 0; i < samples; ++i, tick = tick + all(stride))
        keep_best(active, tick, value_at(tick) * all(layer_.sign));
      if (const auto [low, per_value] = layer_.peaks; per_value > 0)
        level_ = hn::Max(level_, clamp((best_ - all(low)) * all(per_value), 0, 254.5f));
      active = leap(hn::AndNot(best_ >= all(layer_.ceiling), active), tick);
    }
  }

  EachSeen projected(Mask shows, Floats value) const {
    const Each<float> shown = each_of(shows), values = each_of(value), ticks = each_of(best_tick_);
    EachSeen seen;
    for (int lane = 0; lane < lanes; ++lane) {
      if (shown[lane] > 0) seen[lane] = kernel::projected(layer_, values[lane], ticks[lane]);
    }
    return seen;
  }

  EachSeen extremum() {
    if (layer_.peaks.per_value > 0 && view_.skip_empty) seek_best(layer_.stride * kernel::scout_strides, 2);
    seek_best(layer_.stride, batch);
    const Floats middle = best_tick_;
    for (const float offset : {-0.5f, -0.25f, 0.25f, 0.5f}) {
      const Floats tick = hn::Max(middle + all(offset * layer_.stride), all(0));
      if (any(middle >= all(0))) keep_best(middle >= all(0), tick, value_at(tick) * all(layer_.sign));
    }
    return projected(hn::And(rays_.length > all(0), best_ > all(-INFINITY)), best_ * all(layer_.sign));
  }

  EachSeen mean() {
    const Floats least = all(layer_.threshold == -INFINITY ? 0 : layer_.threshold),
                 stride = all(layer_.stride);
    Floats tick = all(0), excess = all(0), missing = all(0);
    for (Mask active = leap(rays_.length > all(0), tick); any(active); active = leap(active, tick)) {
      for (int i = 0; i < batch; ++i, tick = tick + stride) {
        const Floats value = value_at(tick);
        const Floats way =
            hn::Min(tick + stride, rays_.length) - hn::Min(hn::Max(tick - stride, all(0)), rays_.length);
        const Floats weight = hn::IfThenElseZero(active, all(0.5f) * way);
        missing = missing + hn::IfThenElseZero(hn::IsNaN(value), weight);
        excess = excess + hn::IfThenZeroElse(hn::IsNaN(value), (value - least) * weight);
        keep_best(active, tick, value);
      }
    }
    const Floats counted = rays_.length - missing;
    return projected(counted > all(1e-3f) * rays_.length, least + excess / counted);
  }

  // Sets `inside` to the first of a batch's samples that is. Returns the rays that have none.
  HWY_INLINE Mask look_for_inside(Mask looking, Floats tick, Floats stride, Floats& inside) const {
    for (int i = 0; i < batch && any(looking); ++i) {
      const Floats at = hn::Min(hn::MulAdd(stride, all(static_cast<float>(i)), tick), rays_.length);
      const Mask found = hn::And(looking, value_at(at) * all(layer_.sign) >= all(layer_.threshold));
      inside = hn::IfThenElse(found, at, inside);
      looking = hn::AndNot(found, looking);
    }
    return looking;
  }

  EachSeen surface(const Each<kernel::Ray>& each) const {
    const Floats stride = all(layer_.stride);
    Floats tick = all(0), inside = all(-1);
    for (Mask active = leap(rays_.length > all(0), tick); any(active); active = leap(active, tick)) {
      active = look_for_inside(active, tick, stride, inside);
      tick = hn::MulAdd(stride, all(batch), tick);
    }
    EachSeen seen;
    if (!any(inside >= all(0))) return seen;
    const Mask crosses = inside > all(0);
    Floats outside = hn::Max(inside - stride, all(0));
    for (int round = 0; round < kernel::refining_rounds; ++round) {
      const Floats part = (inside - outside) / all(batch + 1);
      look_for_inside(crosses, outside + part, part, inside);
      outside = inside - part;
    }
    // Idle lanes read from well inside the volume, so that they keep no packet off the quick gradient.
    const Floats hit = hn::IfThenElse(crosses, all(0.5f) * (outside + inside), all(0.5f) * rays_.length);
    const Vec3s gradient = times(texture_.differences(rays_.at(hit)), all(layer_.transfer.gradient_unit));
    const Each<float> x = each_of(gradient.x), y = each_of(gradient.y), z = each_of(gradient.z),
                      ticks = each_of(hit), first_inside = each_of(inside), caps = each_of(value_at(all(0)));
    for (int lane = 0; lane < lanes; ++lane) {
      if (first_inside[lane] == 0)
        seen[lane] = kernel::lit_surface(layer_, caps[lane], each[lane].face_cosine, 0);
      if (first_inside[lane] > 0)
        seen[lane] = kernel::lit_surface(layer_, layer_.threshold * layer_.sign,
                                         facing(view_, each[lane], {x[lane], y[lane], z[lane]}), ticks[lane]);
    }
    return seen;
  }

  const kernel::View& view_;
  const kernel::LayerParams& layer_;
  AnyPacketTexture texture_;
  const RayPacket& rays_;
  Floats end_, best_ = all(layer_.threshold), best_tick_ = all(-1), level_ = all(0);
};

}  // namespace pitchlight::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
