#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "render/volume/volume_source.hpp"

namespace pitchlight::io {

// One file of a level. It is the unit of work: it needs only the finer level, and appears whole or not at
// all.
struct Shard {
  Region region;
  Selection selection;
};

// The array that holds one level of a store that is being written. Its axes are t, c, z, y and x, without t
// and c where there is only one.
struct ZarrLevel {
  std::filesystem::path folder;
  VolumeInfo info;
  Size3 factor{1, 1, 1};  // The finer level's voxels in one of these.
  Size3 scale{1, 1, 1};   // The finest level's.
  Size3 chunk;
  Size3 band;   // Whole chunks, which are read together so that they take in whole chunks of the input.
  Size3 shard;  // Whole bands.

  std::uint64_t shard_count() const;
  Shard shard_at(std::uint64_t index) const;
  std::filesystem::path path_of(const Shard& any) const;
  // Where the chunk that holds `voxel` comes in its shard's index.
  std::uint64_t place_in_shard(Index3 voxel) const;
};

// The finest first, down to one that the viewer would not halve again.
std::vector<ZarrLevel> plan_levels(const VolumeSource& source, const std::filesystem::path& store);

}  // namespace pitchlight::io
