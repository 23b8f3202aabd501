#include "render/looks/first_transfer.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "render/looks/colour_maps.hpp"
#include "render/looks/first_view.hpp"
#include "render/scene/transfer_edits.hpp"

namespace pitchlight {
namespace {

// How a kind of data looks at the onset, the edge, the body and the peak of its subject.
struct Style {
  std::array<std::uint32_t, 4> colours;
  std::array<double, 3> opacities;  // The onset is clear.
  Lighting lighting;
};

constexpr Lighting matt{true, 0.3, 0.75, 0.15, 30}, glossy{true, 0.28, 0.75, 0.3, 32};
constexpr Lighting soft{true, 0.65, 0.5, 0.1, 20};
constexpr Style bone{{0x9e4029, 0xde8552, 0xfad9a8, 0xfffcf2}, {0.04, 0.3, 0.6}, matt};
constexpr Style warm{{0xb3201c, 0xe03c22, 0xfb9b2a, 0xfff3a0}, {0.08, 0.3, 0.8}, soft};
constexpr Style cool{{0x2340b8, 0x2f66e8, 0x3fb4f5, 0xc8f7ff}, {0.08, 0.3, 0.8}, soft};
constexpr Style solid_map{{0x23818a, 0x3fb0b0, 0x7fd8c8, 0xfbeeb0}, {0.3, 0.8, 0.95}, glossy};
constexpr Style metal{{0x56657a, 0x8697ad, 0xc3cedb, 0xf2f6fa}, {0.08, 0.5, 0.8}, glossy};

Style style_of(DataKind kind) {
  switch (kind) {
    case DataKind::mr:
      return {{0x5e504c, 0x9c8c84, 0xdcd3ca, 0xffffff}, {0.05, 0.35, 0.65}, matt};
    case DataKind::pet:
      return {{0x4a0c6b, 0xa52c60, 0xed6925, 0xfcffa4}, {0.015, 0.1, 0.6}, soft};
    case DataKind::light_microscopy:
      return {{0x075c1c, 0x14a338, 0x4cf060, 0xeaffdc}, {0.02, 0.12, 0.5}, soft};
    case DataKind::electron_microscopy:
      return {{0x4c4c4c, 0x858585, 0xd2d2d2, 0xffffff}, {0.04, 0.3, 0.7}, matt};
    case DataKind::density_map:
      return solid_map;
    case DataKind::industrial_ct:
      return metal;
    case DataKind::simulation:
      return {{0x453781, 0x2f6c9e, 0x2fb47c, 0xfde725}, {0.025, 0.1, 0.55}, soft};
    case DataKind::statistical_map:
      return warm;
    case DataKind::unknown:
    case DataKind::ct:
    case DataKind::labels:
      break;
  }
  return bone;
}

void add_ramp(TransferFunction& transfer, const Levels& levels, const Style& style) {
  const std::array values{levels.onset, levels.edge, levels.between(0.4), levels.peak};
  for (std::size_t i = 0; i < values.size(); ++i) {
    transfer.colours.push_back({values[i], colour_from_hex(style.colours[i])});
    transfer.opacities.push_back({values[i], i == 0 ? 0 : style.opacities[i - 1]});
    if (i != 2 || !levels.logarithmic) continue;
    // Curves are straight between points, so decades need another.
    transfer.colours.push_back({levels.between(0.7), glm::mix(colour_from_hex(style.colours[2]),
                                                              colour_from_hex(style.colours[3]), 0.5)});
    transfer.opacities.push_back({levels.between(0.7), std::sqrt(style.opacities[1] * style.opacities[2])});
  }
}

// The outer material as a veil, with the dense one solid inside it.
void add_two_materials(TransferFunction& transfer, const Subject& subject) {
  const bool body = subject.kind == DataKind::ct;
  const Levels& outer = subject.levels;
  const Levels& dense = subject.dense.value();
  const glm::dvec3 veil = colour_from_hex(body ? 0xd98f6c : 0xc3cedb);
  const double thin = body ? 0.005 : 0.12;
  transfer.colours = {{outer.onset, 0.8 * veil}, {outer.edge, veil}};
  transfer.opacities = {
      {outer.onset, 0}, {outer.edge, body ? 0.03 : 0.3}, {std::lerp(outer.edge, dense.onset, 0.5), thin}};
  const std::size_t first = transfer.opacities.size();
  add_ramp(transfer, dense,
           {{body ? 0xd98f6cU : 0xc3cedbU, body ? 0xf0d2a8U : 0xd9b27cU, 0xfaecd2, 0xfffcf2},
            {0.25, 0.7, 0.85},
            matt});
  transfer.opacities[first].opacity = thin;
}

// Makes fill values clear, where they lie beyond the opaque end of the data.
void hide_fills(TransferFunction& transfer, const ValueSample& values) {
  if (!values.survey) return;
  const ValueRange data{values.quantile(0), values.quantile(1)};
  for (const double fill : values.survey->fills) {
    if (transfer.opacity_at(fill) == 0 || data.holds(fill)) continue;
    const bool above = fill > data.high;
    const ValueRange span = span_of(transfer);
    const double end = above ? std::max(data.high, span.high) : std::min(data.low, span.low);
    const double room = std::min(std::abs(fill - end) / 4, data.width()) * (above ? 1 : -1);
    const std::array<OpacityPoint, 2> fall{{{end + room, transfer.opacity_at(end)}, {end + 1.1 * room, 0}}};
    transfer.opacities.insert(transfer.opacities.end(), fall.begin(), fall.end());
    std::ranges::stable_sort(transfer.opacities, {}, &OpacityPoint::value);
    // On the way to a fill value that is near, interpolation passes through the data's values and would draw
    // a sheet. It is far steeper than the data can be.
    const double distance = std::abs(fill - end) / data.width();
    if (distance > 6 && distance < 1000 && transfer.gradient_opacities.empty())
      transfer.gradient_opacities = {{data.width(), 1}, {1.4 * data.width(), 0}};
  }
}

TransferFunction finished(TransferFunction transfer, const ValueSample& values) {
  std::ranges::stable_sort(transfer.colours, {}, &ColourPoint::value);
  std::ranges::stable_sort(transfer.opacities, {}, &OpacityPoint::value);
  hide_fills(transfer, values);
  return transfer;
}

double half_voxel(const VolumeInfo& volume) {
  const glm::dvec3 spacing = volume.spacing();
  return std::min({spacing.x, spacing.y, spacing.z}) / 2;
}

// A voxel, or for a large volume 1/256 of its length, so that resolution does not change how solid it looks.
// Rays cross a rod or a sheet the short way, so those sides set a limit. So does the size of the detail,
// or a huge volume would be a haze from close by.
double opacity_unit(const VolumeInfo& volume, const ValueSample& values) {
  const double detail = (values.survey && values.survey->fine_grained ? 1 : 4) * mean_spacing(volume);
  const glm::dvec3 extent = volume.spacing() * glm::dvec3(volume.size.x, volume.size.y, volume.size.z);
  std::array sides{extent.x, extent.y, extent.z};
  std::ranges::sort(sides);
  return std::max(half_voxel(volume), std::min({sides[2] / 256, sides[1] / 32, sides[0] / 24, detail}));
}

// Without values so far from the bulk that they must be hot pixels.
Sorted without_outliers(const ValueSample& values) {
  const ValueRange bulk = without_tails(values.sorted, 0.002);
  return bulk.width() > 0 ? part_in(values.sorted, {bulk.at(-2), bulk.at(3)}) : values.sorted;
}

// The values that a projection shows as dark and as bright, in that order.
std::pair<double, double> projected_ends(const SampledChannel& channel, RenderMode mode) {
  const bool inverted = channel.volume.inverted;
  const Sorted sorted = without_outliers(channel.values);
  const double least = quantile_of(sorted, 0), most = quantile_of(sorted, 1);
  const auto quantile = [&](double from_dark) {
    return channel.values.quantile(inverted ? 1 - from_dark : from_dark);
  };
  const double dark = inverted ? most : least, bright = inverted ? least : most;
  if (mode == RenderMode::minip) return {dark, quantile(0.9)};
  if (mode == RenderMode::mean) {
    // A ray's mean stays far from the brightest voxels.
    const double mean = std::accumulate(sorted.begin(), sorted.end(), 0.0) /
                        std::max(1.0, static_cast<double>(sorted.size()));
    return {dark, std::clamp(std::lerp(dark, mean, 5), least, most)};
  }
  if (const auto window = channel.stated.window; window && !inverted) return {window->low, window->high};
  const Levels& levels = channel.subject.levels;
  if (levels.rises() == inverted) return {quantile(0.25), bright};
  // Sparse spots lie beyond the bulk, and a speck lies far beyond the subject.
  const double reach = ValueRange{0, std::abs(bright - dark)}.fraction_of(std::abs(levels.peak - dark));
  return {quantile(0.25), reach > 1 || reach < 0.2 ? levels.peak : bright};
}

TransferFunction projection_window(const SampledChannel& channel, RenderMode mode) {
  const auto [dark, bright] = projected_ends(channel, mode);
  double low = std::min(dark, bright), high = std::max(dark, bright);
  if (high <= low) {
    const double least = channel.values.quantile(0), most = channel.values.quantile(1);
    const double onset = channel.subject.levels.onset;
    low = least == most ? std::min(least, onset) : least;
    high = most > low ? most : least + std::max(1.0, std::abs(least));
  }
  TransferFunction transfer{.colours = {{low, {0.75, 0.82, 0.95}}, {high, {1, 1, 1}}},
                            .opacities = {{low, 0}, {high, 1}},
                            .lighting = {.shade = false}};
  if (channel.volume.inverted) {
    std::swap(transfer.colours[0].colour, transfer.colours[1].colour);
    std::swap(transfer.opacities[0].opacity, transfer.opacities[1].opacity);
  }
  return finished(transfer, channel.values);
}

// Too few slices to give a surface its shape, so they are laid over each other as an image.
bool shows_as_image(const SampledChannel& channel) {
  const Subject& subject = channel.subject;
  return channel.volume.size.z <= 4 && is_thin_stack(channel.volume) && subject.levels.rises() &&
         !subject.below && !subject.levels.logarithmic && subject.kind != DataKind::simulation;
}

TransferFunction image_transfer(const SampledChannel& channel) {
  const VolumeInfo& volume = channel.volume;
  const ValueRange window = channel.stated.window.value_or(ValueRange{
      std::min(channel.values.quantile(0.02), channel.subject.levels.onset), channel.subject.levels.peak});
  return finished(
      {.colours = {{window.low, glm::dvec3(0.15)},
                   {window.high, channel.stated.colour.value_or(glm::dvec3(1.0))}},
       .opacities = {{window.at(0.05), 0}, {window.at(0.4), 0.6}, {window.high, 0.95}},
       .opacity_unit = volume.spacing().z * std::max(1.0, static_cast<double>(volume.size.z) - 1) / 2,
       .lighting = {.shade = false}},
      channel.values);
}

// Programs often store the whole range of the voxel type, or the window of another image.
bool suits(ValueRange window, const Levels& levels) {
  const double rise = levels.peak - levels.onset;
  return rise > 0 && window.width() > 0 && window.high > levels.edge &&
         window.high < levels.peak + 3 * rise && window.low < levels.between(0.5);
}

}  // namespace

std::optional<glm::dvec3> stated_colour(const VolumeInfo& volume, std::uint64_t channel) {
  if (channel >= volume.channel_info.size()) return std::nullopt;
  const std::optional<glm::dvec3> colour = volume.channel_info[channel].colour;
  return colour && std::max({colour->r, colour->g, colour->b}) > 0.2 ? colour : std::nullopt;
}

SampledChannel::SampledChannel(const VolumeInfo& of, const ValueSample& sample, std::uint64_t channel)
    : volume(of), values(sample), subject(find_subject(of, sample)) {
  if (channel >= volume.channel_info.size()) return;
  stated = volume.channel_info[channel];
  stated.colour = stated_colour(volume, channel);
  Levels& levels = subject.levels;
  if (stated.window && (subject.below || !suits(*stated.window, levels))) stated.window.reset();
  if (!stated.window || subject.kind != DataKind::light_microscopy) return;
  // A window that starts in the background suits a slice, but in depth it would add up to a fog.
  const double onset = std::max(levels.onset, stated.window->low);
  levels = {onset, std::max(levels.edge, std::lerp(onset, stated.window->high, 0.1)), stated.window->high};
}

TransferFunction automatic_transfer(const SampledChannel& channel, RenderMode mode) {
  const Subject& subject = channel.subject;
  const std::optional<glm::dvec3> tint = channel.stated.colour;
  if (is_projection(mode)) {
    TransferFunction window = projection_window(channel, mode);
    if (tint) window.colours = {{window.colours.front().value, *tint}};
    return window;
  }
  if (shows_as_image(channel)) return image_transfer(channel);
  Style style = subject.below ? warm : style_of(subject.kind);
  TransferFunction transfer{.opacity_unit = opacity_unit(channel.volume, channel.values),
                            .lighting = style.lighting};
  if (subject.level && !subject.dense) {
    // It has no gradient inside, so only its rim can be lit.
    style.opacities = {0.3, 0.9, 0.95};
    style.colours = {style.colours[1], style.colours[2], style.colours[2], style.colours[3]};
    transfer.opacity_unit = half_voxel(channel.volume);
    transfer.lighting = matt;
  }
  subject.dense ? add_two_materials(transfer, subject) : add_ramp(transfer, subject.levels, style);
  if (subject.below) add_ramp(transfer, *subject.below, cool);
  if (tint && !subject.below) {
    const Levels& levels = subject.levels;
    transfer.colours = {{levels.onset, 0.5 * *tint},
                        {levels.between(0.4), *tint},
                        {levels.peak, glm::mix(*tint, glm::dvec3(1.0), 0.5)}};
  }
  return finished(transfer, channel.values);
}

TransferFunction stain_transfer(const SampledChannel& channel, RenderMode mode) {
  if (is_projection(mode)) return projection_window(channel, mode);
  const Levels& levels = channel.subject.levels;
  // Fainter than a channel alone, so that the others show through it.
  return finished({.opacities = {{levels.onset, 0},
                                 {levels.edge, 0.012},
                                 {levels.between(0.5), 0.07},
                                 {levels.peak, 0.25}},
                   .opacity_unit = opacity_unit(channel.volume, channel.values),
                   .lighting = soft},
                  channel.values);
}

TransferFunction overlay_transfer(const SampledChannel& channel, RenderMode mode) {
  TransferFunction transfer{.opacity_unit = opacity_unit(channel.volume, channel.values), .lighting = soft};
  const auto add = [&](const Levels& levels, Style style) {
    // In a projection, an opacity is that of a whole ray.
    if (is_projection(mode)) style.opacities = {0.6, 0.9, 1};
    add_ramp(transfer, levels, style);
  };
  add(channel.subject.levels, warm);
  if (channel.subject.below) add(*channel.subject.below, cool);
  return finished(transfer, channel.values);
}

TransferFunction glass_transfer(const SampledChannel& channel, RenderMode mode) {
  if (is_projection(mode)) return projection_window(channel, mode);
  // Grey and thin, and clear where it is even: colour is left to the labels, and outlines place them.
  const Levels& levels = channel.subject.levels;
  const double rise = std::abs(levels.peak - levels.onset);
  return finished({.colours = {{levels.onset, {0.6, 0.66, 0.76}}, {levels.peak, {0.95, 0.96, 1}}},
                   .opacities = {{levels.onset, 0}, {levels.edge, 0.025}, {levels.peak, 0.04}},
                   .gradient_opacities = {{0, 0.02}, {0.05 * rise, 0.05}, {0.4 * rise, 1}},
                   .opacity_unit = channel.subject.level ? half_voxel(channel.volume)
                                                         : opacity_unit(channel.volume, channel.values),
                   .lighting = matt},
                  channel.values);
}

TransferFunction rgb_transfer(const VolumeInfo& volume, const ValueSample& values) {
  const double top = std::max(usual_range(values).high, 1e-30);
  // Mostly ambient, so that colours stay near to what the file holds.
  TransferFunction transfer{.opacities = {{0, 0}, {top, 1}},
                            .opacity_unit = opacity_unit(volume, values),
                            .lighting = {.ambient = 0.85, .diffuse = 0.25, .specular = 0.1}};
  if (volume.channels > 3) return transfer;
  // With no alpha, black is empty, and so is the noise of a dark background. Opacity rises late, or the dark
  // rim that interpolation gives every bright thing would hide it.
  const Levels levels = find_subject(volume, values).levels;
  const double onset = levels.rises() ? std::clamp(levels.onset, 0.0, top / 5) : 0;
  transfer.opacities = {
      {onset, 0}, {std::lerp(onset, top, 0.2), 0.03}, {std::lerp(onset, top, 0.5), 0.4}, {top, 1}};
  return transfer;
}

TransferFunction label_transfer() {
  return {.opacities = {{0, 0}, {1, 1}},
          .lighting = {.ambient = 0.35, .diffuse = 0.7, .specular = 0.12, .specular_power = 24}};
}

double automatic_iso_value(const SampledChannel& channel) {
  return channel.subject.dense.value_or(channel.subject.levels).edge;
}

}  // namespace pitchlight
