#include "render/layer_edits.hpp"

#include <glm/geometric.hpp>

#include <algorithm>

#include "render/transfer_edits.hpp"

namespace pitchlight {
namespace {

auto find_other(Scene& scene, std::uint64_t index) {
  return std::ranges::find(scene.other_channels, index, &Channel::index);
}

}  // namespace

std::vector<Channel> channels_of(const Scene& scene) {
  std::vector<Channel> channels{{scene.selection.channel, scene.transfer, scene.visible}};
  if (scene.colouring == Colouring::transfer)
    channels.insert(channels.end(), scene.other_channels.begin(), scene.other_channels.end());
  std::ranges::sort(channels, {}, &Channel::index);
  return channels;
}

void select_channel(Scene& scene, std::uint64_t index) {
  if (const auto other = find_other(scene, index); other != scene.other_channels.end()) {
    other->transfer.lighting = scene.transfer.lighting;
    other->transfer.interpolate = scene.transfer.interpolate;
    std::swap(other->transfer, scene.transfer);
    std::swap(other->visible, scene.visible);
    other->index = scene.selection.channel;
    std::ranges::sort(scene.other_channels, {}, &Channel::index);
  }
  scene.selection.channel = index;
}

void remove_channel(Scene& scene, std::uint64_t index) {
  if (scene.other_channels.empty()) return;
  if (index == scene.selection.channel) select_channel(scene, scene.other_channels.front().index);
  std::erase_if(scene.other_channels, [index](const Channel& channel) { return channel.index == index; });
  if (scene.other_channels.empty()) scene.visible = true;
}

TransferFunction& transfer_of(Scene& scene, std::uint64_t index) {
  const auto other = find_other(scene, index);
  return other != scene.other_channels.end() ? other->transfer : scene.transfer;
}

bool& visibility_of(Scene& scene, std::uint64_t index) {
  const auto other = find_other(scene, index);
  return other != scene.other_channels.end() ? other->visible : scene.visible;
}

glm::dvec3 tint_of(const TransferFunction& transfer) {
  const auto vividness = [](const ColourPoint& point) {
    const auto [least, most] = std::minmax({point.colour.r, point.colour.g, point.colour.b});
    return most - 0.9 * least;  // Among greys, the lightest.
  };
  return transfer.colours.empty() ? glm::dvec3(1.0)
                                  : std::ranges::max(transfer.colours, {}, vividness).colour;
}

TransferFunction tinted(TransferFunction transfer, glm::dvec3 tint) {
  const ValueRange window = window_of(transfer);
  transfer.colours = {{window.low, 0.6 * tint}, {window.at(0.6), tint}};
  return transfer;
}

glm::dvec3 unused_tint(std::span<const Channel> in_use) {
  // Green and magenta come first because they stay apart under red-green colour blindness.
  constexpr std::array<glm::dvec3, most_channels> tints{
      {{0.2, 1, 0.3}, {1, 0.25, 0.9}, {0.2, 0.6, 1}, {1, 0.75, 0.15}}};
  for (const glm::dvec3 tint : tints) {
    const auto alike = [tint](const Channel& other) {
      return glm::distance(tint_of(other.transfer), tint) < 0.45;
    };
    if (std::ranges::none_of(in_use, alike)) return tint;
  }
  return glm::dvec3(1.0);
}

Label& listed_label(LabelLook& look, std::int32_t id) {
  const auto place = std::ranges::lower_bound(look.listed, id, {}, &Label::id);
  return place != look.listed.end() && place->id == id ? *place : *look.listed.insert(place, look.label(id));
}

void set_all_visible(LabelLook& look, bool visible) {
  look.unlisted_visible = visible;
  for (Label& label : look.listed) label.visible = visible;
}

std::string title_of(const Label& label) {
  return label.name.empty() ? "Label " + std::to_string(label.id) : label.name;
}

}  // namespace pitchlight
