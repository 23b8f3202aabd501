// kernel/grid_walk.hpp for a packet of rays.

// Included once for each instruction set, as Highway requires, so the guard toggles.
#if defined(PITCHLIGHT_PACKET_CELLS) == defined(HWY_TARGET_TOGGLE)
#ifdef PITCHLIGHT_PACKET_CELLS
#undef PITCHLIGHT_PACKET_CELLS
#else
#define PITCHLIGHT_PACKET_CELLS
#endif

#include "render/cpu/packets/packet_rays.hpp"

HWY_BEFORE_NAMESPACE();
namespace pitchlight::cpu::HWY_NAMESPACE {

// The cells of a skipping grid that rays are in at their ticks.
class PacketCells {
 public:
  HWY_INLINE PacketCells(const kernel::SkipGridView& grid, const RayPacket& rays, Floats tick) : rays_(rays) {
    const Vec3s point = rays.at(tick);
    index_ = {index_along(grid, point.x, &kernel::Vec3::x), index_along(grid, point.y, &kernel::Vec3::y),
              index_along(grid, point.z, &kernel::Vec3::z)};
    const Ints offset = (hn::NearestInt(index_.z) * all_ints(grid.size.y) + hn::NearestInt(index_.y)) *
                            all_ints(grid.size.x) +
                        hn::NearestInt(index_.x);
    words_ = hn::GatherOffset(ints, reinterpret_cast<const std::int32_t*>(grid.cells), offset + offset);
    clearance = hn::ConvertTo(floats, hn::And(words_, all_ints(255)));
  }

  HWY_INLINE Floats stride() const {
    return hn::ConvertTo(floats, hn::And(hn::ShiftRight<8>(words_), all_ints(255)));
  }

  // From the cube of empty cells.
  HWY_INLINE Floats exit() const {
    return exit_from(index_, hn::MulSub(clearance, all(kernel::cell_voxels),
                                        all(0.5f * kernel::cell_voxels - kernel::overshoot)));
  }

  HWY_INLINE Floats exit_from_block() const {
    return exit_from({block_centre(index_.x), block_centre(index_.y), block_centre(index_.z)},
                     all(0.5f * kernel::block_cells * kernel::cell_voxels + kernel::overshoot));
  }

  Floats clearance;

 private:
  HWY_INLINE static Floats index_along(const kernel::SkipGridView& grid, Floats point,
                                       float kernel::Vec3::* axis) {
    return hn::Round(clamp(hn::MulAdd(point, all(grid.scale.*axis), all(grid.bias.*axis)), 0, 1) *
                     all(grid.last.*axis));
  }

  HWY_INLINE static Floats block_centre(Floats index) {
    constexpr float side = kernel::block_cells;
    return hn::MulAdd(hn::Floor(index * all(1 / side)), all(side), all(0.5f * (side - 1)));
  }

  HWY_INLINE Floats exit_along(Floats index, Floats reach, Floats Vec3s::* axis) const {
    const Floats to_centre =
        hn::MulAdd(index, all(kernel::cell_voxels), all(kernel::first_cell_centre) - rays_.entry.*axis);
    return hn::MulAdd(reach, hn::Abs(rays_.inverse_step.*axis), to_centre * (rays_.inverse_step.*axis));
  }

  HWY_INLINE Floats exit_from(const Vec3s& centre, Floats reach) const {
    return hn::Min(exit_along(centre.x, reach, &Vec3s::x),
                   hn::Min(exit_along(centre.y, reach, &Vec3s::y), exit_along(centre.z, reach, &Vec3s::z)));
  }

  const RayPacket& rays_;
  Vec3s index_;
  Ints words_;
};

// Moves `ahead` to the exit of an empty segment. Returns the rays that have moved and have not reached `end`.
HWY_INLINE Mask move_to(Mask leaping, Floats& ahead, Floats exit, Floats end) {
  leaping = hn::And(leaping, exit > ahead);
  ahead = hn::IfThenElse(leaping, exit, ahead);
  return hn::And(leaping, exit < end);
}

HWY_INLINE Floats landing_in_phase(const RayPacket& rays, Floats tick, Floats ahead, Floats pace) {
  const Floats voxel = pace * all(voxel_ticks);
  const Floats landing =
      (hn::Round(hn::MulSub(ahead, all(1) / voxel, rays.jitter + all(0.5f + kernel::landing_margin))) +
       rays.jitter) *
      voxel;
  return hn::IfThenElse(ahead >= rays.length, rays.length,
                        hn::IfThenElse(landing >= tick + voxel, landing, tick));
}

HWY_INLINE Floats stride_behind(Floats transmittance, Floats stride, Floats pace) {
  const Floats grown = stride * hn::Min(all(kernel::stride_growth) / hn::Sqrt(transmittance), all(2));
  return hn::Max(hn::Min(grown, pace * all(2 * voxel_ticks)), stride);
}

}  // namespace pitchlight::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
