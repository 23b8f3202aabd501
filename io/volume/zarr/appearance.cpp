#include "io/volume/zarr/appearance.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "render/looks/colour_maps.hpp"

namespace pitchlight::io::zarr {
namespace {

using json::Field;

std::string name_in(const Field& field, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    const auto name = field.find(key);
    if (name && name->is_text() && !name->text().empty()) return printable(name->text());
  }
  return "";
}

ChannelInfo parse_channel(const Field& field) {
  ChannelInfo channel{name_in(field, {"label", "name"})};
  const std::string colour = lower_case(name_in(field, {"color"}));
  channel.colour = colour_from_text(trimmed(colour, "#").substr(0, 6));  // Some writers add an alpha.
  if (!channel.colour) channel.colour = colour_from_text(colour);
  if (channel.colour == glm::dvec3(0.0)) channel.colour.reset();  // It would show nothing.
  if (const auto window = field.find("window")) {
    const auto start = window->find("start"), end = window->find("end");
    if (start && end && start->is_number() && end->is_number() && start->number() < end->number())
      channel.window = ValueRange{start->number(-1e100, 1e100), end->number(-1e100, 1e100)};
  }
  return channel;
}

std::vector<LabelInfo> parse_labels(const Field& field) {
  std::map<std::uint64_t, LabelInfo> by_id;
  const auto label_of = [&](const Field& item) -> LabelInfo& {
    const std::string digits = item["label-value"].written();
    return by_id[to_count(std::string_view(digits).substr(0, digits.find('.'))).value_or(0)];
  };
  for (const Field& item : field.items_of("colors")) {
    const std::vector<Field> rgba = item.items_of("rgba");
    if (rgba.size() < 3) continue;
    label_of(item).colour =
        glm::dvec3(rgba[0].number(0, 255), rgba[1].number(0, 255), rgba[2].number(0, 255)) / 255.0;
  }
  for (const Field& item : field.items_of("properties"))
    label_of(item).name = name_in(item, {"name", "label-name", "label", "class", "omero:text"});
  by_id.erase(0);
  // OMERO gives one grey to all labels that nobody has coloured, in which they could not be told apart.
  const bool all_grey = by_id.size() > 1 && std::ranges::all_of(by_id, [](const auto& entry) {
                          return entry.second.colour == glm::dvec3(128.0) / 255.0;
                        });
  std::vector<LabelInfo> labels;
  for (auto& [id, label] : by_id) {
    if (all_grey) label.colour.reset();
    if (label.colour || !label.name.empty()) labels.push_back({id, std::move(label.name), label.colour});
  }
  return labels;
}

}  // namespace

void describe_channels(const Node& image, VolumeInfo& info) try {
  const auto omero = image.ome("omero");
  std::vector<ChannelInfo> channels;
  for (const Field& field : omero ? omero->items_of("channels") : std::vector<Field>())
    channels.push_back(parse_channel(field));
  if (channels.empty()) return;
  if (channels.size() != info.channels)
    throw InputError(fmt::format("it describes {} channel(s), and has {}.", channels.size(), info.channels));
  info.channel_info = std::move(channels);
} catch (const InputError& error) {
  info.notes.push_back(fmt::format("The store's channel names and colours are left out: {}", error.what()));
}

void describe_labels(const Node& image, VolumeInfo& info) try {
  const auto field = image.ome("image-label");
  if (!field) return;
  info.kind = DataKind::labels;
  info.label_info = parse_labels(*field);
} catch (const InputError& error) {
  info.notes.push_back(fmt::format("The store's label names and colours are left out: {}", error.what()));
}

}  // namespace pitchlight::io::zarr
