#pragma once

#include "render/kernel/vec.hpp"

// What a survey takes from one row, for the host and the GPU alike. `row(x)` is a physical value, or NaN.
namespace pitchlight::kernel {

// A voxel, and the stretch of its row that it stands for. All count from the corner of a block.
struct SurveyPick {
  std::uint32_t x, y, z, first, count;
};

struct PickedValues {
  double value, next, low, high;
};

template <class Row>
PITCHLIGHT_KERNEL PickedValues picked(const Row& row, std::uint32_t width, const SurveyPick& pick) {
  const std::uint32_t beside = pick.x + 1 < width ? pick.x + 1 : pick.x > 0 ? pick.x - 1 : 0;
  PickedValues found{row(pick.x), row(beside), HUGE_VAL, -HUGE_VAL};
  for (std::uint32_t x = pick.first; x < pick.first + pick.count; ++x) {
    const double value = row(x);
    if (value < found.low) found.low = value;
    if (value > found.high) found.high = value;
  }
  if (found.low > found.high) found.low = found.high = NAN;
  return found;
}

// What does not stand out.
struct Ordinary {
  double low, high;
  const double* fills;
  std::uint32_t fill_count;

  PITCHLIGHT_KERNEL bool lacks(double value) const {
    bool outside = value < low || value > high;
    for (std::uint32_t i = 0; outside && i < fill_count; ++i) outside = value != fills[i];
    return outside;
  }
};

// Of the columns that stand out, the first, the middle one and the last.
struct RareColumns {
  std::uint32_t count, columns[3];
};

template <class Row>
PITCHLIGHT_KERNEL RareColumns rare_columns(const Row& row, std::uint32_t width, const Ordinary& ordinary) {
  std::uint32_t all = 0;
  for (std::uint32_t x = 0; x < width; ++x) all += ordinary.lacks(row(x)) ? 1 : 0;
  const std::uint32_t count = all < 3 ? all : 3, gaps = count > 1 ? count - 1 : 1;
  RareColumns found{};
  for (std::uint32_t x = 0, passed = 0; found.count < count && x < width; ++x) {
    if (ordinary.lacks(row(x)) && passed++ == found.count * (all - 1) / gaps)
      found.columns[found.count++] = x;
  }
  return found;
}

}  // namespace pitchlight::kernel
