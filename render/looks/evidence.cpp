#include "render/looks/evidence.hpp"

#include <algorithm>
#include <cmath>

namespace pitchlight {

Evidence::Evidence(const ValueSample& sample, double sign)
    : sign_(sign),
      values_(sample.sorted),
      survey_(sample.survey ? sample.survey : std::make_shared<Survey>()) {
  if (sign > 0) return;
  std::ranges::reverse(values_);
  for (double& value : values_) value = -value;
}

ValueRange Evidence::unsigned_range(ValueRange range) const {
  return sign_ > 0 ? range : ValueRange{-range.high, -range.low};
}

double Evidence::coherence(ValueRange range) const {
  return survey_->points.empty() ? 1 : pitchlight::coherence(survey_->points, unsigned_range(range));
}

double Evidence::noise(ValueRange range) const {
  const ValueRange held = unsigned_range(range);
  std::vector<double> differences;
  for (const SurveyPoint& point : survey_->points) {
    if (held.holds(point.value) && !std::isnan(point.next))
      differences.push_back(std::abs(point.value - point.next));
  }
  if (differences.empty()) return 0;
  // Two thirds of normal differences are below 1.37 deviations. Unlike the median, that is above 0 in noise
  // of two levels.
  const auto typical = differences.begin() + static_cast<std::ptrdiff_t>(differences.size() * 2 / 3);
  std::ranges::nth_element(differences, typical);
  return *typical / 1.37;
}

std::vector<double> Evidence::outermost() const {
  std::vector<double> found;
  for (const SurveyPoint& point : survey_->points) {
    if ((point.outermost || std::isnan(point.next)) && !std::isnan(point.value))
      found.push_back(sign_ * point.value);
  }
  std::ranges::sort(found);
  return found;
}

double Evidence::missing_outside() const {
  const bool has_faces = std::ranges::any_of(survey_->points, &SurveyPoint::outermost);
  double count = 0, missing = 0;
  for (const SurveyPoint& point : survey_->points) {
    if (has_faces && !point.outermost) continue;
    ++count;
    missing += std::isnan(point.value) ? 1 : 0;
  }
  return count > 0 ? missing / count : 0;
}

std::vector<double> Evidence::far_above(ValueRange bulk) const {
  std::vector<double> found;
  const bool searched = !survey_->rare.empty();
  const double least = bulk.at(searched ? 1 : 3);
  for (const SurveyPoint& point : searched ? survey_->rare : survey_->points) {
    const double value = sign_ > 0 ? point.high : -point.low;
    if (value > least) found.push_back(value);
  }
  std::ranges::sort(found);
  return found;
}

std::vector<std::vector<double>> Evidence::steps() const {
  std::vector<std::vector<double>> steps(survey_->steps > 1 ? survey_->steps : 0);
  for (std::size_t i = 0; i < survey_->points.size() && !steps.empty(); ++i) {
    const double value = survey_->points[i].value;
    if (!std::isnan(value)) steps[i * steps.size() / survey_->points.size()].push_back(sign_ * value);
  }
  return steps;
}

}  // namespace pitchlight
