#include "render/survey/statistics.hpp"

#include <tbb/parallel_sort.h>
#include <tbb/task_arena.h>
#include <glm/common.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>
#include <set>
#include <utility>

#include "render/base/errors.hpp"
#include "render/survey/survey.hpp"
#include "render/survey/survey_plan.hpp"

namespace pitchlight {
namespace {

std::vector<double> sorted_values(std::span<const SurveyPoint> points) {
  std::vector<double> values;
  values.reserve(points.size());
  for (const SurveyPoint& point : points) {
    if (!std::isnan(point.value)) values.push_back(point.value);
  }
  tbb::this_task_arena::isolate([&] { tbb::parallel_sort(values); });
  return values;
}

ValueSample sample_of(Survey survey) {
  // Enough of what is rare to say what it is like, and too few to move the quantiles.
  constexpr std::size_t most_rare = 32;
  std::vector<double> sorted = sorted_values(survey.points);
  const std::vector<double> rare = sorted_values(survey.rare);
  const std::size_t count = std::min(rare.size(), most_rare);
  for (std::size_t i = 0; i < count; ++i) sorted.push_back(rare[(2 * i + 1) * rare.size() / (2 * count)]);
  std::ranges::inplace_merge(sorted, sorted.end() - static_cast<std::ptrdiff_t>(count));
  return {std::move(sorted), std::make_shared<Survey>(std::move(survey))};
}

std::uint64_t steps_to_sample(const VolumeSource& source, Selection selection) {
  constexpr std::uint64_t most_steps = 5, most_bytes = 256 << 20;
  const VolumeInfo& info = source.info();
  const std::uint64_t steps = std::min(info.frames, most_steps);
  if (steps == 1 || source.file_layout(selection)) return steps;
  // Without chunks, a step may have to be decoded whole.
  const std::uint64_t affordable = most_bytes / info.stored_bytes();
  return std::clamp<std::uint64_t>(affordable, is_chunked(source) ? 2 : 1, steps);
}

// Every other point is enough of each of several steps. They alternate so that no column is favoured.
void add_step(const Survey& step, Survey& series) {
  constexpr std::size_t few_points = 1 << 12;
  for (std::size_t i = 0; i < step.points.size(); ++i) {
    if (step.points.size() <= few_points || std::popcount(i) % 2 == 0)
      series.points.push_back(step.points[i]);
  }
  series.rare.insert(series.rare.end(), step.rare.begin(), step.rare.end());
  for (const double fill : step.fills) {
    if (std::ranges::count(series.fills, fill) == 0) series.fills.push_back(fill);
  }
  series.gap = step.gap * (step.points.size() <= few_points ? 1.0 : 1.5);
  series.rare_gap = glm::max(series.rare_gap, step.rare_gap);
  series.fine_grained |= step.fine_grained;
  ++series.steps;
}

}  // namespace

double ValueSample::quantile(double fraction) const {
  if (sorted.empty()) return 0;
  return sorted[static_cast<std::size_t>(
      std::lround(std::clamp(fraction, 0.0, 1.0) * static_cast<double>(sorted.size() - 1)))];
}

std::vector<double> ValueSample::distinct() const {
  std::vector<double> values;
  std::ranges::unique_copy(sorted, std::back_inserter(values));
  return values;
}

ValueSample sample_values(const VolumeSource& source, Selection selection) {
  ValueSample sample = sample_of(survey_of(source, selection));
  if (source.info().frames > 1) sample.survey.reset();
  return sample;
}

ValueSample sample_series(const VolumeSource& source, Selection selection) {
  const std::uint64_t steps = steps_to_sample(source, selection);
  if (steps == 1) return sample_of(survey_of(source, selection));
  std::set<std::uint64_t> frames{selection.frame};
  for (std::uint64_t i = 0; i < steps; ++i) frames.insert(i * (source.info().frames - 1) / (steps - 1));
  Survey series{.steps = 0};
  for (const std::uint64_t frame : frames) {
    try {
      add_step(survey_of(source, {selection.channel, frame}), series);
    } catch (const InputError&) {
      continue;  // It is reported when that step is shown.
    }
  }
  return sample_of(series.steps > 0 ? std::move(series) : survey_of(source, selection));
}

}  // namespace pitchlight
