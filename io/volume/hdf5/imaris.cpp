// Imaris keeps a data set for each level, time point and channel, padded to whole chunks, and writes every
// attribute as text.
#include "io/volume/hdf5/imaris.hpp"

#include <fmt/core.h>
#include <glm/common.hpp>

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "io/base/text.hpp"
#include "io/volume/formats/formats.hpp"
#include "io/volume/geometry.hpp"
#include "io/volume/series_choice.hpp"

namespace pitchlight::io::hdf5 {
namespace {

constexpr std::uint64_t most_levels = 32;

// Of the members "PREFIX 0", "PREFIX 1" and so on, up to the highest, so that a gap is met as damage.
std::uint64_t count_numbered(const Object& group, std::string_view prefix) {
  std::uint64_t count = 0;
  for (const std::string_view member : group.members) {
    const auto number = member.starts_with(prefix) ? to_count(member.substr(prefix.size())) : std::nullopt;
    if (number) count = std::max(count, std::min(*number, max_voxels_per_side) + 1);
  }
  return count;
}

std::string channel_group(const std::string& image, std::uint64_t level, std::uint64_t step,
                          std::uint64_t channel) {
  return fmt::format("{}/ResolutionLevel {}/TimePoint {}/Channel {}", image, level, step, channel);
}

ChannelInfo describe_channel(const Object& settings) {
  const std::string name = text_in(settings, "Name");
  ChannelInfo channel{.name = name == "(name not specified)" ? "" : printable(name)};
  // Of a table, the colour of the greatest value.
  const std::vector<double> colours =
      numbers_in(settings, text_in(settings, "ColorMode") == "TableColor" ? "ColorTable" : "Color");
  if (const std::size_t end = colours.size(); end >= 3 && end % 3 == 0)
    channel.colour = glm::clamp(glm::dvec3(colours[end - 3], colours[end - 2], colours[end - 1]), 0.0, 1.0);
  if (const std::vector<double> range = numbers_in(settings, "ColorRange");
      range.size() == 2 && range[0] < range[1])
    channel.window = {range[0], range[1]};
  return channel;
}

// The extents are the outer faces of the outer voxels.
void place(const Object& settings, Size3 size, VolumeInfo& info) {
  const glm::dvec3 counts(size.x, size.y, size.z);
  glm::dvec3 spacing(0.0), corner(0.0);
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double> low = numbers_in(settings, fmt::format("ExtMin{}", axis)),
                              high = numbers_in(settings, fmt::format("ExtMax{}", axis));
    if (low.size() != 1 || high.size() != 1) continue;
    corner[axis] = low.front();
    spacing[axis] = (high.front() - low.front()) / counts[axis];
  }
  if (spacing.x == 0 || spacing.y == 0 || (spacing.z == 0 && size.z > 1)) {
    info.notes.emplace_back(
        "The file does not give the image's extents, so the spacing is unknown. --spacing sets it.");
    return;
  }
  if (spacing.z == 0) spacing.z = spacing.x;
  info.index_to_world = placement(glm::dmat3(scaling(spacing)), corner + spacing / 2.0);
  const std::string unit = text_in(settings, "Unit");
  apply_length_unit(info, unit.empty() ? "um" : unit);
}

class Image {
 public:
  // The file's first image has no suffix, and its second has "1".
  Image(std::shared_ptr<const Container> file, const std::string& suffix, std::stop_token stop)
      : file_(std::move(file)),
        data_("DataSet" + suffix),
        info_("DataSetInfo" + suffix),
        stop_(std::move(stop)),
        settings_(object(info_ + "/Image")) {}

  SeriesSummary summary(std::size_t number) const {
    return {std::to_string(number), printable(text_in(settings_, "Name")), size_of(0, first_data_set(0)), 1};
  }

  StoredVolume open() const {
    const Object finest = first_data_set(0);
    const Size3 size = size_of(0, finest);
    const std::uint64_t steps = count_numbered(object(data_ + "/ResolutionLevel 0"), "TimePoint "),
                        channels =
                            count_numbered(object(data_ + "/ResolutionLevel 0/TimePoint 0"), "Channel ");
    StoredVolume volume{
        .info = {.format = "imaris", .kind = DataKind::light_microscopy},
        .type = finest.data.type,
        .order = order_of(finest.data),
        .files = {file_->path()},
        .array = {{'t', steps}, {'c', channels}, {'z', size.z}, {'y', size.y}, {'x', size.x}}};
    volume.chunks = {level_array(0, finest, steps, channels)};
    place(settings_, size, volume.info);
    pack_axes(volume.array, volume.type.bytes);
    lay_out_array(volume);
    volume.set_packed(packing_order(volume), file_->path());
    if (lower_case(text_in(settings_, "MicroscopeMode")).find("electron") != std::string::npos)
      volume.info.kind = DataKind::electron_microscopy;
    describe_channels(volume.info);
    add_levels(finest.data, volume);
    return volume;
  }

