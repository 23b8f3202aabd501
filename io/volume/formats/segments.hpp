#pragma once

#include "io/volume/formats/formats.hpp"

// 3D Slicer's segmentations: NRRD files whose header lists segments. Those that overlap lie in layers, which
// are the file's channels.
namespace pitchlight::io {

struct Segment {
  std::size_t line = 0;      // Of its first field, from 1.
  std::string name, colour;  // As written.
  std::uint64_t layer = 0;
  std::optional<std::int64_t> value;  // Of its voxels. Old files give none, and mean any above 0.
  std::int64_t id = 1;                // Its value, or a new one where an earlier segment has that.
};

// Empty for any other file. Throws InputError. With `by_place`, the ids in a layered file count from 1.
std::vector<Segment> read_segments(const Input& input, bool by_place = false);

// Marks a file that is named as Slicer names segmentations, such as liver.seg.nrrd, as labels. The name must
// say so, because programs copy a header's segments into whatever they compute from it.
void describe_segments(const Input& input, bool by_place, VolumeInfo& info);

// One channel of ids, and its overlaps.
StoredVolume merge_layers(StoredVolume layered, const std::vector<Segment>& segments,
                          const Progress& progress);

}  // namespace pitchlight::io
