#include "render/looks/first_layers.hpp"

#include <fmt/core.h>
#include <glm/mat3x3.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "render/base/errors.hpp"
#include "render/looks/data_kind.hpp"
#include "render/looks/first_transfer.hpp"
#include "render/scene/layer_edits.hpp"
#include "render/scene/transfer_edits.hpp"

namespace pitchlight {
namespace {

bool varies(const ValueSample& values) {
  return values.quantile(0) < values.quantile(1);
}

// A stain counts light, so at most its noise is negative. A vector's or a tensor's parts take either sign.
bool takes_both_signs(const ValueSample& values) {
  const ValueRange range = usual_range(values);
  return range.low < -0.2 * std::abs(range.high);
}

bool is_automatic(const Scene& scene, const Layer& layer, const SampledVolume& volume) {
  const TransferFunction fitted = fitted_transfer(scene, layer, volume);
  return layer.transfer.opacities == fitted.opacities && layer.transfer.colours == fitted.colours;
}

// Some programs give every channel the same colour, which would not tell them apart.
glm::dvec3 tint_for(const VolumeInfo& volume, std::uint64_t channel, std::span<const Layer> in_use) {
  const std::optional<glm::dvec3> stated = stated_colour(volume, channel);
  const auto shares = [&](const ChannelInfo& other) { return other.colour == stated; };
  const auto has_it = [&](const Layer& other) { return tint_of(other.transfer) == stated; };
  const bool own =
      stated && !std::ranges::all_of(volume.channel_info, shares) && std::ranges::none_of(in_use, has_it);
  return own ? *stated : unused_tint(in_use);
}

// Surfaces and paths use the volume rendering's transfer function.
RenderMode owner_of(RenderMode mode) {
  return is_projection(mode) ? mode : RenderMode::dvr;
}

void replace_scan_layers(Scene& scene, std::vector<Layer> layers) {
  const std::span rest = std::span(scene.layers).subspan(scan_layers(scene).size());
  layers.insert(layers.end(), rest.begin(), rest.end());
  scene.layers = std::move(layers);
}

bool share_a_view(const Layer& one, const Layer& other) {
  return one.side == other.side || one.side == Side::both || other.side == Side::both;
}

TransferFunction added_transfer(const Scene& scene, const Layer& layer, const SampledChannel& channel) {
  std::vector<Layer> under;
  for (const Layer& other : volume_layers(scene)) {
    if (other.source == layer.source && other.channel == layer.channel) break;
    if (other.visible && share_a_view(layer, other)) under.push_back(other);
  }
  if (under.empty()) return automatic_transfer(channel, scene.mode);
  TransferFunction warm = overlay_transfer(channel, scene.mode);
  // Warm colours suit one map over a grey scan. Among more, each needs a colour of its own.
  if (channel.subject.below || (under.size() == 1 && !channel.stated.colour)) return warm;
  return tinted(warm, channel.stated.colour.value_or(unused_tint(under)));
}

void check_channels(const VolumeInfo& volume, const std::vector<std::uint64_t>& indices) {
  if (indices.empty() || indices.size() > most_channels)
    throw InputError(fmt::format("From 1 to {} channels can be shown at once.", most_channels));
  for (const std::uint64_t index : indices) {
    check_selection(volume, {.channel = index});
    if (std::ranges::count(indices, index) > 1)
      throw InputError(fmt::format("Channel {} is named twice.", index));
  }
}

}  // namespace

SampledVolume sampled(const VolumeSource& source, std::uint64_t step) {
  check_selection(source.info(), {0, step});
  const auto taken = std::make_shared<std::map<std::uint64_t, ValueSample>>();
  return {source.info_at(step), [&source, step, taken](std::uint64_t channel) {
            check_selection(source.info(), {channel, step});
            if (!taken->contains(channel)) taken->emplace(channel, sample_series(source, {channel, step}));
            return taken->at(channel);
          }};
}

ValueSample axis_values(const Layer& layer, const SampledVolume& volume) {
  if (layer.look != Look::rgb || volume.info.channels < 3) return volume.of(layer).values(layer.channel);
  if (volume.info.channels > 3) return volume.values(3);
  // Quantile by quantile, which is near enough where the three rise and fall together.
  ValueSample brightest = volume.values(0);
  for (const std::uint64_t channel : {1, 2}) {
    const ValueSample other = volume.values(channel);
    for (std::size_t i = 0; i < std::min(brightest.sorted.size(), other.sorted.size()); ++i)
      brightest.sorted[i] = std::max(brightest.sorted[i], other.sorted[i]);
  }
  std::ranges::sort(brightest.sorted);
  return brightest;
}

TransferFunction fitted_transfer(const Scene& scene, const Layer& layer, const SampledVolume& volume) {
  if (layer.look == Look::labels) return label_transfer();
  const ValueSample values = axis_values(layer, volume);
  if (layer.look == Look::rgb) return rgb_transfer(volume.info, values);
  VolumeInfo info = volume.of(layer).info;
  info.inverted = layer.inverted;
  const SampledChannel channel(info, values, layer.channel);
  if (layer.source != 0) return added_transfer(scene, layer, channel);
  if (scan_layers(scene).size() > 1)
    return tinted(stain_transfer(channel, scene.mode), tint_of(layer.transfer));
  const bool holds_others = std::ranges::any_of(
      scene.layers, [&](const Layer& other) { return other.source != 0 && share_a_view(layer, other); });
  return holds_others ? glass_transfer(channel, scene.mode) : automatic_transfer(channel, scene.mode);
}

void rearrange(Scene& scene, const SampledVolume& volume, const std::function<void()>& change) {
  std::set<std::pair<std::size_t, std::uint64_t>> automatic;
  for (const Layer& layer : volume_layers(scene)) {
    if (!awaits_look(layer) && is_automatic(scene, layer, volume))
      automatic.emplace(layer.source, layer.channel);
  }
  change();
  for (Layer& layer : volume_layers(scene)) {
    if (automatic.contains({layer.source, layer.channel}))
      layer.transfer = fitted_transfer(scene, layer, volume);
  }
}

void set_mode(Scene& scene, const SampledVolume& volume, RenderMode mode, bool keep_present) {
  const RenderMode before = owner_of(std::exchange(scene.mode, mode));
  if (owner_of(mode) == before) return;
  for (Layer& layer : volume_layers(scene)) {
    if (layer.look != Look::values || awaits_look(layer)) continue;
    const auto kept = layer.set_aside.extract(owner_of(mode));
    TransferFunction next = kept           ? kept.mapped()
                            : keep_present ? layer.transfer
                                           : fitted_transfer(scene, layer, volume);
    if (layer.source == 0 && scan_layers(scene).size() > 1 && tint_of(next) != tint_of(layer.transfer))
      next = tinted(next, tint_of(layer.transfer));
    layer.set_aside[before] = std::exchange(layer.transfer, std::move(next));
  }
  if (has_segmentation(scene) && scene.layers.front().look == Look::values)
    scene.layers.back().transfer.lighting = scene.layers.front().transfer.lighting;
}

void show_as(Scene& scene, const SampledVolume& volume, Look look) {
  Layer layer = scene.layers.front();
  if (look == layer.look) return;
  if (look == Look::rgb && volume.info.channels < 3)
    throw InputError(
        fmt::format("RGB needs three channels, but {} has {}.", volume.info.name, volume.info.channels));
  if (look == Look::labels) {
    const std::string cause = why_not_labels(volume.values(layer.channel));
    if (!cause.empty()) throw InputError(fmt::format("{} is no segmentation: {}", volume.info.name, cause));
    if (has_segmentation(scene)) scene.layers.pop_back();
  }
  layer.look = look;
  layer.visible = layer.has_surface = true;
  layer.set_aside.clear();
  if (look == Look::rgb && layer.channel > 3) layer.channel = 0;
  replace_scan_layers(scene, {layer});
  scene.layers.front().transfer = fitted_transfer(scene, layer, volume);
}

void show_channels(Scene& scene, const SampledVolume& volume, const std::vector<std::uint64_t>& channels) {
  check_channels(volume.info, channels);
  Scene before = scene;
  const Look look = before.layers.front().look;
  if (look == Look::rgb || (look == Look::labels && channels.size() > 1))
    show_as(before, volume, Look::values);
  const std::span old = scan_layers(std::as_const(before));
  std::vector<Layer> layers;
  std::vector<std::uint64_t> to_fit = channels;
  for (const Layer& layer : old) {
    if (std::ranges::count(channels, layer.channel) == 0) continue;
    const bool automatic = is_automatic(before, layer, volume);
    if (!automatic) std::erase(to_fit, layer.channel);
    // The automatic look of a channel alone has no colour of its own to keep.
    if (!automatic || old.size() > 1) layers.push_back(layer);
  }
  for (const std::uint64_t channel : std::set(channels.begin(), channels.end())) {
    if (std::ranges::count(layers, channel, &Layer::channel) > 0) continue;
    const bool was_first = channel == old.front().channel;
    const ValueSample values = volume.values(channel);
    layers.push_back(
        {.channel = channel,
         .look = old.front().look,
         .side = old.front().side,
         .placement = old.front().placement,
         .transfer = tinted({}, tint_for(volume.info, channel, layers)),
         .iso_value = was_first ? old.front().iso_value : automatic_iso_value({volume.info, values, channel}),
         .inverted = old.front().inverted,
         .labels = old.front().labels});
  }
  std::ranges::sort(layers, {},
                    [&](const Layer& layer) { return std::ranges::find(channels, layer.channel); });
  replace_scan_layers(before, std::move(layers));
  for (Layer& layer : scan_layers(before)) {
    layer.has_surface = layer.channel == channels.front();
    if (std::ranges::count(to_fit, layer.channel) > 0)
      layer.transfer = fitted_transfer(before, layer, volume);
  }
  share_lighting(before, before.layers.front().transfer);
  scene = std::move(before);
}

void split_colours(Scene& scene, const SampledVolume& volume) {
  show_channels(scene, volume, {0, 1, 2});
  for (int index = 0; index < 3; ++index)
    scene.layers[index].transfer = tinted(scene.layers[index].transfer, glm::dmat3(1.0)[index]);
}

void show_whole_file(Scene& scene, const SampledVolume& volume) {
  constexpr std::uint64_t most_examined = most_channels + 8;
  if (volume.info.channels < 2) return;
  if (volume.info.rgb && volume.info.channels > 2) return show_as(scene, volume, Look::rgb);
  std::vector<std::uint64_t> shown;
  bool stains = true;
  for (std::uint64_t index = 0; index < std::min(volume.info.channels, most_examined); ++index) {
    const ValueSample values = volume.values(index);
    if (!varies(values)) continue;
    stains = stains && !takes_both_signs(values);
    shown.push_back(index);
  }
  if (shown.empty()) return;
  shown.resize(stains ? std::min(shown.size(), most_channels) : 1);
  show_channels(scene, volume, shown);
}

void set_segmentation(Scene& scene, const SampledVolume& volume, std::optional<std::size_t> source) {
  rearrange(scene, volume, [&] {
    // The names and colours stay for the next segmentation.
    Layer labels{.look = Look::labels, .transfer = label_transfer(), .labels = scene.layers.front().labels};
    if (has_segmentation(scene)) {
      scene.layers.front().labels = labels.labels = scene.layers.back().labels;
      scene.layers.pop_back();
    }
    if (!source) return show_something(scene);
    labels.source = *source;
    scene.layers.front().labels = {};
    scene.layers.push_back(std::move(labels));
  });
  if (source) scene.layers.back().transfer.lighting = scene.layers.front().transfer.lighting;
}

void name_labels(const VolumeInfo& segmentation, LabelLook& look) {
  for (const LabelInfo& stated : segmentation.label_info) {
    if (stated.id == 0 || look.listed.find(stated.id)) continue;
    Label label = look.label(stated.id);
    label.name = stated.name;
    label.colour = stated.colour.value_or(label.colour);
    look.listed.set(std::move(label));
  }
}

}  // namespace pitchlight
