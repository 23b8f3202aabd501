#include "io/volume/zarr/own_attributes.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "io/base/text.hpp"
#include "io/volume/geometry.hpp"

namespace pitchlight::io::zarr {
namespace {

constexpr std::uint64_t version = 1;

using Named = std::pair<DataKind, std::string_view>;
constexpr auto kinds = std::to_array<Named>({{DataKind::ct, "ct"},
                                             {DataKind::mr, "mr"},
                                             {DataKind::pet, "pet"},
                                             {DataKind::light_microscopy, "light microscopy"},
                                             {DataKind::electron_microscopy, "electron microscopy"},
                                             {DataKind::density_map, "density map"},
                                             {DataKind::industrial_ct, "industrial ct"},
                                             {DataKind::simulation, "simulation"},
                                             {DataKind::statistical_map, "statistical map"},
                                             {DataKind::labels, "labels"}});

// The channels for which the input did not say it, though OME must.
json::Value channels_without(const VolumeInfo& info, auto ChannelInfo::* member) {
  json::Value channels = json::Value::array();
  for (std::uint64_t i = 0; i < info.channels; ++i) {
    if (i >= info.channel_info.size() || !(info.channel_info[i].*member)) channels.push_back(i);
  }
  return channels;
}

void forget(const std::vector<json::Field>& channels, auto ChannelInfo::* member, VolumeInfo& info) {
  for (const json::Field& channel : channels) {
    if (channel.count() < info.channel_info.size()) (info.channel_info[channel.count()].*member).reset();
  }
}

}  // namespace

// Only the directions are here, so that a spacing or an origin that is corrected in OME's attributes holds.
json::Value own_attributes(const VolumeInfo& info) {
  const auto direction = [&](int axis) {
    return json::list(glm::normalize(glm::dvec3(info.index_to_world[axis])));
  };
  json::Value own{{"version", version},
                  {"directions", json::list_of(std::array{0, 1, 2}, direction)},
                  {"patient_oriented", info.patient_oriented},
                  {"rgb", info.rgb},
                  {"inverted", info.inverted},
                  {"value_unit", info.value_unit},
                  {"automatic_colours", channels_without(info, &ChannelInfo::colour)},
                  {"automatic_windows", channels_without(info, &ChannelInfo::window)}};
  if (const auto kind = std::ranges::find(kinds, info.kind, &Named::first); kind != kinds.end())
    own["kind"] = kind->second;
  if (info.padding) own["padding"] = {info.padding->low, info.padding->high};
  return own;
}

void apply_own_attributes(const json::Field& own, VolumeInfo& info) {
  if (own["version"].count() != version) own["version"].refuse("is of a newer Pitchlight");
  const std::vector<json::Field> directions = own["directions"].items(3);
  const glm::dvec3 spacing = info.spacing();
  for (int axis = 0; axis < 3; ++axis)
    info.index_to_world[axis] = glm::dvec4(directions[axis].vector() * spacing[axis], 0);
  if (!is_usable(info.index_to_world)) own["directions"].refuse("must be three independent directions");
  info.patient_oriented = own["patient_oriented"].flag();
  info.rgb = own["rgb"].flag() && (info.channels == 3 || info.channels == 4);
  info.inverted = own["inverted"].flag();
  info.value_unit = printable(own["value_unit"].text());
  forget(own.items_of("automatic_colours"), &ChannelInfo::colour, info);
  forget(own.items_of("automatic_windows"), &ChannelInfo::window, info);
  const auto name = own.find("kind");
  const auto kind = std::ranges::find(kinds, name ? name->text() : "", &Named::second);
  info.kind = kind == kinds.end() ? DataKind::unknown : kind->first;
  if (const auto padding = own.find("padding"))
    info.padding = {padding->items(2).front().number(), padding->items(2).back().number()};
}

}  // namespace pitchlight::io::zarr
