#include "render/looks/subject.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "render/looks/data_kind.hpp"

namespace pitchlight {
namespace {

bool is_always_bright(const VolumeInfo& volume) {
  using enum DataKind;
  return !volume.inverted && (volume.kind == ct || volume.kind == mr || volume.kind == pet ||
                              volume.kind == industrial_ct || volume.kind == labels);
}

double mean_in(Sorted values, ValueRange range) {
  const auto fraction = [range](double value) { return std::clamp(range.fraction_of(value), 0.0, 1.0); };
  return std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(), fraction) /
         static_cast<double>(values.size());
}

// The background is what lies by the faces of the box, or failing that, most of the values.
bool is_dark(const Evidence& bright, const Evidence& dark) {
  const Sorted values = bright.values();
  ValueRange range = without_tails(values, 0.01);
  if (!(range.width() > 0) || bright.coherence(range) < 0.1) {
    const ValueRange bulk = without_tails(values, 1.0 / 300);
    const std::size_t above = bright.far_above(bulk).size(),
                      below = dark.far_above({-bulk.high, -bulk.low}).size();
    if (above + below > 0) return below > above;
    range = without_tails(values, 0.001);
  }
  if (!(range.width() > 0)) return false;
  const std::vector<double> faces = bright.outermost();
  const double middle = range.fraction_of(bright.quantile(0.5));
  if (faces.size() < values.size() / 200 + 8) return middle > 0.7;
  const double outside = range.fraction_of(quantile_of(faces, 0.5));
  const double darker_inside = mean_in(faces, range) - mean_in(values, range);
  return outside > 0.52 && darker_inside > (outside > 0.7 && middle > 0.7 ? -0.01
                                            : middle > 0.5                ? 0.002
                                                                          : 0.1);
}

// One sign of signed data, above `centre`. `threshold` is a distance from there.
Levels lobe(const Evidence& evidence, double centre, double threshold) {
  const Sorted beyond = part_in(evidence.values(), {centre + threshold, HUGE_VAL});
  const double peak = std::max(quantile_of(beyond, 0.98) - centre, 2 * threshold);
  return {centre + threshold, centre + 1.4 * threshold, centre + peak};
}

// The value that signed data swings about. Empty where the data has one sign, or the other is only noise.
std::optional<double> centre_of_swing(const VolumeInfo& volume, const Evidence& evidence) {
  const ValueRange range = without_tails(evidence.values(), 0.0005),
                   quartiles = without_tails(evidence.values(), 0.25);
  const double middle = evidence.quantile(0.5);
  if (volume.kind == DataKind::statistical_map && range.low < 0 && range.high > 0) return 0;
  if (volume.kind != DataKind::unknown && volume.kind != DataKind::simulation) return std::nullopt;
  const bool about_zero = range.low < 0 && range.high > 0 && std::abs(middle) < 0.15 * range.width();
  const double centre = about_zero ? 0 : middle;
  const auto [weaker, stronger] = std::minmax({centre - range.low, range.high - centre});
  if (!(weaker > (about_zero ? 0.12 : 0.3) * stronger)) return std::nullopt;
  if (!about_zero && (!is_floating(volume.type) || quartiles.width() > 0.05 * weaker)) return std::nullopt;
  // The weaker side must stand out from the noise, or be as strong as the other in a smooth field.
  const double spread = quartiles.width() / 1.35;
  const bool stands_out = weaker > 4.5 * std::max(spread, evidence.noise(range));
  const bool smooth_field = weaker > 0.5 * stronger && evidence.coherence(range) > 0.5;
  return stands_out || smooth_field ? std::optional(centre) : std::nullopt;
}

Subject signed_subject(const Evidence& bright, const Evidence& dark, double centre) {
  const ValueRange range = without_tails(bright.values(), 0.0005);
  const double weaker = std::min(centre - range.low, range.high - centre);
  // A mask sets the values outside it to the centre, so those say nothing of the spread.
  std::vector<double> sizes;
  for (const double value : bright.values()) {
    if (value != centre) sizes.push_back(std::abs(value - centre));
  }
  const auto middle = sizes.begin() + static_cast<std::ptrdiff_t>(sizes.size() / 2);
  std::ranges::nth_element(sizes, middle);
  const double threshold = std::clamp(2.5 * *middle / 0.675, 0.15 * weaker, 0.45 * weaker);
  return {.levels = lobe(bright, centre, threshold), .below = lobe(dark, -centre, threshold).negated()};
}

bool is_level(Sorted values, const Levels& levels) {
  const Sorted subject = part_in(values, {levels.edge, HUGE_VAL});
  const double middle = quantile_of(subject, 0.5);
  return share_in(subject, {middle, middle}) > 0.5;
}

// It thins out from an empty background to its peak, with no level that is typical of it.
bool fades(Sorted values, const Levels& levels) {
  const double empty = quantile_of(values, 0);
  const auto share = [&](double from, double to) {
    const ValueRange rise{empty, levels.peak};
    return share_in(values, {rise.at(from), rise.at(to)});
  };
  return share_in(values, {empty, empty}) > 0.5 && share(0.05, 0.25) > 1.5 * share(0.25, 0.45) &&
         share(0.25, 0.45) > 1.2 * share(0.45, 0.65) && share(0.45, 0.65) > share(0.65, 0.85);
}

// A second, denser material inside one that is even.
std::optional<Levels> dense_levels(const Material& material) {
  const ValueRange scale{material.surroundings, material.value};
  const double share = static_cast<double>(material.denser.size()) / static_cast<double>(material.all.size());
  if (share < 0.05) return std::nullopt;
  return Levels{scale.at(1.18), scale.at(1.3), std::max(quantile_of(material.denser, 0.9), scale.at(1.5))};
}

Subject one_sided_subject(const VolumeInfo& volume, const Evidence& evidence) {
  if (const auto levels = sparse_levels(evidence))
    return {
        .kind = likely_kind(volume, {}), .levels = *levels, .level = is_level(evidence.values(), *levels)};
  if (const auto levels = logarithmic_levels(evidence))
    return {.kind = likely_kind(volume, {.many_decades = true}), .levels = *levels};
  if (auto levels = masked_levels(evidence)) {
    // Padding is drawn as the least value, which must therefore stay clear.
    if (volume.padding && evidence.quantile(0) < evidence.quantile(1))
      levels = {evidence.quantile(0), std::lerp(evidence.quantile(0), levels->peak, 0.1), levels->peak};
    return {
        .kind = likely_kind(volume, {}), .levels = *levels, .level = is_level(evidence.values(), *levels)};
  }
  Subject subject{.levels = parted_levels(evidence)};
  // A scan of a patient may lie wholly inside the body, where what seems noise is anatomy.
  if (!volume.patient_oriented && volume.kind != DataKind::mr)
    subject.levels = clear_of_noise(subject.levels, evidence);
  subject.level = is_level(evidence.values(), subject.levels);
  const std::optional<Material> material = even_material(evidence.values(), subject.levels.edge);
  subject.kind =
      likely_kind(volume, {.fades = fades(evidence.values(), subject.levels), .material = material});
  if (material && (subject.kind == DataKind::ct || subject.kind == DataKind::industrial_ct))
    subject.dense = dense_levels(*material);
  if (const auto faint = subject.dense ? std::nullopt : faint_levels(subject.levels, evidence))
    subject.levels = *faint;
  subject.levels = fitted_to_steps(subject.levels, evidence);
  return subject;
}

}  // namespace

