#include "render/first_layers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>

#include "render/errors.hpp"
#include "render/first_scene.hpp"
#include "render/layer_edits.hpp"
#include "render/transfer_edits.hpp"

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

bool is_automatic(const Scene& scene, const SampledVolume& volume, const Channel& channel) {
  const TransferFunction fitted = fitted_transfer(scene, volume, channel.index);
  return channel.transfer.opacities == fitted.opacities && channel.transfer.colours == fitted.colours;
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

SampledVolume sampled(const VolumeSource& source, std::uint64_t frame) {
  const auto taken = std::make_shared<std::map<std::uint64_t, ValueSample>>();
  return {source.info(), [&source, frame, taken](std::uint64_t channel) {
            check_selection(source.info(), {channel, frame});
            if (!taken->contains(channel)) taken->emplace(channel, sample_values(source, {channel, frame}));
            return taken->at(channel);
          }};
}

ValueSample axis_values(const Scene& scene, const SampledVolume& volume) {
  if (scene.colouring != Colouring::rgb || volume.info.channels < 3)
    return volume.values(scene.selection.channel);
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

TransferFunction fitted_transfer(const Scene& scene, const SampledVolume& volume, std::uint64_t channel) {
  if (scene.colouring == Colouring::labels) return label_transfer();
  TransferFunction transfer;
  if (scene.colouring == Colouring::rgb) {
    transfer = rgb_transfer(volume.info, axis_values(scene, volume));
  } else if (scene.other_channels.empty()) {
    transfer = volume.under_labels ? glass_transfer(volume.info, volume.values(channel), scene.mode)
                                   : automatic_transfer(volume.info, volume.values(channel), scene.mode);
  } else {
    const auto other = std::ranges::find(scene.other_channels, channel, &Channel::index);
    transfer = tinted(stain_transfer(volume.info, volume.values(channel), scene.mode),
                      tint_of(other != scene.other_channels.end() ? other->transfer : scene.transfer));
  }
  return transfer;
}

void fit_transfers(Scene& scene, const SampledVolume& volume) {
  for (const Channel& channel : channels_of(scene))
    transfer_of(scene, channel.index) = fitted_transfer(scene, volume, channel.index);
}

void show_as(Scene& scene, const SampledVolume& volume, Colouring colouring) {
  if (colouring == scene.colouring) return;
  if (colouring == Colouring::rgb && volume.info.channels < 3)
    throw InputError(
        fmt::format("RGB needs three channels, but {} has {}.", volume.info.name, volume.info.channels));
  if (colouring == Colouring::labels) {
    const std::string cause = why_not_labels(volume.values(scene.selection.channel));
    if (!cause.empty()) throw InputError(fmt::format("{} is no segmentation: {}", volume.info.name, cause));
  }
  scene.colouring = colouring;
  scene.other_channels.clear();
  scene.visible = true;
  if (colouring == Colouring::labels) scene.labels.visible = true;
  if (colouring == Colouring::rgb && scene.selection.channel >= most_channels) scene.selection.channel = 0;
  fit_transfers(scene, volume);
}

void show_channels(Scene& scene, const SampledVolume& volume, const std::vector<std::uint64_t>& indices) {
  check_channels(volume.info, indices);
  Scene changed = scene;
  if (changed.colouring == Colouring::rgb) show_as(changed, volume, Colouring::transfer);
  if (changed.colouring == Colouring::labels && indices.size() > 1)
    show_as(changed, volume, Colouring::transfer);
  std::vector<Channel> kept;
  std::vector<std::uint64_t> to_fit = indices;
  for (const Channel& channel : channels_of(changed)) {
    if (std::ranges::count(indices, channel.index) == 0) continue;
    const bool automatic = is_automatic(changed, volume, channel);
    if (!automatic) std::erase(to_fit, channel.index);
    // The automatic look of a channel alone has no colour of its own to keep.
    if (!automatic || !changed.other_channels.empty()) kept.push_back(channel);
  }
  std::vector<std::uint64_t> rising = indices;
  std::ranges::sort(rising);
  for (const std::uint64_t index : rising) {
    if (std::ranges::count(kept, index, &Channel::index) == 0)
      kept.push_back({index, tinted({}, unused_tint(kept))});
  }
  std::ranges::sort(kept, {}, &Channel::index);
  changed.other_channels = std::move(kept);
  changed.selection.channel = volume.info.channels;  // No channel, so that it can be swapped out and dropped.
  select_channel(changed, indices.front());
  changed.other_channels.pop_back();
  for (const std::uint64_t index : to_fit)
    transfer_of(changed, index) = fitted_transfer(changed, volume, index);
  scene = std::move(changed);
}

void split_colours(Scene& scene, const SampledVolume& volume) {
  show_channels(scene, volume, {0, 1, 2});
  for (int index = 0; index < 3; ++index) {
    glm::dvec3 primary(0.0);
    primary[index] = 1;
    transfer_of(scene, index) = tinted(transfer_of(scene, index), primary);
  }
}

void show_whole_file(Scene& scene, const SampledVolume& volume) {
  constexpr std::uint64_t most_examined = 12;
  if (volume.info.channels < 2) return;
  if (volume.info.rgb && volume.info.channels > 2) return show_as(scene, volume, Colouring::rgb);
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
  scene.iso_value = first_scene(volume.info, volume.values(shown.front())).iso_value;
}

void follow_labels(Scene& scene, const SampledVolume& volume) {
  if (!volume.under_labels && std::ranges::none_of(channels_of(scene), &Channel::visible)) {
    for (const Channel& channel : channels_of(scene)) visibility_of(scene, channel.index) = true;
  }
  SampledVolume before = volume;
  before.under_labels = !volume.under_labels;
  for (const Channel& channel : channels_of(scene)) {
    if (is_automatic(scene, before, channel))
      transfer_of(scene, channel.index) = fitted_transfer(scene, volume, channel.index);
  }
}

std::string why_not_labels(const ValueSample& values) {
  for (const double value : values.sorted) {
    // A file's slope may leave an id a hair off.
    if (std::abs(value - std::round(value)) > 0.01)
      return fmt::format("it holds values such as {:.6g}, and label ids are whole numbers.", value);
    if (value > greatest_label_id)
      return fmt::format("it holds {:.0f}, and label ids go up to {}.", value, greatest_label_id);
  }
  return "";
}

}  // namespace pitchlight
