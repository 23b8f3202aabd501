#include "io/formats/segments.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <limits>

#include "io/formats/nrrd_lines.hpp"
#include "io/text.hpp"

namespace pitchlight::io {
namespace {

using Id = std::uint16_t;

struct Listed {
  std::size_t line;
  std::map<std::string_view, std::string_view> fields;
};

// From lines such as "Segment3_Name:=Liver", by their numbers.
std::map<std::uint64_t, Listed> listed_segments(const Input& input) {
  constexpr std::string_view prefix = "Segment";
  std::map<std::uint64_t, Listed> listed;
  std::optional<NrrdLines> lines = NrrdLines::of(input);
  if (!lines) return {};
  while (const auto line = lines->next()) {
    const std::size_t bar = line->find('_'), sign = line->find(":=");
    if (!line->starts_with(prefix) || sign == std::string_view::npos || bar > sign) continue;
    const std::string_view key = line->substr(bar + 1, sign - bar - 1),
                           value = trimmed(line->substr(sign + 2));
    // Such voxels are shares of a segment, and no ids.
    if (is_one_of(key, "MasterRepresentation SourceRepresentation") && value.starts_with("Fractional"))
      return {};
    if (const auto index = to_count(line->substr(prefix.size(), bar - prefix.size())))
      listed.try_emplace(*index, Listed{lines->number()}).first->second.fields[key] = value;
  }
  return listed;
}

std::optional<std::uint64_t> count_in(const Listed& listed, std::uint64_t index, std::string_view key,
                                      const std::filesystem::path& path) {
  const auto field = listed.fields.find(key);
  if (field == listed.fields.end()) return std::nullopt;
  if (const auto number = to_count(field->second)) return number;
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
    layers[segments[i].layer].emplace(segments[i].value.value_or(0), i);
  tbb::parallel_for(std::uint64_t{0}, size.z * info.frames, [&](std::uint64_t slice) {
    std::vector<std::byte> stored(size.x * bytes_of(info.type));
    std::vector<double> values(size.x);
    for (std::uint64_t y = 0; y < size.y; ++y) {
      for (const auto& [layer, by_value] : layers) {
        source.read({{0, y, slice % size.z}, {size.x, 1, 1}}, {layer, slice / size.z}, stored);
        decode_voxels(stored, info.type, source.byte_order(), values);
        for (std::uint64_t x = 0, end = 0; x < size.x; x = end) {
          for (end = x + 1; end < size.x && values[end] == values[x];) ++end;
          if (!(values[x] > 0)) continue;
          const auto found = by_value.find(by_value.contains(values[x]) ? values[x] : 0);
          if (found != by_value.end()) visit(found->second, (slice * size.y + y) * size.x + x, end - x);
        }
      }
    }
    progress.advance(1);  // Decoding has used up the bar, but this can be cancelled too.
  });
}

}  // namespace

std::vector<Segment> read_segments(const Input& input) {
  std::vector<Segment> segments;
  for (auto& [index, listed] : listed_segments(input)) {
    const std::optional<std::uint64_t> value = count_in(listed, index, "LabelValue", input.path);
    // Before Slicer 4.11 each segment had a layer to itself.
    segments.push_back({listed.line, std::string(listed.fields["Name"]), std::string(listed.fields["Color"]),
                        count_in(listed, index, "Layer", input.path).value_or(value ? 0 : index), value,
                        value.value_or(1)});
  }
  if (std::ranges::any_of(segments, &Segment::layer)) {
    for (std::size_t i = 0; i < segments.size(); ++i) segments[i].id = i + 1;
  }
  return segments;
}

StoredVolume merge_layers(StoredVolume layered, const std::vector<Segment>& segments,
                          const Progress& progress) {
  StoredVolume merged{.info = layered.info,
                      .type = stored_type(VoxelType::uint16),
                      .order = std::endian::native,
                      .files = layered.files};
  const std::filesystem::path& path = merged.files.front();
  for (const Segment& segment : segments) {
    if (segment.layer >= merged.info.channels) {
      refuse(path, fmt::format("The segment on line {} is in layer {}, but the last layer is {}.",
                               segment.line, segment.layer, merged.info.channels - 1));
    }
    if (segment.id > std::numeric_limits<Id>::max())
      refuse(path, "A segmentation in layers may have ids up to 65,535.");
  }
  merged.info.channels = 1;
  merged.info.rgb = false;
  const auto buffer = std::make_shared<Buffer>(merged.set_packed("xyzct", path), path);
  const StoredSource source(std::move(layered));

  std::vector<std::atomic<std::uint64_t>> voxels_of_id(std::size_t{std::numeric_limits<Id>::max()} + 1);
  for_each_run(source, segments, progress, [&](std::size_t segment, std::uint64_t, std::uint64_t voxels) {
    voxels_of_id[segments[segment].id] += voxels;
  });
  Id* const ids = reinterpret_cast<Id*>(buffer->span().data());
  for_each_run(source, segments, progress,
               [&](std::size_t segment, std::uint64_t first, std::uint64_t voxels) {
                 const auto own = static_cast<Id>(segments[segment].id);
                 for (Id& id : std::span(ids + first, voxels)) {
                   if (id == 0 || voxels_of_id[own] < voxels_of_id[id]) id = own;
                 }
               });
  merged.bytes = buffer;
  return merged;
}

}  // namespace pitchlight::io
