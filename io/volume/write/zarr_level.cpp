#include "io/volume/write/zarr_level.hpp"

#include <fmt/core.h>
#include <glm/common.hpp>

#include <algorithm>
#include <optional>

#include "io/volume/write/whole_reads.hpp"
#include "render/levels/pooling.hpp"
#include "render/levels/wide_chunks.hpp"
#include "render/volume/boxes.hpp"

namespace pitchlight::io {
namespace {

constexpr std::uint64_t chunk_side = 64, shard_bytes = 256 << 20;

ZarrLevel lay_out(ZarrLevel level, Size3 grain) {
  const Counts3 whole = counts_of(level.info.size), chunk = glm::min(Counts3(chunk_side), whole);
  const Counts3 band = counts_of(cells_across(grain, as_size(chunk))) * chunk;
  Counts3 shard = band;
  while (2 * as_size(shard).voxels() * bytes_of(level.info.type) <= shard_bytes) {
    std::optional<int> shortest;
    for (int axis = 0; axis < 3; ++axis) {
      if (shard[axis] < whole[axis] && (!shortest || shard[axis] < shard[*shortest])) shortest = axis;
    }
    if (!shortest) break;
    shard[*shortest] = std::min(2 * shard[*shortest], round_up(whole[*shortest], band[*shortest]));
  }
  level.chunk = as_size(chunk);
  level.band = as_size(band);
  level.shard = as_size(shard);
  return level;
}

}  // namespace

std::uint64_t ZarrLevel::shard_count() const {
  return cells_across(info.size, shard).voxels() * info.channels * info.frames;
}

// The channels of a region come together, since many files keep them together.
Shard ZarrLevel::shard_at(std::uint64_t index) const {
  const BoxList regions({{}, info.size}, shard, info.type);
  return {regions[index / info.channels % regions.count()],
          {index % info.channels, index / info.channels / regions.count()}};
}

std::filesystem::path ZarrLevel::path_of(const Shard& any) const {
  std::filesystem::path path = folder / "c";
  if (info.frames > 1) path /= std::to_string(any.selection.frame);
  if (info.channels > 1) path /= std::to_string(any.selection.channel);
  const Counts3 at = counts_of(any.region.origin) / counts_of(shard);
  return path / fmt::format("{}/{}/{}", at.z, at.y, at.x);
}

std::uint64_t ZarrLevel::place_in_shard(Index3 voxel) const {
  const Counts3 at = counts_of(voxel) % counts_of(shard) / counts_of(chunk);
  const Size3 across = cells_across(shard, chunk);
  return (at.z * across.y + at.y) * across.x + at.x;
}

std::vector<ZarrLevel> plan_levels(const VolumeSource& source, const std::filesystem::path& store) {
  std::vector levels{lay_out({.folder = store / "0", .info = source.info()}, grain_of(source))};
  while (!is_coarse_enough(levels.back().info.size)) {
    const ZarrLevel& finer = levels.back();
    const Size3 factor = next_halving(finer.info);
    levels.push_back(lay_out({.folder = store / std::to_string(levels.size()),
                              .info = halved(finer.info, factor),
                              .factor = factor,
                              .scale = as_size(counts_of(finer.scale) * counts_of(factor))},
                             {1, 1, 1}));
  }
  return levels;
}

}  // namespace pitchlight::io
