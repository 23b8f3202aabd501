// kernel/layer_compositor.hpp and kernel/medium_segments.hpp for a packet of rays, step for step.

// Included once for each instruction set, as Highway requires, so the guard toggles.
#if defined(PITCHLIGHT_PACKET_COMPOSITOR) == defined(HWY_TARGET_TOGGLE)
#ifdef PITCHLIGHT_PACKET_COMPOSITOR
#undef PITCHLIGHT_PACKET_COMPOSITOR
#else
#define PITCHLIGHT_PACKET_COMPOSITOR
#endif

#include "render/cpu/host_textures.hpp"
#include "render/cpu/packets/packet_cells.hpp"
#include "render/cpu/packets/packet_labels.hpp"
#include "render/cpu/packets/packet_shading.hpp"
#include "render/cpu/packets/packet_table.hpp"
#include "render/kernel/layer_compositor.hpp"

HWY_BEFORE_NAMESPACE();
namespace pitchlight::cpu::HWY_NAMESPACE {

class PacketCompositor {
 public:
  // It takes the labels and the first `count` fields.
  PacketCompositor(const StackJob& job, const PixelPacket& pixels, int count)
      : job_(job),
        stack_(job.plan.params),
        pixels_(pixels),
        rays_(pixels.rays),
        count_(count),
        labels_(stack_.labels, job.plan.textures.labels) {
    for (int field = 0; field < count; ++field) place(tracks_[field], job.plan.fields.places[field]);
    if (stack_.labels.shown) place(label_track_, stack_.labels.place);
  }

  EachSeen run() {
    Floats tick = all(0);
    Mask active = rays_.length > all(0);
    while (any(active)) {
      Floats landing = tick;
      const Floats stride = leap(active, landing);
      if (!stack_.view.skip_empty) walk(active, tick, hn::Min(landing, rays_.length));
      active = hn::And(active, landing < rays_.length);
      if (!any(active)) break;
      const Floats shortening = hn::IfThenElseZero(landing == all(0), rays_.jitter * all(1.0f / batch));
      tick = add_batch(active, landing, stride * (all(1) - shortening), rays_.length, true);
      active =
          hn::And(active, hn::And(tick < rays_.length, transmittance_ >= all(kernel::least_transmittance)));
    }
    return each_seen({colour_, all(1) - transmittance_}, depth_.tick);
  }

 private:
  static constexpr int batch = kernel::batch_samples;
  using Ticks = Floats[batch + 1];
  using Depths = Tints[batch];

  // The rays in one layer's own coordinates, and how far they have come in it.
  struct Track {
    RayPacket rays;
    Floats near, far, pace;
    Floats clear_until, last_tick, last_value;
  };

  struct Light {
    Shine shine;
    Floats weight;  // On the optical depth.
  };

  struct Ahead {
    Mask empty;
    Floats end, stride, pace;
  };

  void place(Track& track, const kernel::GridPlace& place) const {
    track = {rays_, all(0), all(INFINITY), all(1), all(0), all(-1), all(0)};
    if (!place.own) return;
    Each<kernel::PlacedRay> placed;
    Each<kernel::Ray> each;
    for (int lane = 0; lane < lanes; ++lane) {
      placed[lane] = kernel::PlacedRay::in(place, pixels_.each[lane]);
      each[lane] = placed[lane].ray;
    }
    track.rays = RayPacket::of(each);
    track.near = gathered(placed, &kernel::PlacedRay::near);
    track.far = gathered(placed, &kernel::PlacedRay::far);
    track.pace = all(1 / voxel_ticks) / hn::Sqrt(dot(track.rays.step, track.rays.step));
  }

  // Its stride is that of the cells, which holds only within the track's box.
  HWY_INLINE static Ahead look(Track& track, const kernel::SkipGridView& grid, Floats tick) {
    const PacketCells cells(grid, track.rays, tick);
    const Mask after = tick >= track.far, before = tick<track.near, clear = cells.clearance> all(0);
    const Floats end = hn::IfThenElse(clear, cells.exit(), tick);
    track.clear_until =
        hn::IfThenElse(after, all(kernel::longest_ray), hn::IfThenElse(before, track.near, end));
    return {hn::Or(clear, hn::Or(before, after)), track.clear_until, cells.stride() * track.pace, track.pace};
  }

