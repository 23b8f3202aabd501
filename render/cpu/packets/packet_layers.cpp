// kernel/layered.hpp for a packet of rays.

#include "render/cpu/packets/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/packets/packet_layers.cpp"

#include "render/cpu/host_march.hpp"
#include "render/kernel/layered.hpp"

#include <hwy/foreach_target.h>  // Before the rest of Highway.

#include "render/cpu/packets/packet_compositor.hpp"
#include "render/cpu/packets/packet_reduction.hpp"

HWY_BEFORE_NAMESPACE();
namespace pitchlight::cpu::HWY_NAMESPACE {
namespace {

EachSeen reduce_field(const StackPlan& plan, int field, const PixelPacket& pixels) {
  const kernel::LayerParams& layer = plan.fields.layers[field];
  const kernel::GridPlace& place = plan.fields.places[field];
  const TextureView& texture = plan.textures.fields[field];
  if (!place.own) return PacketReduction(plan.params.view, layer, texture, pixels.rays).run(pixels.each);
  const kernel::View view = with_normals_of(place, plan.params.view);
  Each<kernel::PlacedRay> placed;
  Each<kernel::Ray> each;
  for (int lane = 0; lane < lanes; ++lane) {
    placed[lane] = kernel::PlacedRay::in(place, pixels.each[lane]);
    each[lane] = placed[lane].far < 0 ? kernel::Ray{.entry = place.low} : placed[lane].in_own_ticks(view);
  }
  const RayPacket rays = RayPacket::of(each);
  EachSeen seen = PacketReduction(view, layer, texture, rays).run(each);
  for (int lane = 0; lane < lanes; ++lane) seen[lane] = placed[lane].from_own_ticks(seen[lane]);
  return seen;
}

EachSeen seen_by(const StackJob& job, const PixelPacket& pixels) {
  const kernel::StackParams& stack = job.plan.params;
  const bool reduced = reduces(stack, job.plan.fields.layers[0]);
  EachSeen seen;
  if (!any(pixels.rays.length > all(0))) return seen;
  if (!reduced || stack.labels.shown) seen = PacketCompositor(job, pixels, reduced ? 0 : stack.count).run();
  if (!reduced) return seen;
  if (job.plan.painter == Painter::marcher) return reduce_field(job.plan, 0, pixels);
  Each<kernel::ReductionMixer> mixers;
  for (int field = 0; field < stack.count; ++field) {
    const EachSeen own = reduce_field(job.plan, field, pixels);
    for (int lane = 0; lane < lanes; ++lane)
      mixers[lane].add(job.plan.fields.layers[field], field < stack.colour_fields, own[lane]);
  }
  for (int lane = 0; lane < lanes; ++lane) seen[lane] = mixers[lane].under(seen[lane]);
  return seen;
}

}  // namespace

void march_stack_with_target(const StackJob& job, const Tile& part) {
  for (int top = part.y; top < part.y + part.size.height; top += packet_height) {
    for (int left = part.x; left < part.x + part.size.width; left += packet_width) {
      const PixelPacket pixels(job.plan.params.view, left, top);
      pixels.write(job.film, part, seen_by(job, pixels));
    }
  }
}

}  // namespace pitchlight::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pitchlight::cpu {

HWY_EXPORT(march_stack_with_target);

void march_stack_packets(const StackJob& job, const Tile& part) {
  HWY_DYNAMIC_DISPATCH(march_stack_with_target)(job, part);
}

}  // namespace pitchlight::cpu
#endif
