#include "io/volume/formats/segments.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "io/base/folder.hpp"
#include "io/base/text.hpp"
#include "io/volume/data/segment_painter.hpp"
#include "io/volume/formats/nrrd/header_text.hpp"

namespace pitchlight::io {
namespace {

struct Listed {
  std::size_t line;
  std::map<std::string_view, std::string> fields;
};

// From lines such as "Segment3_Name:=Liver", by their numbers.
std::map<std::uint64_t, Listed> listed_segments(const Input& input) {
  constexpr std::string_view prefix = "Segment";
  std::map<std::uint64_t, Listed> listed;
  const std::optional<nrrd::HeaderText> header = nrrd::HeaderText::of(input);
  if (!header) return {};
  for (const auto& [whole_key, value, line] : header->pairs) {
    const std::size_t bar = whole_key.find('_');
    if (!whole_key.starts_with(prefix) || bar == std::string_view::npos) continue;
    const std::string_view key = whole_key.substr(bar + 1);
    // Such voxels are shares of a segment, and no ids.
    if (is_one_of(key, "MasterRepresentation SourceRepresentation") && value.starts_with("Fractional"))
      return {};
    if (const auto index = to_count(whole_key.substr(prefix.size(), bar - prefix.size())))
      listed.try_emplace(*index, Listed{line}).first->second.fields[key] = value;
  }
  return listed;
}

template <class Parse>
auto number_in(const Listed& listed, std::uint64_t index, std::string_view key, Parse parse,
               const std::filesystem::path& path) -> decltype(parse(key)) {
  const auto field = listed.fields.find(key);
  if (field == listed.fields.end()) return std::nullopt;
  if (const auto number = parse(field->second)) return number;
  refuse(path, fmt::format("Segment{}_{} is \"{:.40}\", and not a whole number.", index, key, field->second));
}

// Calls `visit(segment, first_voxel, voxels)` for each run of a segment along x, on all cores. A voxel's
// layers are visited by one thread.
template <class Visit>
void for_each_run(const VolumeSource& source, const std::vector<Segment>& segments, const Progress& progress,
                  Visit visit) {
  const VolumeInfo& info = source.info();
  const Size3 size = info.size;
  std::map<std::uint64_t, std::map<double, std::size_t>> layers;  // Value 0 stands for any.
  for (std::size_t i = 0; i < segments.size(); ++i)
    layers[segments[i].layer].emplace(static_cast<double>(segments[i].value.value_or(0)), i);
  tbb::parallel_for(std::uint64_t{0}, size.z * info.frames, [&](std::uint64_t slice) {
    std::vector<std::byte> stored(size.x * bytes_of(info.type));
    std::vector<double> values(size.x);
    for (std::uint64_t y = 0; y < size.y; ++y) {
      for (const auto& [layer, by_value] : layers) {
        source.read({{0, y, slice % size.z}, {size.x, 1, 1}}, {layer, slice / size.z}, stored);
        decode_voxels(stored, info.type, source.byte_order(), values);
        for (std::uint64_t x = 0, end = 0; x < size.x; x = end) {
          for (end = x + 1; end < size.x && values[end] == values[x];) ++end;
          if (values[x] == 0 || std::isnan(values[x])) continue;
          const auto found = by_value.find(values[x] < 0 || by_value.contains(values[x]) ? values[x] : 0);
          if (found != by_value.end()) visit(found->second, (slice * size.y + y) * size.x + x, end - x);
        }
      }
    }
    progress.advance(1);  // Decoding has used up the bar, but this can be cancelled too.
  });
}

template <class Id>
bool holds_ids(const std::vector<Segment>& segments) {
  return std::ranges::all_of(segments, [](const Segment& segment) { return std::in_range<Id>(segment.id); });
}

// Layers reuse values.
void part_shared_ids(std::vector<Segment>& segments) {
  std::int64_t last = std::max<std::int64_t>(std::ranges::max(segments, {}, &Segment::id).id, 0);
  std::set<std::int64_t> taken;
  for (Segment& segment : segments) {
    if (!taken.insert(segment.id).second && last < INT64_MAX) segment.id = ++last;
  }
}

}  // namespace

std::vector<Segment> read_segments(const Input& input, bool by_place) {
  std::vector<Segment> segments;
  for (auto& [index, listed] : listed_segments(input)) {
    const std::optional<std::int64_t> value = number_in(listed, index, "LabelValue", to_integer, input.path);
    // Before Slicer 4.11 each segment had a layer to itself.
    segments.push_back({listed.line, listed.fields["Name"], listed.fields["Color"],
                        number_in(listed, index, "Layer", to_count, input.path).value_or(value ? 0 : index),
                        value, value.value_or(1)});
  }
  if (std::ranges::none_of(segments, &Segment::layer)) return segments;
  for (std::size_t i = 0; i < segments.size() && by_place; ++i)
    segments[i].id = static_cast<std::int64_t>(i) + 1;
  part_shared_ids(segments);
  return segments;
}

void describe_segments(const Input& input, bool by_place, VolumeInfo& info) {
  if (extension_of(stem_of(input.path)) != ".seg") return;
  for (const Segment& segment : read_segments(input, by_place)) {
    info.kind = DataKind::labels;
    if (segment.id <= 0) continue;
    LabelInfo& label = info.label_info.emplace_back(LabelInfo{static_cast<std::uint64_t>(segment.id)});
    if (is_utf8(segment.name)) label.name = printable(segment.name);
    const std::vector<double> levels = to_numbers(segment.colour);
    if (levels.size() == 3 &&
        std::ranges::all_of(levels, [](double level) { return level >= 0 && level <= 1; }))
      label.colour = {levels[0], levels[1], levels[2]};
  }
}

StoredVolume merge_layers(StoredVolume layered, const std::vector<Segment>& segments,
                          const Progress& progress) {
  StoredVolume merged{.info = layered.info, .order = std::endian::native, .files = layered.files};
  const std::filesystem::path& path = merged.files.front();
  for (const Segment& segment : segments) {
    if (segment.layer >= merged.info.channels) {
      refuse(path, fmt::format("The segment on line {} is in layer {}, but the last layer is {}.",
                               segment.line, segment.layer, merged.info.channels - 1));
    }
  }
  merged.info.channels = 1;
  merged.info.rgb = false;
  merged.type = stored_type(holds_ids<std::uint16_t>(segments)  ? VoxelType::uint16
                            : holds_ids<std::int32_t>(segments) ? VoxelType::int32
                                                                : VoxelType::int64);
  SegmentPainter painter(merged.info, path);
  for_each_run(StoredSource(std::move(layered)), segments, progress,
               [&](std::size_t segment, std::uint64_t first, std::uint64_t voxels) {
                 painter.paint(first, voxels, segments[segment].id);
               });
  painter.finish(merged);
  return merged;
}

}  // namespace pitchlight::io