  HWY_INLINE Ahead look_at_all(Floats tick) {
    Ahead ahead{hn::FirstN(floats, lanes), all(kernel::longest_ray), all(kernel::most_stride),
                all(count_ > 0 ? INFINITY : 1)};
    if (stack_.labels.shown) {
      const Ahead own = look(label_track_, stack_.labels.grid, tick);
      const Floats finest = clamp(own.pace * all(0.5f * voxel_ticks), 0.25f, kernel::most_stride);
      ahead = {own.empty, own.end,
               hn::Min(hn::Max((own.end - tick) * all(1.0f / batch), finest), ahead.stride), ahead.pace};
    }
    for (int field = 0; field < count_; ++field) {
      Track& track = tracks_[field];
      const Ahead own = look(track, job_.plan.fields.layers[field].grid, tick);
      const Floats outside =
          hn::Max((own.end - tick) * all(1.0f / batch), own.pace * all(0.5f * voxel_ticks));
      const Floats stride = hn::IfThenElse(hn::Or(tick < track.near, tick >= track.far), outside, own.stride);
      ahead = {hn::And(own.empty, ahead.empty), hn::Min(own.end, ahead.end), hn::Min(stride, ahead.stride),
               hn::Min(own.pace, ahead.pace)};
    }
    return ahead;
  }

  // Moves each ray's `tick` over what is empty, and returns the strides.
  HWY_NOINLINE Floats leap(Mask leaping, Floats& tick) {
    for (Floats reached = tick;;) {
      const Ahead ahead = look_at_all(reached);
      leaping = move_to(hn::And(leaping, ahead.empty), reached, ahead.end, rays_.length);
      if (any(leaping)) continue;
      tick = landing_in_phase(rays_, tick, reached, ahead.pace);
      return stack_.labels.shown ? ahead.stride : stride_behind(transmittance_, ahead.stride, ahead.pace);
    }
  }

  void walk(Mask active, Floats tick, Floats end) {
    for (active = hn::And(active, tick < end); any(active); active = hn::And(active, tick < end))
      tick = add_batch(active, tick, all(voxel_ticks), end, false);
  }

  // Returns the ticks that it has reached. With `skips`, layers that are clear all the way are left out.
  HWY_NOINLINE Floats add_batch(Mask active, Floats start, Floats stride, Floats end, bool skips) {
    Ticks ticks;
    for (int i = 0; i <= batch; ++i)
      ticks[i] = hn::Min(hn::MulAdd(stride, all(static_cast<float>(i)), start), end);
    Depths sums;
    for (Tints& sum : sums) sum = {all(kernel::Vec3{}), all(0)};
    for (int field = 0; field < count_; ++field) {
      const Mask needs = skips ? hn::And(active, tracks_[field].clear_until < ticks[batch]) : active;
      if (any(needs)) add_means(field, needs, ticks, sums);
    }
    Mask labelled = hn::FirstN(floats, 0);
    if (stack_.labels.shown)
      labelled = skips ? hn::And(active, label_track_.clear_until < ticks[batch]) : active;
    for (int i = 0; i < batch; ++i) {
      const Mask open =
          hn::AndNot(hn::And(labelled, transmittance_ < all(kernel::least_transmittance)), active);
      const Mask reads = hn::And(hn::And(open, labelled), ticks[i] < ticks[i + 1]);
      if (any(reads)) add_labels(reads, ticks[i], ticks[i + 1], sums[i]);
      absorb(hn::And(open, sums[i].amount > all(0)), sums[i], ticks[i], ticks[i + 1]);
    }
    return ticks[batch];
  }

  HWY_INLINE void absorb(Mask absorbs, const Tints& depth, Floats from, Floats to) {
    if (!any(absorbs)) return;
    const Floats before = transmittance_, amount = absorbed(absorbs, depth.amount, before);
    transmittance_ = before - amount;
    colour_ = mul_add(depth.colour, hn::IfThenElseZero(absorbs, amount / depth.amount), colour_);
    if (job_.film.depths != nullptr) depth_.note(absorbs, from, to, before, transmittance_, depth.amount);
  }

  HWY_NOINLINE void add_labels(Mask reads, Floats from, Floats to, Tints& sum) {
    const Floats middle = all(0.5f) * (from + to);
    labels_.move_to(reads, from == label_track_.last_tick, rays_.at(middle), rays_.face);
    label_track_.last_tick = hn::IfThenElse(reads, to, label_track_.last_tick);
    const Tints& density = labels_.density();
    const Mask shows = hn::And(reads, density.amount > all(0));
    if (!any(shows)) return;
    const Shine shine = shine_of(stack_.labels.material, middle, labels_.gradient());
    add(shows, density, {shine, (to - from) * rays_.world_per_tick}, sum);
  }

