#include "render/looks/data_kind.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "render/survey/survey.hpp"

namespace pitchlight {
namespace {

// A light microscope resolves z worse than x and y, and its stacks are shallow or have several stains.
bool is_like_light_microscopy(const VolumeInfo& volume, const Traits& traits) {
  const glm::dvec3 spacing = volume.spacing();
  return volume.channels > 1 || spacing.z > 1.5 * spacing.x ||
         (3 * volume.size.z < 2 * std::min(volume.size.x, volume.size.y) && !traits.material);
}

bool is_image_stack(const VolumeInfo& volume) {
  constexpr std::array<std::string_view, 9> formats{"tiff", "zarr", "ome-zarr", "imaris",  "hdf5",
                                                    "png",  "bmp",  "jpeg",     "pictures"};
  const bool microscopic = volume.in_millimetres && volume.spacing().x < 0.005;
  return !volume.patient_oriented && (microscopic || std::ranges::count(formats, volume.format) > 0);
}

// Bone takes every value from that of soft tissue upwards. A second material would be even too, or mostly
// near its highest values.
bool is_like_a_body(const Material& material) {
  if (material.denser.size() <= material.all.size() / 25) return false;
  const ValueRange usual = densest_part(material.denser, 0.4);
  return usual.width() > 0.16 * (material.value - material.surroundings) &&
         without_tails(material.denser, 0.01).fraction_of(quantile_of(material.denser, 0.5)) < 0.55;
}

struct Borders {
  double count = 0, jumps = 0;  // A jump passes over ids that lie between the two.
  std::uint64_t period = 0;     // They lie a multiple of this many voxels apart along x.
};

Borders borders_in(std::span<const SurveyPoint> points, const std::vector<double>& ids, bool beside) {
  Borders borders;
  std::optional<std::int64_t> first;
  for (const SurveyPoint& point : points) {
    const auto [low, high] =
        beside ? std::minmax(point.value, point.next) : std::minmax(point.low, point.high);
    if (!(low < high)) continue;
    ++borders.count;
    borders.jumps += std::ranges::upper_bound(ids, low) < std::ranges::lower_bound(ids, high) ? 1 : 0;
    const std::int64_t x = std::lround(point.index.x);
    first = first.value_or(x);
    borders.period = std::gcd(borders.period, static_cast<std::uint64_t>(std::abs(x - *first)));
  }
  return borders;
}

}  // namespace

std::optional<Material> even_material(Sorted values, double edge) {
  constexpr std::size_t too_few = 200;
  const Sorted all = part_in(values, {edge, HUGE_VAL}), outside = values.first(values.size() - all.size());
  if (all.size() < too_few || outside.empty()) return std::nullopt;
  const ValueRange plateau = densest_part(all, 0.33);
  const ValueRange scale{quantile_of(outside, 0.5), plateau.centre()};
  // A plateau with no noise at all is drawn or saturated, and one at the edge is only the foot of a slope.
  const bool drawn = plateau.width() == 0 && plateau.high == all.back();
  if (drawn || plateau.width() > 0.115 * scale.width() || scale.fraction_of(edge) > 0.85) return std::nullopt;
  return Material{scale.low, scale.high, all, part_in(all, {scale.at(1.3), scale.at(4)})};
}

DataKind stated_kind(const VolumeInfo& volume) {
  if (volume.kind != DataKind::unknown) return volume.kind;
  if (volume.value_unit == "HU") return DataKind::ct;
  return volume.format == "mrc" ? DataKind::density_map : DataKind::unknown;
}

DataKind likely_kind(const VolumeInfo& volume, const Traits& traits) {
  using enum DataKind;
  const DataKind stated = stated_kind(volume);
  if (stated == density_map && traits.dark) return electron_microscopy;
  if (stated != unknown) return stated;
  if (traits.both_signs) return volume.patient_oriented ? statistical_map : simulation;
  if (is_image_stack(volume) && is_like_light_microscopy(volume, traits)) return light_microscopy;
  if (is_image_stack(volume) && traits.dark) return electron_microscopy;
  if (traits.material && volume.format != "vtk") return is_like_a_body(*traits.material) ? ct : industrial_ct;
  if (volume.patient_oriented) return traits.fades ? pet : mr;
  if (volume.channels > 1 && !is_floating(volume.type)) return light_microscopy;
  const bool computed = is_floating(volume.type) && !is_image_stack(volume);
  return computed || traits.many_decades || volume.format == "vtk" ? simulation : unknown;
}

bool in_hounsfield_units(const VolumeInfo& volume, const ValueSample& values) {
  if (volume.value_unit == "HU") return true;
  if (volume.kind != DataKind::unknown && volume.kind != DataKind::ct) return false;
  // The scale is defined by air and water. Below air there is only padding.
  const double air = share_in(values.sorted, {-1100, -800}), tissue = share_in(values.sorted, {-200, 200});
  const double between = share_in(values.sorted, {-600, -300});
  const bool known = volume.kind == DataKind::ct || volume.patient_oriented;
  return air > (known ? 0.002 : 0.05) && tissue > 0.005 && air > between &&
         air > 4 * share_in(values.sorted, {-1400, -1150}) &&
         air > 2 * share_in(values.sorted, {800, 1100}) && values.quantile(0) > -1e5 &&
         values.quantile(0.999) < 1e5;
}

std::string why_not_labels(const ValueSample& values) {
  for (const double value : values.sorted) {
    // A file's slope may leave an id a hair off.
    if (std::abs(value - std::round(value)) > 0.01)
      return fmt::format("it holds values such as {:.6g}, and label ids are whole numbers.", value);
  }
  return "";
}

bool is_label_map(const VolumeInfo& volume, const ValueSample& values) {
  using enum DataKind;
  if (volume.kind == labels) return why_not_labels(values).empty();
  const DataKind kind = stated_kind(volume);
  if (kind == ct || kind == mr || kind == pet || volume.channels > 1 || !values.survey ||
      values.quantile(0) < 0)
    return false;
  // One id alone is a mask, which looks better as a smooth surface.
  const std::vector<double> ids = values.distinct();
  if (ids.size() < 3 || !why_not_labels(values).empty()) return false;
  const std::vector<SurveyPoint>& points = values.survey->points;
  std::vector<double> seen(ids.size()), even(ids.size());
  for (const SurveyPoint& point : points) {
    if (!(point.value > 0)) continue;
    const auto id = static_cast<std::size_t>(std::ranges::lower_bound(ids, point.value) - ids.begin());
    ++seen[id];
    even[id] += point.next == point.value ? 1 : 0;
  }
  // Each id counts once, or one plateau would outvote the many values of its soft rim.
  double evenness = 0, counted = 0;
  for (std::size_t id = 0; id < ids.size(); ++id) {
    evenness += seen[id] > 0 ? even[id] / seen[id] : 0;
    counted += seen[id] > 0 ? 1 : 0;
  }
  if (counted < 2 || evenness < 0.6 * counted) return false;
  constexpr double enough_borders = 16;
  constexpr std::size_t few_ids = 6, many_ids = 32;
  Borders borders = borders_in(points, ids, true);
  // An image that was enlarged by repeating its voxels has its borders on a grid.
  if (borders.count >= enough_borders && borders.period > 1 && ids.size() > many_ids) return false;
  if (borders.count < enough_borders) borders = borders_in(points, ids, false);
  return borders.count > 0 && (ids.size() <= few_ids || borders.jumps > 0.3 * borders.count);
}

}  // namespace pitchlight
