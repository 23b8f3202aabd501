#include "render/survey/fill_values.hpp"

#include <algorithm>
#include <cmath>

namespace pitchlight {
namespace {

ValueRange range_without(std::span<const SurveyPoint> points, double left_out) {
  ValueRange range{HUGE_VAL, -HUGE_VAL};
  for (const SurveyPoint& point : points) {
    if (point.value == left_out || std::isnan(point.value)) continue;
    range = {std::min(range.low, point.value), std::max(range.high, point.value)};
  }
  return range;
}

bool is_fill(std::span<const SurveyPoint> points, double candidate) {
  const ValueRange rest = range_without(points, candidate);
  if (!(rest.width() > 0)) return false;
  const double distance = std::max(rest.low - candidate, candidate - rest.high) / rest.width();
  if (distance < 0.1) return false;
  double count = 0, outermost = 0, on_faces = 0, others = 0, level = 0;
  for (const SurveyPoint& point : points) {
    count += point.value == candidate ? 1 : 0;
    outermost += point.outermost ? 1 : 0;
    on_faces += point.outermost && point.value == candidate ? 1 : 0;
    others += rest.holds(point.value) ? 1 : 0;
    level += rest.holds(point.value) && point.next == point.value ? 1 : 0;
  }
  if (count < 0.002 * static_cast<double>(points.size()) || count < 4) return false;
  const bool surrounds = on_faces > 0.1 * outermost;
  // Among a few even regions, it is the background of a segmentation or a phantom, or one more label.
  if (level > 0.8 * others && (on_faces > 0.9 * outermost || distance < 3 || !surrounds)) return false;
  // A bright value just past the data is more likely where a detector or a conversion ran out of range.
  if (candidate > rest.high && distance < 1) return false;
  // Inside the box it is an obstacle in a flow, or if it is small, perhaps a saturated speck.
  if (!surrounds && distance < (count > 0.02 * static_cast<double>(points.size()) ? 100 : 1e4)) return false;
  // Beside mere noise, an even region is the subject, unless it lies all around.
  return coherence(points, rest) > 0.3 || (on_faces > 0.3 * outermost && on_faces < 0.9 * outermost);
}

void take_out(Survey& survey, double fill) {
  survey.fills.push_back(fill);
  for (SurveyPoint& point : survey.points) {
    if (point.value == fill) point.value = NAN;
    if (point.next == fill) point.next = NAN;
    if (point.low == fill) point.low = point.value;
    if (point.high == fill) point.high = point.value;
  }
}

}  // namespace

void take_out_fills(Survey& survey) {
  // Twice, since one fill value can hide another.
  for (int round = 0; round < 2; ++round) {
    const ValueRange all = range_without(survey.points, NAN);
    for (const double candidate : {all.high, all.low}) {
      if (is_fill(survey.points, candidate)) take_out(survey, candidate);
    }
    if (survey.fills.empty()) return;
  }
}

}  // namespace pitchlight
