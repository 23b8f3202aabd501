#pragma once

#include <vector>

#include "render/looks/value_classes.hpp"
#include "render/survey/statistics.hpp"
#include "render/survey/survey.hpp"

namespace pitchlight {

// A sample in the form in which the subject is looked for. With a `sign` of -1 every value is negated, so
// that the rules for a bright subject find a dark one.
class Evidence {
 public:
  Evidence(const ValueSample& sample, double sign);

  Sorted values() const { return values_; }
  double quantile(double fraction) const { return quantile_of(values_, fraction); }
  const Survey& survey() const { return *survey_; }  // Its values are not negated.

  // As pitchlight::coherence. Without a survey, the data is taken to be smooth.
  double coherence(ValueRange range) const;
  // The standard deviation that the differences between neighbours in this range suggest.
  double noise(ValueRange range) const;

  // The values by the faces of the box or beside no data, in rising order.
  std::vector<double> outermost() const;
  // The share of the points by the faces, or else of all points, that hold no data.
  double missing_outside() const;

  // What lies far above the bulk, in rising order. It draws on many more voxels than `values` does.
  std::vector<double> far_above(ValueRange bulk) const;

  // The values of each time step, in no order. Empty unless there are several.
  std::vector<std::vector<double>> steps() const;

 private:
  ValueRange unsigned_range(ValueRange range) const;

  double sign_;
  std::vector<double> values_;
  std::shared_ptr<const Survey> survey_;
};

}  // namespace pitchlight
