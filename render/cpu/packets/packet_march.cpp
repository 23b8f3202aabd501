// kernel/grid_walk.hpp and kernel/composite.hpp for a packet of rays at a time, step for step, with masks in
// place of branches.

#include "render/cpu/packets/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/packets/packet_march.cpp"

#include <numbers>

#include "render/cpu/host_march.hpp"
#include "render/kernel/pixel.hpp"

#include <hwy/foreach_target.h>  // Before the rest of Highway.

#include "render/cpu/packets/packet_cells.hpp"
#include "render/cpu/packets/packet_shading.hpp"
#include "render/cpu/packets/packet_table.hpp"

HWY_BEFORE_NAMESPACE();
namespace pitchlight::cpu::HWY_NAMESPACE {
namespace {

using kernel::batch_samples;

template <bool Lit, class Texel>
class PacketMarch {
 public:
  PacketMarch(const MarchJob& job, const RayPacket& rays)
      : view_(job.view),
        layer_(job.layer),
        light_(job.light),
        finds_depth_(job.film.depths != nullptr),
        texture_({job.texture.texels, job.texture.size}),
        rays_(rays) {}

  EachSeen run() {
    Floats tick = all(0);
    Mask active = rays_.length > all(0);
    while (any(active)) {
      Floats landing = tick;
      Floats stride = leap(active, landing);
      const Mask continues = hn::And(landing == tick, tick > all(0));
      if (!view_.skip_empty) walk(active, tick, hn::Min(landing, rays_.length));
      active = hn::And(active, landing < rays_.length);
      if (!any(active)) break;
      stride = hn::IfThenElse(landing == all(0), stride * (all(1) - rays_.jitter * all(1.0f / batch_samples)),
                              stride);
      add_batch(active, landing, stride, rays_.length, continues);
      tick = hn::MulAdd(stride, all(batch_samples), landing);
      active =
          hn::And(active, hn::And(tick < rays_.length, transmittance_ >= all(kernel::least_transmittance)));
    }
    return each_seen({colour_, all(1) - transmittance_}, depth_.tick);
  }

 private:
  // Moves each ray's `tick` over empty cells, and returns the strides.
  HWY_INLINE Floats leap(Mask leaping, Floats& tick) const {
    for (Floats ahead = tick;;) {
      const PacketCells cells(layer_.grid, rays_, ahead);
      leaping = hn::And(leaping, cells.clearance > all(0));
      if (any(leaping)) leaping = move_to(leaping, ahead, cells.exit(), rays_.length);
      if (any(leaping)) continue;
      tick = landing_in_phase(rays_, tick, ahead, all(1));
      return stride_behind(transmittance_, cells.stride(), all(1));
    }
  }

  HWY_NOINLINE void walk(Mask active, Floats tick, Floats end) {
    for (active = hn::And(active, tick < end); any(active); active = hn::And(active, tick < end)) {
      add_batch(active, tick, all(voxel_ticks), end, hn::FirstN(floats, 0));
      tick = tick + all(voxel_ticks * batch_samples);
    }
  }

  HWY_NOINLINE void add_batch(Mask active, Floats start, Floats stride, Floats end, Mask continues) {
    Floats ticks[batch_samples + 1] = {start}, values[batch_samples + 1] = {last_value_};
    if (any(hn::AndNot(continues, active)))
      values[0] = hn::IfThenElse(continues, last_value_, texture_.at(rays_.at(start)));
    const Floats clear = all(layer_.transfer.clear_below);
    Mask visible = values[0] > clear;
    for (int i = 1; i <= batch_samples; ++i) {
      ticks[i] = hn::Min(hn::MulAdd(stride, all(static_cast<float>(i)), start), end);
      values[i] = texture_.at(rays_.at(ticks[i]));
      visible = hn::Or(visible, values[i] > clear);
    }
    last_value_ = hn::IfThenElse(active, values[batch_samples], last_value_);
    active = hn::And(active, visible);
    if (!any(active)) return;

    const Floats depth_per_tick =
        rays_.world_per_tick *
        all(layer_.units_per_length * layer_.transfer.quantum * std::numbers::ln2_v<float>);
    Nodes from = nodes_of(layer_.transfer, values[0], 0);
    for (int i = 1; i <= batch_samples; ++i) {
      const Nodes to = nodes_of(layer_.transfer, values[i], i % 2);
      Tints sum;
      const Floats nodes = between(layer_.transfer, from, to, i % 2, sum);
      const Floats depth = sum.amount * (ticks[i] - ticks[i - 1]) * depth_per_tick / nodes;
      const Mask absorbs = hn::And(active, depth > all(0));
      if (any(absorbs)) {
        const Floats before = transmittance_;
        absorb(absorbs, depth, sum, all(0.5f) * (ticks[i - 1] + ticks[i]));
        if (finds_depth_) depth_.note(absorbs, ticks[i - 1], ticks[i], before, transmittance_, depth);
      }
      if constexpr (Lit) {
        const Mask due = unshaded_.amount > all(i < batch_samples ? kernel::worth_shading : 0);
        if (any(due)) shade(due);
      }
      from = to;
    }
  }

