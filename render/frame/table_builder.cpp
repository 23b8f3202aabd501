#include "render/frame/table_builder.hpp"

#include <glm/common.hpp>
#include <glm/vec4.hpp>

#include <algorithm>
#include <numbers>

#include "render/frame/knot_builder.hpp"

namespace pitchlight {
namespace {

using kernel::table_nodes;

// Leaves out the level stretches at both ends, so that a narrow function in a wide range keeps its detail.
ValueRange varying_part(const TransferCurve& curve, const std::vector<double>& corners,
                        bool colour_where_clear) {
  const auto look = [&](double value) {
    return colour_where_clear ? curve.tint(value) : curve.density(value);
  };
  const auto level_with = [&](double end, double from, double to) {
    return look(std::lerp(from, to, 0.25)) == look(end) && look(std::lerp(from, to, 0.75)) == look(end);
  };
  std::size_t first = 0, last = corners.size() - 1;
  while (first < last && level_with(corners.front(), corners[first], corners[first + 1])) ++first;
  while (first < last && level_with(corners.back(), corners[last - 1], corners[last])) --last;
  const double low = corners[first], high = corners[last];
  // Bins must stay wider than the rounding of a float value. A lone step has no width, so it borrows the
  // data's.
  double magnitude = std::max({std::abs(low), std::abs(high), curve.format.full_scale > 1 ? 1 : 1e-25});
  if (low == high) magnitude = std::max(magnitude, std::min(corners.back() - corners.front(), 1.0));
  const double least_width = magnitude * 0x1p-12;
  return {low, std::max(high, low + least_width)};
}

// Marching is quicker where no visible value lies beyond the table, which is worth up to 7/8 of its detail.
ValueRange tabulated_part(const TransferCurve& curve, kernel::ValueRange values, ValueRange varying) {
  const double low = curve.density(values.low).a > 0 ? values.low : varying.low;
  const double high =
      curve.density(values.high).a > 0 ? std::max<double>(values.high, varying.high) : varying.high;
  return high - low <= 8 * varying.width() ? ValueRange{low, high} : varying;
}

// A sample's node is up to one above its coordinate.
float clear_below(const kernel::TransferTable& table, double scale, double bias) {
  int node = 0;
  while (node + 1 < table_nodes && table.integrals[node + 1].extinction == 0) ++node;
  return node == 0 ? -INFINITY : static_cast<float>((node - 0.1 - bias) / scale);
}

// The mean density in each bin of the tabulated part. Cutting at the corners keeps spikes that are narrower
// than a bin, and between them the tint is straight.
std::vector<glm::dvec4> mean_densities(const TransferCurve& curve, const std::vector<double>& corners,
                                       double scale, double bias) {
  std::vector<glm::dvec4> densities(table_nodes);
  double start = 1;  // In bins.
  for (auto corner = corners.begin(); start < table_nodes; corner += corner == corners.end() ? 0 : 1) {
    const double end =
        corner == corners.end() ? table_nodes : std::min<double>(*corner * scale + bias, table_nodes);
    const double first = std::lerp(start, end, 0.25), half = (end - start) / 2;
    const glm::dvec4 near = curve.tint((first - bias) / scale),
                     far = curve.tint((first + half - bias) / scale);
    if (near.a == 0 && far.a == 0) start = std::max(start, end);
    const glm::dvec4 slope = (far - near) / half;
    while (start < end) {
      const int bin = static_cast<int>(start);
      const double next = std::min(bin + 1.0, end);
      densities[bin] +=
          TransferCurve::density_of(near + slope * ((start + next) / 2 - first)) * (next - start);
      start = next;
    }
  }
  return densities;
}

// Fills the integrals and the roughness, and returns the extinction of one fixed-point count.
double integrate(const std::vector<glm::dvec4>& densities, kernel::TransferTable& table) {
  double total = 0;
  for (const glm::dvec4& density : densities) total += density.a;
  const double quantum = std::max(total, 1e-20) * 0x1p-30;
  glm::ivec4 sum(0);
  double variation = 0;
  for (int bin = 0; bin < table_nodes; ++bin) {
    variation += largest_part(densities[bin] - densities[std::max(bin - 1, 0)]);
    table.integrals[bin] = {sum.r, sum.g, sum.b, sum.a};
    table.roughness[bin] = {static_cast<float>(densities[bin].a * std::numbers::ln2),
                            static_cast<float>(variation * std::numbers::ln2)};
    sum += glm::ivec4(densities[bin] * (1 / quantum) + 0.5);
  }
  return quantum;
}

// Returns the node that a gradient of one physical value per voxel falls on.
double tabulate_gradient_opacity(const TransferFunction& transfer, kernel::TransferTable& table) {
  if (transfer.gradient_opacities.empty()) {
    std::ranges::fill(table.gradient_opacity, 1);
    return kernel::gradient_nodes - 2;
  }
  const double scale =
      (kernel::gradient_nodes - 2) / std::max(transfer.gradient_opacities.back().value, 1e-30);
  for (int node = 0; node < kernel::gradient_nodes; ++node) {
    table.gradient_opacity[node] =
        static_cast<float>(std::clamp(transfer.gradient_opacity_at(node / scale), 0.0, 1.0));
  }
  return scale;
}

double nodes_per_value(ValueRange tabulated) {
  return (kernel::table_last - kernel::table_first) / tabulated.width();
}

// A voxel that is exactly on the last clear knot may read an ulp or two above it.
float clear_below(const std::vector<kernel::Knot>& knots) {
  const auto visible =
      std::ranges::find_if(knots, [](const kernel::Knot& knot) { return knot.density.amount > 0; });
  if (visible == knots.begin()) return -INFINITY;
  if (visible == knots.end()) return INFINITY;
  const float onset = std::prev(visible)->value, slack = std::abs(onset) * 0x1p-22f;
  return onset + slack < visible->value ? onset + slack : std::nextafter(onset, -INFINITY);
}

}  // namespace

BuiltTransfer build_transfer(const TransferCurve& curve, const ValueSpread& spread, RenderMode mode) {
  const bool colour_where_clear = mode == RenderMode::iso;
  const kernel::ValueRange values = spread.all;
  const std::vector<double> corners = curve.corners(values);
  const auto varying = varying_part(curve, corners, colour_where_clear);
  const auto [low, high] = tabulated_part(curve, values, varying);
  const double scale = nodes_per_value({low, high});
  const double bias = kernel::table_first - low * scale;

  BuiltTransfer built{.table = std::make_unique<kernel::TransferTable>(),
                      .varying = {static_cast<float>(varying.low), static_cast<float>(varying.high)}};
  kernel::TransferTable& table = *built.table;
  std::vector<glm::dvec4> densities = mean_densities(curve, corners, scale, bias);
  for (int bin = 0; bin < table_nodes; ++bin) {
    const bool below = static_cast<float>(bin) < kernel::table_first;
    const bool above = static_cast<float>(bin + 1) > kernel::table_last;
    if (!below && !above && composites(mode)) continue;
    const double value = below ? values.low : above ? values.high : (bin + 0.5 - bias) / scale;
    if (below || above) densities[bin] = curve.density(value);
    if (!composites(mode)) table.tints[bin] = to_tint(curve.tint(value));
  }
  const double quantum = integrate(densities, table);
  // The marcher measures a gradient over two voxels.
  const double gradient_unit = nodes_per_value(tabulated_part(
      curve, spread.bulk, varying_part(curve, curve.corners(spread.bulk), colour_where_clear)));
  const double physical_per_node = std::abs(curve.format.slope) * curve.format.full_scale / gradient_unit;
  built.view = {.table = &table,
                .scale = static_cast<float>(scale),
                .bias = static_cast<float>(bias),
                .gradient_unit = static_cast<float>(gradient_unit),
                .clear_below = clear_below(table, scale, bias),
                .extends = (low > values.low && densities.front().a > 0) ||
                           (high < values.high && densities.back().a > 0),
                .low_end = to_tint(glm::round(densities.front() / quantum)),
                .high_end = to_tint(glm::round(densities.back() / quantum)),
                .quantum = static_cast<float>(quantum),
                .gradient_scale = static_cast<float>(tabulate_gradient_opacity(curve.transfer, table) *
                                                     physical_per_node / 2)};
  if (needs_knots(curve, corners, built.view, spread.distinct, colour_where_clear)) {
    built.knots = build_knots(curve, corners, spread.distinct[spread.distinct.size() / 2]);
    built.view.exact = {built.knots.data(), static_cast<int>(built.knots.size())};
    built.view.quantum = 1;
    built.view.clear_below = clear_below(built.knots);
  }
  return built;
}

}  // namespace pitchlight
