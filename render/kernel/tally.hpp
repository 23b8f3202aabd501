#pragma once

#include "render/kernel/box_work.hpp"

namespace pitchlight::kernel {

// The sums of a group of voxels, to which a GPU's threads add runs all at once. They are all whole numbers,
// so the order of the threads does not change them. A tally starts as zero bytes. It must count() every run
// before it adds up() any. `value_at(x)` gives NaN for a voxel with no value.
struct Tally {
  // Sums of numbers that are not negative, to 56 binary places.
  struct Fixed {
    std::uint64_t coarse, fine;

    PITCHLIGHT_KERNEL void add(double number) {
      const double whole = std::floor(number * 0x1p24);
      increase(coarse, static_cast<std::uint64_t>(whole));
      increase(fine, static_cast<std::uint64_t>(std::rint((number * 0x1p24 - whole) * 0x1p32)));
    }
    double value() const {
      return static_cast<double>(coarse) * 0x1p-24 + static_cast<double>(fine) * 0x1p-56;
    }
  };

  std::uint64_t voxels, valued, x_sum, y_sum, z_sum;
  std::uint64_t greatest_rank, negated_least_rank;
  Fixed sum, squares;  // Of (value - least()) * scale().

  PITCHLIGHT_KERNEL double least() const { return -of_rank(negated_least_rank); }
  PITCHLIGHT_KERNEL double greatest() const { return of_rank(greatest_rank); }

  // A power of two that brings the range of values under 1.
  PITCHLIGHT_KERNEL double scale() const {
    int exponent = 0;
    std::frexp(greatest() / 2 - least() / 2, &exponent);
    return std::ldexp(1.0, exponent < -1000 ? 1000 : -exponent - 1);
  }

  template <class ValueAt>
  PITCHLIGHT_KERNEL void count(GroupRun run, std::uint64_t y, std::uint64_t z, const ValueAt& value_at) {
    const std::uint64_t length = run.end - run.first;
    increase(voxels, length);
    increase(x_sum, length * run.first + length * (length - 1) / 2);
    increase(y_sum, length * y);
    increase(z_sum, length * z);
    std::uint64_t with_value = 0;
    double low = HUGE_VAL, high = -HUGE_VAL;
    for (std::uint32_t x = run.first; x < run.end; ++x) {
      const double value = value_at(x);
      with_value += std::isnan(value) ? 0 : 1;
      low = std::fmin(low, value);
      high = std::fmax(high, value);
    }
    increase(valued, with_value);
    raise(greatest_rank, rank_of(high));
    raise(negated_least_rank, rank_of(-low));
  }

  template <class ValueAt>
  PITCHLIGHT_KERNEL void add_up(GroupRun run, const ValueAt& value_at) {
    if (valued == 0) return;
    const double factor = scale(), pivot = least() * factor;
    double own_sum = 0, own_squares = 0;
    for (std::uint32_t x = run.first; x < run.end; ++x) {
      const double offset = value_at(x) * factor - pivot;
      if (std::isnan(offset)) continue;
      own_sum += offset;
      own_squares += offset * offset;
    }
    sum.add(own_sum);
    squares.add(own_squares);
  }

 private:
  static constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63U;

  // Ranks are in the order of the values.
  PITCHLIGHT_KERNEL static std::uint64_t rank_of(double value) {
    const auto bits = same_bits<std::uint64_t>(value);
    return (bits & sign_bit) != 0 ? ~bits : bits | sign_bit;
  }
  PITCHLIGHT_KERNEL static double of_rank(std::uint64_t rank) {
    return same_bits<double>((rank & sign_bit) != 0 ? rank ^ sign_bit : ~rank);
  }

  PITCHLIGHT_KERNEL static void increase(std::uint64_t& total, std::uint64_t more) {
#ifdef __CUDA_ARCH__
    atomicAdd(reinterpret_cast<unsigned long long*>(&total), more);
#else
    total += more;
#endif
  }

  PITCHLIGHT_KERNEL static void raise(std::uint64_t& highest, std::uint64_t other) {
#ifdef __CUDA_ARCH__
    atomicMax(reinterpret_cast<unsigned long long*>(&highest), other);
#else
    highest = other > highest ? other : highest;
#endif
  }
};

}  // namespace pitchlight::kernel