 private:
  Object object(const std::string& name) const { return file_->object(name, stop_); }

  Object first_data_set(std::uint64_t level) const {
    Object found = object(channel_group(data_, level, 0, 0) + "/Data");
    if (found.kind != Object::Kind::data_set || found.data.shape.size() != 3)
      refuse(file_->path(), fmt::format("The Imaris file has no voxels at {}.", found.name));
    return found;
  }

  // Without the padding.
  Size3 size_of(std::uint64_t level, const Object& data_set) const {
    const Object group = object(channel_group(data_, level, 0, 0));
    const auto along = [&](const std::string& letter, std::uint64_t stored) {
      std::vector<double> stated = numbers_in(group, "ImageSize" + letter);
      if (stated.empty() && level == 0) stated = numbers_in(settings_, letter);
      if (stated.empty() && level == 0) return stored;
      const std::uint64_t length = stated.empty() ? 0 : as_count(stated.front(), file_->path());
      if (length == 0 || length > stored) {
        refuse(file_->path(), fmt::format("The size is impossible: {} voxels along {}, where {} holds {}.",
                                          length, letter, data_set.name, stored));
      }
      return length;
    };
    const ArrayShape& shape = data_set.data.shape;
    return {along("X", shape[2]), along("Y", shape[1]), along("Z", shape[0])};
  }

  ChunkedArray level_array(std::uint64_t level, const Object& first, std::uint64_t steps,
                           std::uint64_t channels) const {
    const ArrayShape box = file_->box_for(first);
    const Size3 size = size_of(level, first);
    const auto decode = [file = file_, image = data_, level, like = first.data, box](
                            const ArrayShape& origin, std::span<std::byte> out, const std::stop_token& stop) {
      file->read_box(channel_group(image, level, origin[0], origin[1]) + "/Data", like,
                     {origin[2], origin[3], origin[4]}, box, out, stop);
    };
    return {{steps, channels, size.z, size.y, size.x},
            {1, 1, box[0], box[1], box[2]},
            order_of(first.data),
            decode};
  }

  void describe_channels(VolumeInfo& info) const {
    const std::vector<std::string> members = object(info_).members;
    const std::set<std::string_view> described(members.begin(), members.end());
    info.channel_info.resize(info.channels);
    for (std::uint64_t c = 0; c < info.channels; ++c) {
      const std::string name = fmt::format("Channel {}", c);
      if (described.contains(name)) info.channel_info[c] = describe_channel(object(info_ + "/" + name));
    }
  }

  void add_levels(const DataSet& finest, StoredVolume& volume) const {
    const std::uint64_t count = std::min(count_numbered(object(data_), "ResolutionLevel "), most_levels);
    for (std::uint64_t level = 1; level < count; ++level) {
      try {
        const Object first = first_data_set(level);
        if (first.data.type == finest.type)
          volume.chunks.push_back(level_array(level, first, volume.info.frames, volume.info.channels));
      } catch (const InputError&) {
        volume.info.notes.push_back(
            fmt::format("Resolution level {} cannot be read, and is not used.", level));
      }
    }
  }

  std::shared_ptr<const Container> file_;
  std::string data_, info_;  // Its two groups.
  std::stop_token stop_;
  Object settings_;
};

}  // namespace

std::optional<StoredVolume> open_imaris(const std::shared_ptr<const Container>& file, const Object& root,
                                        std::string_view series, const std::stop_token& stop) {
  const auto has = [&](const std::string& name) { return std::ranges::count(root.members, name) > 0; };
  if (!has("DataSet") || count_numbered(file->object("DataSet", stop), "ResolutionLevel ") == 0)
    return std::nullopt;
  std::vector<Image> images{{file, "", stop}};
  while (has(fmt::format("DataSet{}", images.size())))
    images.emplace_back(file, std::to_string(images.size()), stop);
  std::vector<SeriesSummary> choices;
  choices.reserve(images.size());
  for (const Image& image : images) choices.push_back(image.summary(choices.size() + 1));
  const std::size_t chosen = choose_series(file->path(), choices, series);
  StoredVolume volume = images[chosen].open();
  volume.shown_series = chosen;
  if (choices.size() > 1) volume.series = std::move(choices);
  return volume;
}

}  // namespace pitchlight::io::hdf5
