#include "render/looks/presets.hpp"

#include <algorithm>

#include "render/looks/colour_maps.hpp"
#include "render/looks/data_kind.hpp"
#include "render/looks/value_classes.hpp"
#include "render/scene/transfer_edits.hpp"

namespace pitchlight {
namespace {

double parting_value(const ValueSample& values, ValueRange range) {
  return classes_of(values.sorted, range).between_means;
}

// Three positions on a preset's scale and the values they stand for. The scale is straight in between.
struct Anchors {
  std::array<double, 3> positions, values;

  double value_at(double position) const {
    const int i = position < positions[1] ? 0 : 1;
    return ValueRange{values[i], values[i + 1]}.at(
        ValueRange{positions[i], positions[i + 1]}.fraction_of(position));
  }
};

Anchors material_anchors(const ValueSample& values, ValueRange range) {
  const Classes classes = classes_of(values.sorted, range);
  // In a block that fills the box, the only air may be that of a few pores.
  const bool parted = !classes.lower.empty() && classes.separation > 0.75;
  const double air = parted ? quantile_of(classes.lower, 0.5) : values.quantile(0.0002);
  double material = densest_part(parted ? classes.upper : Sorted(values.sorted), 0.33).centre();
  if (!(material > air)) material = std::max(range.high, air + range.width());
  return {{0, 1, 2}, {air, material, std::max(range.high, std::lerp(air, material, 1.6))}};
}

Anchors anchors_for(PresetScale scale, const VolumeInfo& volume, const ValueSample& values) {
  const ValueRange range = usual_range(values);
  switch (scale) {
    case PresetScale::hounsfield: {
      if (in_hounsfield_units(volume, values)) return {{-1000, 0, 1000}, {-1000, 0, 1000}};
      // The bulk of the specimen stands for soft tissue, and its densest part for bone.
      const auto specimen = std::ranges::lower_bound(values.sorted, parting_value(values, range));
      const auto count = values.sorted.end() - specimen;
      const double bulk = std::min(count > 0 ? specimen[count / 3] : range.high, range.at(0.6));
      return {{-1000, 30, 1400}, {range.low, bulk, range.high}};
    }
    case PresetScale::signal: {
      const double parting = parting_value(values, range);
      const double median = values.quantile(0.5);
      return {{0, 1, 2}, {median < parting ? (range.low + median) / 2 : range.low, parting, range.high}};
    }
    case PresetScale::dark_signal: {
      const double parting = parting_value(values, range);
      const double median = values.quantile(0.5);
      return {{0, 1, 2}, {median > parting ? (range.high + median) / 2 : range.high, parting, range.low}};
    }
    case PresetScale::material:
      return material_anchors(values, range);
    case PresetScale::range:
      return {{0, 0.5, 1}, {range.low, range.centre(), range.high}};
    case PresetScale::symmetric:
      break;
  }
  const double middle = range.low < 0 && range.high > 0 ? 0 : values.quantile(0.5);
  const double reach = std::max(middle - range.low, range.high - middle);
  return {{-1, 0, 1}, {middle - reach, middle, middle + reach}};
}

}  // namespace

const Preset* preset_named(std::string_view name) {
  const auto found = std::ranges::find(presets(), name, &Preset::name);
  return found == presets().end() ? nullptr : &*found;
}

std::size_t group_for(DataKind kind) {
  using enum DataKind;
  const char* name = kind == mr                                           ? "MR"
                     : kind == light_microscopy                           ? "Microscopy"
                     : kind == electron_microscopy || kind == density_map ? "EM"
                     : kind == industrial_ct                              ? "Industrial"
                     : kind == simulation                                 ? "Simulation"
                     : kind == statistical_map || kind == pet             ? "Statistics"
                                                                          : "CT";
  return static_cast<std::size_t>(
      std::ranges::find(preset_groups, std::string_view(name), &PresetGroup::name) - preset_groups.begin());
}

TransferFunction fit_preset(const Preset& preset, const VolumeInfo& volume, const ValueSample& values) {
  const Anchors anchors = anchors_for(preset.scale, volume, values);
  TransferFunction transfer{.lighting = preset.lighting};
  for (const PresetStop& stop : preset.stops) {
    transfer.colours.push_back({anchors.value_at(stop.position), colour_from_hex(stop.colour)});
    transfer.opacities.push_back({anchors.value_at(stop.position), stop.opacity});
  }
  if (preset.scale == PresetScale::dark_signal) {
    std::ranges::reverse(transfer.colours);
    std::ranges::reverse(transfer.opacities);
  }
  if (const ColourMap* map = colour_map_named(preset.colour_map))
    transfer.colours = map->over(span_of(transfer));
  if (preset.edges_only) {
    const double width = usual_range(values).width();
    transfer.gradient_opacities = {{0.01 * width, 0}, {0.15 * width, 1}};
  }
  // Opacities are written for a specimen 256 units long, which suits a head in millimetres.
  const glm::dvec3 extent = volume.spacing() * glm::dvec3(volume.size.x, volume.size.y, volume.size.z);
  transfer.opacity_unit =
      preset.per_voxel ? mean_spacing(volume) : std::max({extent.x, extent.y, extent.z}) / 256;
  return transfer;
}

}  // namespace pitchlight
