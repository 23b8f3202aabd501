// kernel/transfer_table.hpp, and the depth of what is absorbed, for a packet of rays.

// Included once for each instruction set, as Highway requires, so the guard toggles.
#if defined(PITCHLIGHT_PACKET_TABLE) == defined(HWY_TARGET_TOGGLE)
#ifdef PITCHLIGHT_PACKET_TABLE
#undef PITCHLIGHT_PACKET_TABLE
#else
#define PITCHLIGHT_PACKET_TABLE
#endif

#include <hwy/contrib/math/math-inl.h>

#include "render/cpu/packets/packet_rays.hpp"

HWY_BEFORE_NAMESPACE();
namespace pitchlight::cpu::HWY_NAMESPACE {

struct Nodes {
  Ints red, green, blue, extinction;
  Floats pair;
};

HWY_INLINE Nodes nodes_of(const kernel::TransferView& transfer, Floats value, int parity) {
  const Floats pair = hn::MulAdd(value, all(0.5f * transfer.scale),
                                 all(0.5f * (transfer.bias - static_cast<float>(parity)))) +
                      all(kernel::rounder);
  const Ints index = hn::ShiftLeft<3>(
      hn::NearestInt(clamp(pair, kernel::rounder, kernel::last_pair) - all(kernel::rounder)));
  const kernel::Integral& first = transfer.table->integrals[parity];
  return {hn::GatherIndex(ints, &first.red, index), hn::GatherIndex(ints, &first.green, index),
          hn::GatherIndex(ints, &first.blue, index), hn::GatherIndex(ints, &first.extinction, index), pair};
}

// Returns the count of nodes, by which `sum` is to be divided.
HWY_INLINE Floats between(const kernel::TransferView& transfer, const Nodes& from, const Nodes& to,
                          int to_parity, Tints& sum) {
  sum = {{hn::ConvertTo(floats, to.red - from.red), hn::ConvertTo(floats, to.green - from.green),
          hn::ConvertTo(floats, to.blue - from.blue)},
         hn::ConvertTo(floats, to.extinction - from.extinction)};
  const Floats parity_change = all(to_parity == 1 ? 1 : -1), two = all(2),
               nodes = hn::MulAdd(two, to.pair - from.pair, parity_change);
  if (!transfer.extends) return nodes;
  const Floats first = clamp(from.pair, 0x1p23f, 0x1p24f), second = clamp(to.pair, 0x1p23f, 0x1p24f);
  const Floats below = two * (hn::Min(second, all(kernel::rounder)) - hn::Min(first, all(kernel::rounder)));
  const Floats above =
      two * (hn::Max(second, all(kernel::last_pair)) - hn::Max(first, all(kernel::last_pair)));
  sum = {
      mul_add(all(transfer.low_end.colour), below, mul_add(all(transfer.high_end.colour), above, sum.colour)),
      sum.amount + below * all(transfer.low_end.amount) + above * all(transfer.high_end.amount)};
  return hn::IfThenElse(hn::IsNaN(nodes), nodes, hn::MulAdd(two, second - first, parity_change));
}

HWY_INLINE Floats gradient_opacity(const kernel::TransferView& transfer, Floats magnitude) {
  const Floats position = clamp(magnitude * all(transfer.gradient_scale), 0, kernel::gradient_nodes - 1.001f),
               whole = hn::Floor(position);
  const float* nodes = transfer.table->gradient_opacity;
  const Ints first = hn::NearestInt(whole);
  return mix(hn::GatherIndex(floats, nodes, first), hn::GatherIndex(floats, nodes + 1, first),
             position - whole);
}

// How much of the light that is left an optical depth takes.
HWY_INLINE Floats absorbed(Mask absorbs, Floats depth, Floats transmittance) {
  // The bound keeps the exponential clear of subnormal numbers, which are slow.
  const Floats passing = hn::Exp(floats, hn::Neg(hn::Min(hn::IfThenElseZero(absorbs, depth), all(30))));
  return hn::IfThenElseZero(absorbs, hn::NegMulAdd(transmittance, passing, transmittance));
}

// As kernel::DepthFinder. `depth` is the optical depth between the two ticks.
struct PacketDepth {
  Floats tick = all(-1), strongest = all(0);

  PacketDepth() {}  // NOLINT(modernize-use-equals-default): that would be compiled for no instruction set.

  HWY_NOINLINE void note(Mask absorbs, Floats from, Floats to, Floats before, Floats after, Floats depth) {
    const Floats strength = (before - after) / (to - from);
    const Mask open = hn::And(absorbs, before > all(0.5f)), stronger = hn::And(open, strength > strongest),
               halved = hn::And(open, after <= all(0.5f));
    strongest = hn::IfThenElse(stronger, strength, strongest);
    tick = hn::IfThenElse(halved, mix(from, to, hn::Log(floats, before + before) / depth),
                          hn::IfThenElse(stronger, all(0.5f) * (from + to), tick));
  }
};

}  // namespace pitchlight::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
