// ImageJ's binary record is a list of kinds with their counts, and then that many parts of each kind.
#include "io/volume/tiff/imagej_channels.hpp"

#include <iconv.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "io/base/text.hpp"
#include "io/volume/data/byte_order.hpp"
#include "io/volume/tiff/page_stack.hpp"

namespace pitchlight::io {
namespace {

struct Record {
  std::endian order = std::endian::big;
  std::map<std::string, std::vector<std::string_view>> parts;
};

Record parse_record(const TiffContents& contents) {
  std::string_view rest = contents.imagej_record;
  Record record{.order = rest.starts_with("JIJI") ? std::endian::little : std::endian::big};
  if (!rest.starts_with("JIJI") && !rest.starts_with("IJIJ")) return record;
  auto length = contents.imagej_lengths.begin();
  const auto has_part = [&] { return length != contents.imagej_lengths.end() && *length <= rest.size(); };
  const auto take_part = [&] {
    const std::string_view part = rest.substr(0, *length);
    rest.remove_prefix(*length++);
    return part;
  };
  const std::string_view kinds = has_part() ? take_part() : "";
  for (std::size_t at = 4; at + 8 <= kinds.size(); at += 8) {
    std::string kind(kinds.substr(at, 4));
    if (record.order == std::endian::little) std::ranges::reverse(kind);
    for (auto count = number_at<std::uint32_t>(kinds, at + 4, record.order); count > 0 && has_part(); --count)
      record.parts[kind].push_back(take_part());
  }
  return record;
}

// Its first line, which is all that ImageJ shows.
std::string label_text(std::string_view label, std::endian order) {
  iconv_t opened = iconv_open("UTF-8", order == std::endian::big ? "UTF-16BE" : "UTF-16LE");
  if (reinterpret_cast<std::intptr_t>(opened) == -1) return "";
  const std::unique_ptr<void, decltype(&iconv_close)> converter(opened, iconv_close);
  std::string wide(label), text(2 * label.size(), '\0');
  char *from = wide.data(), *to = text.data();
  std::size_t unread = wide.size(), room = text.size();
  iconv(converter.get(), &from, &unread, &to, &room);
  text.resize(text.size() - room);
  return printable(trimmed(std::string_view(text).substr(0, text.find('\n'))));
}

// Every page has a label. They are names of channels if they tell those apart, and say nothing else.
void name_channels(const std::vector<std::string_view>& labels, std::endian order, ArrayAxes across,
                   std::vector<ChannelInfo>& channels) {
  pack_axes(across, 1);
  const std::uint64_t stride = std::ranges::find(across, 'c', &ArrayAxis::letter)->stride;
  if (channels.size() == 1 || labels.size() <= (channels.size() - 1) * stride) return;
  for (std::size_t page = 0; page < labels.size(); ++page) {
    if (!labels[page].empty() && labels[page] != labels[page / stride % channels.size() * stride]) return;
  }
  if (std::set(labels.begin(), labels.end()).size() < channels.size()) return;
  for (std::size_t c = 0; c < channels.size(); ++c) channels[c].name = label_text(labels[c * stride], order);
}

// The colour of the greatest value. A table is 256 reds, then the greens and the blues.
std::optional<glm::dvec3> colour_of(std::string_view table) {
  constexpr std::size_t entries = 256;
  const auto last = [&](std::size_t part) {
    return number_at<std::uint8_t>(table, (part + 1) * entries - 1);
  };
  const glm::dvec3 colour(last(0), last(1), last(2));
  if (table.size() != 3 * entries || colour == glm::dvec3(0.0)) return std::nullopt;
  return colour / 255.0;
}

std::optional<ValueRange> window_of(double low, double high, const VolumeInfo& info) {
  if (!std::isfinite(low + high) || low >= high) return std::nullopt;
  const double from = info.to_physical(low), to = info.to_physical(high);
  return ValueRange{std::min(from, to), std::max(from, to)};
}

}  // namespace

void describe_imagej_channels(const TiffContents& contents, const Fields& fields, const ArrayAxes& across,
                              VolumeInfo& info) {
  Record record = parse_record(contents);
  std::vector<ChannelInfo> channels(length_along(across, 'c'));
  name_channels(record.parts["labl"], record.order, across, channels);
  const std::vector<std::string_view>&tables = record.parts["luts"], &ranges = record.parts["rang"];
  const auto stated = [&](std::string_view key) { return to_decimal(fields.word(key)).value_or(NAN); };
  if (channels.size() == 1) channels.front().window = window_of(stated("min"), stated("max"), info);
  for (std::size_t c = 0; c < channels.size(); ++c) {
    if (c < tables.size()) channels[c].colour = colour_of(tables[c]);
    if (ranges.empty() || ranges.front().size() < 16 * (c + 1)) continue;
    const auto end = [&](std::size_t i) {
      return number_at<double>(ranges.front(), 8 * (2 * c + i), record.order);
    };
    channels[c].window = window_of(end(0), end(1), info);
  }
  const auto is_described = [](const ChannelInfo& channel) {
    return !channel.name.empty() || channel.colour || channel.window;
  };
  if (std::ranges::any_of(channels, is_described)) info.channel_info = std::move(channels);
}

}  // namespace pitchlight::io
