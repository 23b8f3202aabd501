#include "io/volume/summary.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "render/volume/reading_order.hpp"

namespace pitchlight {
namespace {

// Of stored values. Each vector holds the sums of x, y, z and 1.
struct Sums {
  double min = std::numeric_limits<double>::infinity(), max = -min;
  glm::dvec4 plain{0.0}, weighted{0.0};

  void add_row(std::span<const double> row, Index3 start, const std::optional<ValueRange>& padding) {
    const auto y = static_cast<double>(start.y), z = static_cast<double>(start.z);
    double low = min, high = max, count = 0, x_sum = 0, sum = 0, moment = 0, x = static_cast<double>(start.x);
    for (const double value : row) {
      if (std::isfinite(value) && !(padding && padding->holds(value))) {
        low = std::min(low, value);
        high = std::max(high, value);
        count += 1;
        x_sum += x;
        sum += value;
        moment += value * x;
      }
      x += 1;
    }
    *this = joined(*this, {low, high, {x_sum, count * y, count * z, count}, {moment, sum * y, sum * z, sum}});
  }

  static Sums joined(const Sums& a, const Sums& b) {
    return {std::min(a.min, b.min), std::max(a.max, b.max), a.plain + b.plain, a.weighted + b.weighted};
  }
};

Sums sum_voxels(const VolumeSource& source, Selection selection) {
  const VolumeInfo& info = source.info();
  const ReadingOrder order(source);
  const auto sum_reads = [&](const tbb::blocked_range<std::uint64_t>& reads, Sums sums) {
    std::vector<std::byte> stored;
    std::vector<double> row;
    for (std::uint64_t read = reads.begin(); read != reads.end(); ++read) {
      const auto [origin, size] = order[read];
      const std::uint64_t row_bytes = size.x * bytes_of(info.type);
      stored.resize(size.y * size.z * row_bytes);
      row.resize(size.x);
      source.read({origin, size}, selection, stored);
      for (std::uint64_t i = 0; i < size.y * size.z; ++i) {
        decode_voxels(std::span(stored).subspan(i * row_bytes), info.type, source.byte_order(), row);
        sums.add_row(row, {origin.x, origin.y + i % size.y, origin.z + i / size.y}, info.padding);
      }
    }
    return sums;
  };
  Sums sums;
  order.each_batch([&](std::uint64_t first, std::uint64_t end) {
    sums = Sums::joined(sums, tbb::parallel_deterministic_reduce(tbb::blocked_range(first, end, 8), Sums(),
                                                                 sum_reads, Sums::joined));
  });
  return sums;
}

}  // namespace

Summary summarise(const VolumeSource& source, Selection selection) {
  check_selection(source.info(), selection);
  const VolumeInfo info = source.info_at(selection.frame);
  const Sums sums = sum_voxels(source, selection);
  const std::uint64_t not_finite = info.size.voxels() - static_cast<std::uint64_t>(sums.plain.w);
  if (sums.plain.w == 0) return {NAN, NAN, NAN, not_finite};

  const double lowest = info.slope < 0 ? sums.max : sums.min;
  const double highest = info.slope < 0 ? sums.min : sums.max;
  Summary summary{info.to_physical(lowest), info.to_physical(highest),
                  info.to_physical(sums.weighted.w / sums.plain.w), not_finite};
  const glm::dvec4 moments = sums.weighted - lowest * sums.plain;
  if (lowest != highest) summary.centroid = info.to_world(glm::dvec3(moments) / moments.w);
  return summary;
}

}  // namespace pitchlight
