#include "render/looks/levels.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace pitchlight {
namespace {

constexpr double tail = 1.0 / 300;  // The share of the values at either end that is left out of the bulk.
constexpr double noise_coherence = 0.25, clear_separation = 0.8;

double median_of(Sorted values) {
  return quantile_of(values, 0.5);
}

// Noise, or uneven lighting: nothing that could be a subject.
bool is_featureless(const Evidence& evidence, ValueRange bulk) {
  if (!(bulk.width() > 0) || evidence.coherence(bulk) < noise_coherence) return true;
  const double middle = bulk.fraction_of(evidence.quantile(0.5));
  return middle > 0.36 && middle < 0.64 && classes_of(evidence.values(), bulk).separation < clear_separation;
}

// The range in which the subject is told from the background.
ValueRange range_without_specks(const Evidence& evidence) {
  const Sorted values = evidence.values();
  ValueRange range = without_tails(values, 0.002);
  if (!(range.width() > 0)) return {values.front(), values.back()};
  for (const double speck_share : {0.006, 0.015, 0.04}) {
    const ValueRange rest{range.low, evidence.quantile(1 - speck_share)};
    if (!(rest.width() > 0) || range.high < rest.at(3)) continue;
    // The subject's values level off before the speck's begin. A long tail does not.
    if (rest.fraction_of(evidence.quantile(1 - 1.5 * speck_share)) < 0.85) continue;
    const Classes classes = classes_of(values, rest);
    const double share = static_cast<double>(classes.upper.size()) / static_cast<double>(values.size());
    if (classes.separation > clear_separation && share > 2.5 * speck_share &&
        evidence.coherence(rest) > noise_coherence)
      range = rest;
  }
  return range;
}

}  // namespace

double Levels::between(double fraction) const {
  return logarithmic ? edge * std::pow(peak / edge, fraction) : std::lerp(edge, peak, fraction);
}

std::optional<Levels> sparse_levels(const Evidence& evidence) {
  const ValueRange bulk = without_tails(evidence.values(), tail);
  const std::vector<double> far = evidence.far_above(bulk);
  const bool searched = !evidence.survey().rare.empty();
  if (far.size() < (searched ? 1U : 5U) || !is_featureless(evidence, bulk)) return std::nullopt;
  const double background = evidence.quantile(0.5);
  // Most of what was found is the spots' faint rims, and a little of it may be hot pixels.
  const double top = quantile_of(far, 0.95);
  const double typical = median_of(classes_of(far, {background, top}).upper);
  const ValueRange rise{background, std::min(typical, top)};
  const double onset = std::max(rise.at(0.15), std::min(bulk.at(1.5), rise.at(0.5)));
  return Levels{onset, std::lerp(onset, rise.high, 0.25), top};
}

std::optional<Levels> logarithmic_levels(const Evidence& evidence) {
  const Sorted values = evidence.values();
  const double top = evidence.quantile(0.9998), middle = evidence.quantile(0.5);
  const double least_positive =
      quantile_of(part_in(values, {std::numeric_limits<double>::min(), HUGE_VAL}), 0);
  const double floor = std::max({middle, -evidence.quantile(0.01), least_positive, top * 1e-7});
  if (!(top > 300 * floor) || !(floor > 0)) return std::nullopt;
  // Each decade holds much more than the one above it, which sets this apart from a bright thing in the dark.
  const auto above = [&](double factor) { return share_in(values, {top / factor, HUGE_VAL}); };
  if (above(10) < 1.8 * above(3) || above(100) < 1.8 * above(10) || above(100) < 10 * above(3))
    return std::nullopt;
  std::vector<double> logarithms(values.size());
  std::ranges::transform(values, logarithms.begin(),
                         [floor](double v) { return std::log(std::max(v, floor)); });
  const Classes classes = classes_of(logarithms, {std::log(floor), std::log(top)});
  if (classes.lower.empty()) return std::nullopt;
  const double edge = classes.between_means;
  return Levels{std::exp(std::lerp(quantile_of(classes.lower, 0.75), edge, 0.6)), std::exp(edge), top, true};
}

std::optional<Levels> masked_levels(const Evidence& evidence) {
  const Sorted values = evidence.values();
  const double missing = evidence.missing_outside();
  if (values.empty() || missing == 0) return std::nullopt;
  ValueRange range = without_tails(values, 0.002);
  if (values.front() == values.back()) {
    const double size = values.front() == 0 ? 1 : std::abs(values.front());
    return Levels{values.front() - 0.05 * size, values.front() - 0.03 * size, values.front()};
  }
  const Classes classes = classes_of(values, range_without_specks(evidence));
  if (missing < 0.5 || classes.lower.empty()) return std::nullopt;
  const double contrast = median_of(classes.upper) - median_of(classes.lower);
  const bool even = without_tails(classes.lower, 0.25).width() < 0.3 * contrast;
  // Ids or classes in a mask are all subject, but a background reaches the box wherever the data does.
  const bool enclosed = missing > 0.98 && share_in(values, {values.front(), values.front()}) < 0.7 &&
                        without_tails(classes.lower, 0.25).width() == 0;
  if (even && !enclosed && classes.lower.size() > classes.upper.size()) return std::nullopt;
  if (!(range.width() > 0)) range = {values.front(), values.back()};
  // A clear rim hides the steps of the mask, but a whole class must not be lost to it.
  if (share_in(values, {-HUGE_VAL, range.at(0.1)}) < 0.25 && share_in(values, {range.low, range.low}) < 0.02)
    return Levels{range.low, range.at(0.1), range.high};
  return Levels{range.at(-0.05), range.low, range.high};
}

