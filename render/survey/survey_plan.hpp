#pragma once

#include <array>
#include <vector>

#include "render/volume/volume_source.hpp"

// Which parts of a volume a survey reads.
namespace pitchlight {

struct Stretch {
  std::uint64_t first = 0, count = 0;

  // One of `parts` equal shares.
  Stretch share(std::uint64_t part, std::uint64_t parts) const {
    return {first + part * count / parts, (part + 1) * count / parts - part * count / parts};
  }
};

// Boxes that are spread through a volume: every combination of a stretch along each axis.
struct Blocks {
  std::array<std::vector<Stretch>, 3> along;

  std::size_t count() const { return along[0].size() * along[1].size() * along[2].size(); }
  std::array<std::size_t, 3> place_of(std::size_t block) const;
  Region region_of(std::size_t block) const;
  glm::dvec3 widest_gap(Size3 size) const;  // The most voxels in a line that no block holds.
};

// The source itself, with a null `source`, or for a large one a coarse level of the file's own.
Level level_to_survey(const VolumeSource& source);

// How many points a survey takes along each axis.
std::array<std::uint64_t, 3> lattice_for(Size3 size);

bool is_chunked(const VolumeSource& source);

// Whole chunks, of a bounded number, and of about `usual_bytes` in all.
Blocks chunks_to_survey(const VolumeSource& source, std::uint64_t usual_bytes);
// For a source without chunks: slabs, of which a survey reads a few rows each.
Blocks slabs_to_survey(Size3 size);
// For a source without chunks: parts of slices, of at most this many bytes in all.
Blocks sheets_to_search(const VolumeInfo& info, std::uint64_t most_bytes);

}  // namespace pitchlight
