#pragma once

#include "render/kernel/vec.hpp"

// What is worked out from a box of voxels, on the host or wherever they lie. Indices count from the box's
// first voxel. `value_at(x, y, z)` gives NaN for a voxel with no value.
namespace pitchlight::kernel {

struct BoxSize {
  std::uint64_t x, y, z;
};

// Voxels along x that belong to one group.
struct GroupRun {
  std::uint32_t row;  // y runs fastest.
  std::uint32_t first, end, group;
};

// From a voxel to the one before it along an axis. Either may lie just outside the box.
struct LatticeEdge {
  std::uint32_t x, y, z, axis;
};

// How far along the edge the values pass `level`, from 0 to 1. NaN where an end has no value.
template <class ValueAt>
PITCHLIGHT_KERNEL float crossing(LatticeEdge edge, double level, BoxSize size, const ValueAt& value_at) {
  const auto half_at = [&](std::uint64_t x, std::uint64_t y, std::uint64_t z) -> double {
    // Halves, whose differences cannot overflow. Just before the box an index wraps round.
    return x < size.x && y < size.y && z < size.z ? value_at(x, y, z) / 2 : NAN;
  };
  const auto back = [&](std::uint64_t index, std::uint32_t axis) {
    return index - (edge.axis == axis ? 1 : 0);
  };
  const double own = half_at(edge.x, edge.y, edge.z);
  return static_cast<float>((own - level / 2) /
                            (own - half_at(back(edge.x, 0), back(edge.y, 1), back(edge.z, 2))));
}

struct BoxPoint {
  double x, y, z;
};

// Trilinear, or that of the nearest voxel. Beyond the box, its edge is repeated.
template <class ValueAt>
PITCHLIGHT_KERNEL double value_near(BoxPoint point, bool interpolate, BoxSize size, const ValueAt& value_at) {
  struct Between {
    std::uint64_t first;
    double fraction;

    PITCHLIGHT_KERNEL double share(unsigned side) const { return side != 0 ? fraction : 1 - fraction; }
  };
  const auto between = [&](double index, std::uint64_t count) -> Between {
    const double within = std::fmin(std::fmax(index, 0.0), static_cast<double>(count - 1));
    const double first = std::floor(interpolate ? within : within + 0.5);
    return {static_cast<std::uint64_t>(first), interpolate ? within - first : 0};
  };
  const Between x = between(point.x, size.x), y = between(point.y, size.y), z = between(point.z, size.z);
  if (!interpolate) return value_at(x.first, y.first, z.first);
  double sum = 0;
  for (unsigned corner = 0; corner < 8; ++corner) {
    const unsigned i = corner & 1U, j = corner >> 1U & 1U, k = corner >> 2U;
    if (const double weight = x.share(i) * y.share(j) * z.share(k); weight > 0)
      sum += weight * value_at(x.first + i, y.first + j, z.first + k);
  }
  return sum;
}

// Finds the voxel of a box on another grid that lies nearest to each of this box's.
struct OtherGrid {
  static constexpr std::uint64_t outside = UINT64_MAX;

  // These are in the indices of the whole volumes, so that rounding does not depend on the boxes.
  double to_other[3][4];
  double origin[3], other_origin[3];
  BoxSize other_size;

  // Its place among the other box's voxels, or `outside`.
  PITCHLIGHT_KERNEL std::uint64_t place_of(std::uint32_t x, std::uint32_t y, std::uint32_t z) const {
    const auto along = [&](int axis, std::uint64_t count) {
      const double* row = to_other[axis];
      const double start = row[1] * (origin[1] + y) + row[2] * (origin[2] + z) + row[3] + 0.5;
      const double index = start + row[0] * (origin[0] + x) - other_origin[axis];
      return index >= 0 && index < static_cast<double>(count) ? static_cast<std::int64_t>(index) : -1;
    };
    const std::int64_t i = along(0, other_size.x), j = along(1, other_size.y), k = along(2, other_size.z);
    return i < 0 || j < 0 || k < 0 ? outside : (k * other_size.y + j) * other_size.x + i;
  }
};

// Calls `visit` with each stretch of a run in which `key_at(x)` stays the same, and with that key.
template <class KeyAt, class Visit>
PITCHLIGHT_KERNEL void split_run(GroupRun run, const KeyAt& key_at, const Visit& visit) {
  auto key = key_at(run.first);
  for (std::uint32_t x = run.first + 1; x < run.end; ++x) {
    const auto next = key_at(x);
    if (next == key) continue;
    visit(GroupRun{run.row, run.first, x, 0}, key);
    run.first = x;
    key = next;
  }
  visit(run, key);
}

}  // namespace pitchlight::kernel