Subject find_subject(const VolumeInfo& volume, const ValueSample& values) {
  const Evidence bright(values, 1);
  if (in_hounsfield_units(volume, values) && volume.kind != DataKind::industrial_ct) {
    if (values.quantile(0.998) > 300)
      return {DataKind::ct, {130, 250, std::clamp(values.quantile(0.999), 600.0, 1500.0)}};
    const Levels levels = parted_levels(bright);
    return {.kind = DataKind::ct, .levels = levels, .level = is_level(values.sorted, levels)};
  }
  if (is_always_bright(volume) || values.quantile(0) == values.quantile(1))
    return one_sided_subject(volume, bright);
  const Evidence dark(values, -1);
  VolumeInfo stated = volume;
  stated.kind = stated_kind(volume);
  if (const std::optional<double> centre = centre_of_swing(stated, bright)) {
    Subject subject = signed_subject(bright, dark, *centre);
    subject.kind = likely_kind(volume, {.both_signs = true});
    return subject;
  }
  // A map is contoured where it is positive. A tomogram in the same format is noisy, or mostly bright.
  const ValueRange bulk = without_tails(values.sorted, 0.01);
  const bool map = stated.kind == DataKind::density_map && bright.coherence(bulk) > 0.8 &&
                   bulk.fraction_of(values.quantile(0.5)) < 0.65;
  if (map || !is_dark(bright, dark)) return one_sided_subject(volume, bright);
  Subject subject = one_sided_subject(volume, dark);
  subject.levels = subject.levels.negated();
  if (subject.dense) subject.dense = subject.dense->negated();
  if (!volume.inverted) subject.kind = likely_kind(volume, {.dark = true});
  return subject;
}

}  // namespace pitchlight
