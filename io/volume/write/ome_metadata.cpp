#include "io/volume/write/ome_metadata.hpp"

#include <fmt/core.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/base/json.hpp"
#include "io/base/json_writer.hpp"
#include "io/base/limits.hpp"
#include "io/base/whole_file.hpp"
#include "io/volume/write/physical_values.hpp"
#include "io/volume/write/shard_file.hpp"
#include "io/volume/zarr/own_attributes.hpp"
#include "render/base/errors.hpp"
#include "render/volume/boxes.hpp"

namespace pitchlight::io {
namespace {

using json::Value;

// A list with an item for each of the array's axes.
Value by_axis(const VolumeInfo& info, const Value& t, const Value& c, const Value& z, const Value& y,
              const Value& x) {
  Value list = Value::array();
  if (info.frames > 1) list.push_back(t);
  if (info.channels > 1) list.push_back(c);
  for (const Value& item : {z, y, x}) list.push_back(item);
  return list;
}

Value describe_array(const ZarrLevel& level) {
  const VolumeInfo& info = level.info;
  const auto shape = [&](Size3 box) { return by_axis(info, 1, 1, box.z, box.y, box.x); };
  return {{"zarr_format", 3},
          {"node_type", "array"},
          {"shape", by_axis(info, info.frames, info.channels, info.size.z, info.size.y, info.size.x)},
          {"data_type", name_of(info.type)},
          {"chunk_grid", {{"name", "regular"}, {"configuration", {{"chunk_shape", shape(level.shard)}}}}},
          {"chunk_key_encoding", {{"name", "default"}, {"configuration", {{"separator", "/"}}}}},
          {"fill_value", 0},
          {"codecs", describe_codecs(shape(level.chunk), info.type)},
          {"attributes", Value::object()},
          {"dimension_names", by_axis(info, "t", "c", "z", "y", "x")}};
}

Value describe_levels(const std::vector<ZarrLevel>& levels) {
  const VolumeInfo& info = levels.front().info;
  const bool microscopic = info.in_millimetres && mean_spacing(info) < 0.05;
  const auto space = [&](const char* name) {
    Value axis{{"name", name}, {"type", "space"}};
    if (info.in_millimetres) axis["unit"] = microscopic ? "micrometer" : "millimeter";
    return axis;
  };
  const double unit = microscopic ? 1000 : 1;
  const auto dataset = [&](const ZarrLevel& level) {
    const glm::dvec3 scale = info.spacing() * glm::dvec3(counts_of(level.scale)) * unit;
    const glm::dvec3 first = (info.to_world({0, 0, 0}) - info.spacing() / 2.0) * unit + scale / 2.0;
    const glm::dvec3 origin = level.scale == Size3{1, 1, 1} ? info.to_world({0, 0, 0}) * unit : first;
    return Value{{"path", level.folder.filename().string()},
                 {"coordinateTransformations",
                  {{{"type", "scale"}, {"scale", by_axis(info, 1.0, 1.0, scale.z, scale.y, scale.x)}},
                   {{"type", "translation"},
                    {"translation", by_axis(info, 0.0, 0.0, origin.z, origin.y, origin.x)}}}}};
  };
  return {{"axes", by_axis(info, {{"name", "t"}, {"type", "time"}}, {{"name", "c"}, {"type", "channel"}},
                           space("z"), space("y"), space("x"))},
          {"datasets", json::list_of(levels, dataset)},
          {"type", info.kind == DataKind::labels ? "max" : "mean"}};
}

glm::ivec3 in_bytes(glm::dvec3 colour) {
  return glm::round(glm::clamp(colour, 0.0, 1.0) * 255.0);
}

// Of the first time step's coarsest level.
ValueRange rough_range(const ZarrLevel& coarsest, std::uint64_t channel) {
  const VolumeInfo& info = coarsest.info;
  std::vector<double> values(info.size.voxels());
  decode_voxels(read_back(coarsest, {{}, info.size}, {channel, 0}).voxels, info.type, std::endian::native,
                values);
  std::erase_if(values, [&](double value) {
    return !std::isfinite(value) || (info.padding && info.padding->holds(value));
  });
  if (values.empty()) return {};
  const auto [low, high] = std::ranges::minmax(values);
  return {low, high > low ? high : low + 1};
}

// Every channel must have a colour and a window, so some may be made up.
Value describe_channels(const VolumeInfo& info, const ZarrLevel& coarsest) {
  constexpr std::array<glm::dvec3, 6> usual{
      {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {1, 1, 0}}};
  Value channels = Value::array();
  for (std::uint64_t i = 0; i < info.channels; ++i) {
    const ChannelInfo own = i < info.channel_info.size() ? info.channel_info[i] : ChannelInfo();
    const glm::ivec3 colour =
        in_bytes(own.colour.value_or(info.channels == 1 ? glm::dvec3(1.0) : usual.at(i % usual.size())));
    const bool bytes_of_colour = info.rgb && info.type == VoxelType::uint8;
    const ValueRange window = own.window        ? *own.window
                              : bytes_of_colour ? range_of(info.type)
                                                : rough_range(coarsest, i);
    const ValueRange limits = bytes_of(info.type) <= 2 ? range_of(info.type) : window;
    Value channel{
        {"color", fmt::format("{:02X}{:02X}{:02X}", colour.r, colour.g, colour.b)},
        {"window", {{"min", limits.low}, {"max", limits.high}, {"start", window.low}, {"end", window.high}}},
        {"active", !info.rgb || i < 3}};
    if (!own.name.empty()) channel["label"] = own.name;
    channels.push_back(std::move(channel));
  }
  return {{"channels", std::move(channels)}};
}

Value describe_labels(const VolumeInfo& info) {
  Value labels = Value::object();
  for (const auto& [id, name, colour] : info.label_info) {
    if (!name.empty()) labels["properties"].push_back({{"label-value", id}, {"name", name}});
    if (!colour) continue;
    const glm::ivec3 bytes = in_bytes(*colour);
    labels["colors"].push_back({{"label-value", id}, {"rgba", {bytes.r, bytes.g, bytes.b, 255}}});
  }
  return labels;
}

}  // namespace

bool is_axis_aligned(const VolumeInfo& info) {
  for (int axis = 0; axis < 3; ++axis) {
    if (glm::normalize(info.index_to_world[axis])[axis] < 1 - 1e-12) return false;
  }
  return true;
}

void write_metadata(const std::filesystem::path& store, const std::vector<ZarrLevel>& levels,
                    const std::string& job) {
  const VolumeInfo& info = levels.front().info;
  Value ome{{"version", "0.5"}, {"multiscales", Value::array({describe_levels(levels)})}};
  if (info.kind == DataKind::labels) {
    ome["image-label"] = describe_labels(info);
  } else if (info.channels > 1 || !info.channel_info.empty()) {
    ome["omero"] = describe_channels(info, levels.back());
  }
  Value own = zarr::own_attributes(info);
  own["job"] = job;
  const Value group{{"zarr_format", 3},
                    {"node_type", "group"},
                    {"attributes", {{"ome", std::move(ome)}, {"pitchlight", std::move(own)}}}};
  for (const ZarrLevel& level : levels)
    write_whole_file(level.folder / "zarr.json", json::to_text(describe_array(level)));
  write_whole_file(store / "zarr.json", json::to_text(group));
}

bool is_result_of(const std::filesystem::path& store, const std::string& job) {
  try {
    const json::Field group = json::Field::parse(read_whole_file(store / "zarr.json", max_header_bytes));
    return group["attributes"]["pitchlight"]["job"].text() == job;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace pitchlight::io