  void add_means(int field, Mask active, const Ticks& whole, Depths& sums) {
    const kernel::LayerParams& layer = job_.plan.fields.layers[field];
    const AnyPacketTexture texture{&job_.plan.textures.fields[field]};
    Track& track = tracks_[field];
    Ticks ticks, values;
    for (int i = 0; i <= batch; ++i) ticks[i] = hn::Min(hn::Max(whole[i], track.near), track.far);
    values[0] = track.last_value;
    if (any(hn::And(active, ticks[0] != track.last_tick))) values[0] = texture.at(track.rays.at(ticks[0]));
    Mask visible = values[0] > all(layer.transfer.clear_below);
    for (int i = 1; i <= batch; ++i) {
      values[i] = texture.at(track.rays.at(ticks[i]));
      visible = hn::Or(visible, values[i] > all(layer.transfer.clear_below));
    }
    track.last_tick = ticks[batch];
    track.last_value = values[batch];
    active = hn::And(active, visible);
    if (!any(active)) return;

    const Floats per_tick =
        rays_.world_per_tick * all(layer.units_per_length * layer.transfer.quantum * kernel::ln_2);
    Depths depths;
    Nodes from = nodes_of(layer.transfer, values[0], 0);
    for (int i = 0; i < batch; ++i) {
      const Nodes to = nodes_of(layer.transfer, values[i + 1], (i + 1) % 2);
      const Floats nodes = between(layer.transfer, from, to, (i + 1) % 2, depths[i]);
      const Floats factor = hn::IfThenElseZero(active, (ticks[i + 1] - ticks[i]) * per_tick / nodes);
      depths[i] = {times(depths[i].colour, factor), depths[i].amount * factor};
      from = to;
    }
    add_lit(field, ticks, depths, sums);
  }

  void add_lit(int field, const Ticks& ticks, const Depths& depths, Depths& sums) const {
    Floats total = all(0), moment = all(0);
    for (int i = 0; i < batch; ++i) {
      total = total + depths[i].amount;
      moment = hn::MulAdd(depths[i].amount, all(0.5f) * (ticks[i] + ticks[i + 1]), moment);
    }
    const Mask together = transmittance_ * total <
                          all(job_.plan.fields.layers[field].weighted ? -1 : kernel::worth_shading_apart);
    Mask lit = hn::FirstN(floats, 0);
    Light light{{all(0), all(0)}, all(0)};
    for (int i = 0; i < batch; ++i) {
      const Mask shows = depths[i].amount > all(0), due = hn::AndNot(hn::And(together, lit), shows);
      if (!any(shows)) continue;
      if (any(due)) {
        const Floats tick = hn::IfThenElse(together, moment / total, all(0.5f) * (ticks[i] + ticks[i + 1]));
        // Idle lanes read from well inside the volume, so that they keep no packet off the quick gradient.
        const Light fresh = light_at(field, hn::IfThenElse(due, tick, rays_.length * all(0.5f)));
        light = {{hn::IfThenElse(due, fresh.shine.on_colour, light.shine.on_colour),
                  hn::IfThenElse(due, fresh.shine.highlight, light.shine.highlight)},
                 hn::IfThenElse(due, fresh.weight, light.weight)};
        lit = hn::Or(lit, due);
      }
      add(shows, depths[i], light, sums[i]);
    }
  }

  HWY_INLINE static void add(Mask shows, const Tints& depth, const Light& light, Tints& sum) {
    const Floats weight = hn::IfThenElseZero(shows, light.weight), amount = depth.amount * weight;
    sum = {mul_add(depth.colour, hn::IfThenElseZero(shows, light.shine.on_colour * weight),
                   mul_add(all(kernel::Vec3{1, 1, 1}),
                           hn::IfThenElseZero(shows, light.shine.highlight * amount), sum.colour)),
           sum.amount + amount};
  }

  HWY_INLINE Shine shine_of(const kernel::Material& material, Floats tick, const Vec3s& gradient) const {
    return job_.plan.uses_light_fields() ? key_shine(stack_.view, material, job_.light, rays_, tick, gradient)
                                         : headlight_shine(stack_.view, material, rays_, tick, gradient);
  }

  HWY_NOINLINE Light light_at(int field, Floats tick) const {
    const kernel::LayerParams& layer = job_.plan.fields.layers[field];
    Vec3s gradient = all(kernel::Vec3{});
    if (layer.material.shaded || layer.weighted) {
      gradient =
          times(AnyPacketTexture{&job_.plan.textures.fields[field]}.differences(tracks_[field].rays.at(tick)),
                all(layer.transfer.gradient_unit));
      if (const kernel::GridPlace& place = job_.plan.fields.places[field]; place.own)
        gradient = transposed_times(place.from_volume.linear, gradient);
    }
    const Vec3s world = transformed(stack_.view.normal_to_world, gradient);
    return {shine_of(layer.material, tick, gradient),
            layer.weighted ? gradient_opacity(layer.transfer, hn::Sqrt(dot(world, world))) : all(1)};
  }

  const StackJob& job_;
  const kernel::StackParams& stack_;
  const PixelPacket& pixels_;
  const RayPacket& rays_;
  int count_;
  Track tracks_[kernel::most_fields], label_track_;
  PacketLabels labels_;
  Vec3s colour_ = all(kernel::Vec3{});
  Floats transmittance_ = all(1);
  PacketDepth depth_;
};

}  // namespace pitchlight::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