Levels parted_levels(const Evidence& evidence) {
  const ValueRange range = evidence.values().empty() ? ValueRange{0, 0} : range_without_specks(evidence);
  const Classes classes = classes_of(evidence.values(), range);
  if (classes.lower.empty()) {
    // The sample met only background: show whatever rises above it.
    const double level = evidence.quantile(0.5), rise = std::max(1.0, std::abs(level));
    return {level, level + 0.01 * rise, level + rise};
  }
  const double background = median_of(classes.lower),
               subject = std::min(median_of(classes.upper), range.high);
  Levels levels{0, std::min(classes.boundary(), std::lerp(background, subject, 0.8)),
                std::min(quantile_of(classes.upper, 0.99), range.at(1.5))};
  levels.onset = std::lerp(std::min(quantile_of(classes.lower, 0.75), levels.edge), levels.edge, 0.6);
  return levels;
}

Levels clear_of_noise(Levels levels, const Evidence& evidence) {
  const double middle = evidence.quantile(0.5), noise = evidence.noise({-HUGE_VAL, levels.edge});
  const double clear = std::min(middle + 2.8 * noise, std::lerp(middle, levels.peak, 0.6));
  if (clear <= levels.onset || middle > levels.edge + noise) return levels;
  return {clear, std::max(levels.edge, std::lerp(clear, levels.peak, 0.15)), levels.peak};
}

std::optional<Levels> faint_levels(const Levels& main, const Evidence& evidence) {
  const Sorted values = evidence.values();
  const ValueRange rise{evidence.quantile(0.5), main.edge};
  if (6 * evidence.noise({-HUGE_VAL, rise.at(0.2)}) > 0.3 * rise.width()) return std::nullopt;
  // The rim of the main subject has values of every level, so only a peak of their own sets others apart.
  constexpr int bins = 10;
  const auto share = [&](int from, int to) {
    return share_in(values, {rise.at(1.0 * from / bins), rise.at(1.0 * to / bins)});
  };
  int peak = 3;
  for (int bin = peak; bin < 7; ++bin) peak = share(bin, bin + 1) > share(peak, peak + 1) ? bin : peak;
  const double height = share(peak, peak + 1), around = share(peak - 1, peak + 2);
  const bool rises = height > 1.2 * std::min(share(peak - 1, peak), share(peak - 2, peak - 1));
  const bool falls = height > 4 * share(peak + 2, peak + 3);
  // Coarse steps between values make peaks of nothing, and what a subject is embedded in is bulky.
  const Sorted near = part_in(values, {rise.at(0.1), rise.high});
  const bool stepped = std::ranges::adjacent_find(near, [&](double a, double b) {
                         return b - a > rise.width() / bins;
                       }) != near.end();
  if (!rises || !falls || stepped || around > 0.1 || around < 0.25 * share_in(values, {main.edge, HUGE_VAL}))
    return std::nullopt;
  return Levels{rise.at((peak - 0.7) / bins), rise.at(1.0 * peak / bins), main.peak};
}

Levels fitted_to_steps(Levels levels, const Evidence& evidence) {
  double faintest = HUGE_VAL, background = -HUGE_VAL;
  std::vector<double> tops;
  for (std::vector<double>& step : evidence.steps()) {
    if (step.empty()) continue;
    const auto at = [&step](double fraction) {
      const auto place = step.begin() + std::lround(fraction * static_cast<double>(step.size() - 1));
      std::ranges::nth_element(step, place);
      return *place;
    };
    tops.push_back(at(0.998));
    const double middle = at(0.5), low = at(0.02);
    background = std::max(background, std::min(middle + 2 * (middle - low), levels.onset));
  }
  // A step with next to nothing in it, such as a simulation's start, is not worth a haze in all others.
  const double least = std::lerp(background, levels.peak, 0.02);
  for (const double top : tops) faintest = top > least ? std::min(faintest, top) : faintest;
  if (levels.logarithmic || faintest > levels.between(0.1)) return levels;
  return {std::min(levels.onset, std::lerp(background, faintest, 0.25)),
          std::min(levels.edge, std::lerp(background, faintest, 0.5)), levels.peak};
}

}  // namespace pitchlight
