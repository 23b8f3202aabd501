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
                                        all(0.5f * kernel::cell_voxels + kernel::cell_margin)));
  }

  HWY_INLINE Floats exit_from_block() const {
    return exit_from({block_centre(index_.x), block_centre(index_.y), block_centre(index_.z)},
                     all(0.5f * kernel::block_cells * kernel::cell_voxels - kernel::cell_margin));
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

// Returns the rays that have moved.
HWY_INLINE Mask leap_in_phase(Mask leaping, Floats& tick, Floats exit, Floats pace, Floats phase) {
  const Floats voxel = pace * all(voxel_ticks);
  const Floats landing = (hn::Round(hn::MulSub(exit, all(1) / voxel, phase + all(0.5f))) + phase) * voxel;
  leaping = hn::And(leaping, landing >= tick + voxel);
  tick = hn::IfThenElse(leaping, landing, tick);
  return leaping;
}

}  // namespace pitchlight::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