  HWY_INLINE void absorb(Mask absorbs, Floats depth, const Tints& sum, [[maybe_unused]] Floats middle) {
    const Floats amount = absorbed(absorbs, depth, transmittance_);
    const Floats share = hn::IfThenElseZero(absorbs, amount / sum.amount);
    transmittance_ = transmittance_ - amount;
    if constexpr (Lit) {
      unshaded_ = {mul_add(sum.colour, share, unshaded_.colour), unshaded_.amount + amount};
      moment_ = hn::MulAdd(middle, amount, moment_);
    } else {
      colour_ = mul_add(sum.colour, share, colour_);
    }
  }

  HWY_INLINE Vec3s gradient_at(Floats tick) const {
    return times(texture_.differences(rays_.at(tick)), all(layer_.transfer.gradient_unit));
  }

  HWY_INLINE Shine by_headlight(Floats tick) const {
    return headlight_shine(view_, layer_.material, rays_, tick, gradient_at(tick));
  }

  HWY_NOINLINE Shine by_key_light(Floats tick) const {
    return key_shine(view_, layer_.material, *light_, rays_, tick,
                     layer_.material.shaded ? gradient_at(tick) : all(kernel::Vec3{}));
  }

  HWY_INLINE void shade(Mask due) {
    // Idle lanes read from well inside the volume, so that they keep no packet off the quick gradient.
    const Floats tick = hn::IfThenElse(due, moment_ / unshaded_.amount, rays_.length * all(0.5f));
    const Shine shine = light_ ? by_key_light(tick) : by_headlight(tick);
    colour_ = mul_add(unshaded_.colour, hn::IfThenElseZero(due, shine.on_colour), colour_);
    if (layer_.material.specular > 0)
      colour_ = mul_add(all(kernel::Vec3{1, 1, 1}),
                        hn::IfThenElseZero(due, shine.highlight * unshaded_.amount), colour_);
    const Floats kept = hn::IfThenZeroElse(due, all(1));
    unshaded_ = {mul_add(unshaded_.colour, kept, all(kernel::Vec3{})), unshaded_.amount * kept};
    moment_ = moment_ * kept;
  }

  const kernel::View& view_;
  const kernel::LayerParams& layer_;
  const std::optional<HostLight>& light_;
  bool finds_depth_;
  PacketTexture<Texel> texture_;
  const RayPacket& rays_;
  Vec3s colour_ = all(kernel::Vec3{});
  Floats transmittance_ = all(1), last_value_ = all(0), moment_ = all(0);
  PacketDepth depth_;
  Tints unshaded_{colour_, all(0)};
};

template <bool Lit, class Texel>
void march_part(const MarchJob& job, const Tile& part) {
  for (int top = part.y; top < part.y + part.size.height; top += packet_height) {
    for (int left = part.x; left < part.x + part.size.width; left += packet_width) {
      const PixelPacket pixels(job.view, left, top);
      pixels.write(job.film, part, PacketMarch<Lit, Texel>(job, pixels.rays).run());
    }
  }
}

template <bool Lit>
void march_any_texel(const MarchJob& job, const Tile& part) {
  if (job.texture.texel == VoxelType::uint8) return march_part<Lit, std::uint8_t>(job, part);
  if (job.texture.texel == VoxelType::uint16) return march_part<Lit, std::uint16_t>(job, part);
  march_part<Lit, float>(job, part);
}

}  // namespace

void march_with_target(const MarchJob& job, const Tile& part) {
  if (job.layer.marcher == kernel::Marcher::lit || job.light) return march_any_texel<true>(job, part);
  march_any_texel<false>(job, part);
}

}  // namespace pitchlight::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pitchlight::cpu {

HWY_EXPORT(march_with_target);

void march_packets(const MarchJob& job, const Tile& part) {
  HWY_DYNAMIC_DISPATCH(march_with_target)(job, part);
}

}  // namespace pitchlight::cpu
#endif
