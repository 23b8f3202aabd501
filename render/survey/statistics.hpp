#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "render/volume/volume_source.hpp"

namespace pitchlight {

// Exact, over every finite voxel, in physical values.
struct Statistics {
  double min = 0, max = 0;
  // Equal bins from histogram_low to histogram_high. Whole-number voxels fall evenly into them.
  std::vector<std::uint64_t> histogram;
  double histogram_low = 0, histogram_high = 1;

  bool operator==(const Statistics&) const = default;
};

struct Survey;

// Finite physical values from all over a volume, in rising order. It is quick to take before an upload, and
// its quantiles are not moved by a few wild voxels.
struct ValueSample {
  std::vector<double> sorted;
  std::shared_ptr<const Survey> survey;  // Where they lie. May be null.

  double quantile(double fraction) const;  // 0 for an empty sample.
  std::vector<double> distinct() const;
};

// Padding and fill values are left out. It reads a bounded amount, and depends on the source alone. One step
// of a time series comes without its survey, since many steps are held at once.
ValueSample sample_values(const VolumeSource& source, Selection selection);

// The same over the selected step and a few others from the first to the last, with their survey. Steps that
// are damaged, or too slow to open, are passed over.
ValueSample sample_series(const VolumeSource& source, Selection selection);

}  // namespace pitchlight
