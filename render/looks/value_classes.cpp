#include "render/looks/value_classes.hpp"

#include <algorithm>
#include <cmath>

namespace pitchlight {

double quantile_of(Sorted values, double fraction) {
  if (values.empty()) return 0;
  return values[static_cast<std::size_t>(std::lround(fraction * static_cast<double>(values.size() - 1)))];
}

ValueRange without_tails(Sorted values, double share_of_each) {
  return {quantile_of(values, share_of_each), quantile_of(values, 1 - share_of_each)};
}

Sorted part_in(Sorted values, ValueRange range) {
  const auto first = std::ranges::lower_bound(values, range.low);
  return {first, std::upper_bound(first, values.end(), range.high)};
}

double share_in(Sorted values, ValueRange range) {
  return values.empty()
             ? 0
             : static_cast<double>(part_in(values, range).size()) / static_cast<double>(values.size());
}

ValueRange densest_part(Sorted values, double share) {
  if (values.empty()) return {0, 0};
  const auto reach = static_cast<std::size_t>(share * static_cast<double>(values.size() - 1));
  ValueRange best{values.front(), values.back()};
  for (std::size_t i = 0; i + reach < values.size(); ++i) {
    if (values[i + reach] - values[i] < best.width()) best = {values[i], values[i + reach]};
  }
  return best;
}

Classes classes_of(Sorted values, ValueRange range) {
  Classes best{.upper = values, .between_means = range.centre()};
  if (!(range.width() > 0)) return best;
  // In fractions of the range, or a large offset or scale would swallow the differences.
  const auto fraction = [range](double value) { return std::clamp(range.fraction_of(value), 0.0, 1.0); };
  const auto count = static_cast<double>(values.size());
  double total = 0, squares = 0;
  for (const double value : values) {
    total += fraction(value);
    squares += fraction(value) * fraction(value);
  }
  const double variance = squares / count - total * total / (count * count);
  double below = 0, most = 0;
  for (std::size_t i = 1; i < values.size(); ++i) {
    below += fraction(values[i - 1]);
    if (values[i] == values[i - 1]) continue;
    const auto lower = static_cast<double>(i);
    const double low_mean = below / lower, high_mean = (total - below) / (count - lower);
    const double between = lower * (count - lower) * (high_mean - low_mean) * (high_mean - low_mean);
    if (between <= most * (1 + 1e-12)) continue;
    most = between;
    best = {values.first(i), values.subspan(i), range.at((low_mean + high_mean) / 2),
            between / (count * count * variance)};
  }
  return best;
}

}  // namespace pitchlight
