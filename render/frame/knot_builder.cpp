#include "render/frame/knot_builder.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <numbers>

namespace pitchlight {
namespace {

// The curve from one corner to the next. Its ends come from inside it, since a corner may be a step.
struct Piece {
  double low, high;
  glm::dvec4 first, last;

  Piece(const TransferCurve& curve, double from, double to) : low(from), high(to) {
    const glm::dvec4 near = curve.tint(std::lerp(from, to, 0.25)),
                     far = curve.tint(std::lerp(from, to, 0.75));
    const auto exactly = [](glm::dvec4 tint) {
      tint = glm::clamp(tint, 0.0, 1.0);
      return tint.a < 1e-9 ? glm::dvec4(glm::dvec3(tint), 0) : tint;
    };
    first = exactly(near + (near - far) / 2.0);
    last = exactly(far + (far - near) / 2.0);
  }

  // From 0 to 1. A change of opacity counts against the opacity that is there.
  double change(bool colour_where_clear) const {
    const double opacity = std::max(first.a, last.a);
    if (opacity == 0 && !colour_where_clear) return 0;
    return largest_part((last - first) / glm::dvec4(1, 1, 1, std::max(opacity, 1e-9)));
  }
};

bool has_narrow_ramp(const TransferCurve& curve, std::span<const double> corners, double bin_width,
                     std::span<const double> data, bool colour_where_clear) {
  constexpr double fewest_bins = 3, plain_change = 0.25;
  for (std::size_t i = 0; i + 1 < corners.size(); ++i) {
    if (corners[i + 1] - corners[i] >= fewest_bins * bin_width) continue;
    // With fewer of the data's values on it, a ramp is as good as a step.
    if (std::ranges::lower_bound(data, corners[i + 1]) - std::ranges::upper_bound(data, corners[i]) < 2)
      continue;
    if (Piece(curve, corners[i], corners[i + 1]).change(colour_where_clear) > plain_change) return true;
  }
  return false;
}

// The even table's error as a share of what it shows, in the mean over the values that are visible.
double mean_error(const TransferCurve& curve, const kernel::TransferView& even,
                  std::span<const double> data) {
  constexpr std::size_t most_tried = 64;
  double errors = 0, count = 0;
  for (std::size_t i = 0; i < data.size(); i += data.size() / most_tried + 1) {
    const kernel::Tint found = even.density(static_cast<float>(data[i]));
    const glm::dvec4 tabled(found.colour.x, found.colour.y, found.colour.z, found.amount);
    const glm::dvec4 right = curve.density(data[i]) * std::numbers::ln2;
    const double size = std::max(tabled.a, right.a);
    if (size == 0) continue;
    errors += largest_part(tabled - right) / size;
    ++count;
  }
  return errors / std::max(count, 1.0);
}

void add_sums(std::vector<kernel::Knot>& knots, double middle) {
  const auto density = [&](std::size_t i) {
    const kernel::Tint& tint = knots[i].density;
    return glm::dvec4(tint.colour.x, tint.colour.y, tint.colour.z, tint.amount);
  };
  const auto integrate = [&](std::size_t from, std::size_t to) {
    const glm::dvec4 area =
        (density(from) + density(to)) * ((double{knots[to].value} - knots[from].value) / 2);
    for (int part = 0; part < 4; ++part) knots[to].integral[part] = knots[from].integral[part] + area[part];
  };
  const std::size_t origin =
      std::ranges::lower_bound(knots.begin(), knots.end() - 1, middle, {}, &kernel::Knot::value) -
      knots.begin();
  for (std::size_t i = origin; i > 0; --i) integrate(i, i - 1);
  for (std::size_t i = origin + 1; i < knots.size(); ++i) integrate(i - 1, i);
  double variation = 0;
  for (std::size_t i = 1; i < knots.size(); ++i) {
    variation += largest_part(density(i) - density(i - 1)) * std::numbers::ln2;
    knots[i].variation = static_cast<float>(variation);
    knots[i].visible_before = knots[i - 1].visible_before + (density(i - 1).a > 0 ? 1 : 0);
  }
}

}  // namespace

bool needs_knots(const TransferCurve& curve, std::span<const double> corners,
                 const kernel::TransferView& even, std::span<const double> data, bool colour_where_clear) {
  constexpr double tolerable_error = 0.05;
  return corners.size() > 1 && (has_narrow_ramp(curve, corners, 1 / even.scale, data, colour_where_clear) ||
                                mean_error(curve, even, data) > tolerable_error);
}

std::vector<kernel::Knot> build_knots(const TransferCurve& curve, std::span<const double> corners,
                                      double middle) {
  std::vector<kernel::Knot> knots;
  const auto add = [&](double value, glm::dvec4 tint) {
    knots.push_back({.tint = to_tint(tint),
                     .density = to_tint(TransferCurve::density_of(tint)),
                     .value = static_cast<float>(value)});
  };
  // Colour and opacity are straight, but density is their product, through a logarithm.
  const std::size_t most_parts = std::clamp<std::size_t>(4096 / corners.size(), 1, 32);
  for (std::size_t i = 0; i + 1 < corners.size(); ++i) {
    const Piece piece(curve, corners[i], corners[i + 1]);
    const std::size_t parts = piece.first.a == piece.last.a ? 1 : most_parts;
    for (std::size_t part = 0; part <= parts; ++part) {
      const double fraction = static_cast<double>(part) / static_cast<double>(parts);
      add(std::lerp(piece.low, piece.high, fraction), glm::mix(piece.first, piece.last, fraction));
    }
  }
  add(corners.back(), curve.tint(corners.back()));
  add_sums(knots, middle);
  return knots;
}

}  // namespace pitchlight
