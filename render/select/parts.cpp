#include "render/select/parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <numeric>

#include "render/base/quantities.hpp"
#include "render/select/mask.hpp"
#include "render/volume/crop.hpp"
#include "render/volume/label_ids.hpp"

namespace pitchlight {
namespace {

using Run = Parts::Run;
using Piece = Parts::Piece;

constexpr std::uint64_t most_runs = 1 << 28;

// Sets of numbers, each known by its least.
class Unions {
 public:
  explicit Unions(std::size_t count = 0) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

  std::uint32_t add() { return parents_.emplace_back(static_cast<std::uint32_t>(parents_.size())); }

  std::uint32_t root(std::uint32_t member) {
    while (parents_[member] != member) {
      parents_[member] = parents_[parents_[member]];
      member = parents_[member];
    }
    return member;
  }

  void join(std::uint32_t one, std::uint32_t other) {
    const std::uint32_t first = root(one), second = root(other);
    parents_[std::max(first, second)] = std::min(first, second);
  }

  // Leaves one entry of `pieces` for each set, and returns the place there of each member's set.
  std::vector<std::uint32_t> gather(std::vector<Piece>& pieces) {
    std::vector<std::uint32_t> places(parents_.size());
    std::uint32_t count = 0;
    for (std::uint32_t member = 0; member < places.size(); ++member) {
      if (root(member) == member) {
        places[member] = count;
        pieces[count++] = pieces[member];
      } else {
        places[member] = places[root(member)];
        Piece& whole = pieces[places[member]];
        whole.sums.add(pieces[member].sums);
        whole.at_face = whole.at_face || pieces[member].at_face;
      }
    }
    pieces.resize(count);
    return places;
  }

 private:
  std::vector<std::uint32_t> parents_;
};

// Calls `visit` with each pair of runs that overlap.
template <class Own, class Visit>
void each_touch(std::span<Own> own, std::span<const Run> others, const Visit& visit) {
  for (std::size_t i = 0, j = 0; i < own.size() && j < others.size();) {
    if (own[i].first < others[j].end && others[j].first < own[i].end) visit(own[i], others[j]);
    ++(own[i].end < others[j].end ? i : j);
  }
}

// A single slice has no faces across itself.
bool lies_at_face(Index3 voxel, const Region& whole) {
  const auto along = [](std::uint64_t at, std::uint64_t first, std::uint64_t count) {
    return count > 1 && (at == first || at + 1 == first + count);
  };
  return along(voxel.x, whole.origin.x, whole.size.x) || along(voxel.y, whole.origin.y, whole.size.y) ||
         along(voxel.z, whole.origin.z, whole.size.z);
}

// A limit that was typed as 0.3 must take in a voxel that holds the float nearest to 0.3.
ValueRange as_stored(ValueRange range, const VolumeInfo& info) {
  if (info.type != VoxelType::float32 || info.slope != 1 || info.intercept != 0) return range;
  const auto rounded = [](double limit) {
    return std::abs(limit) < 1e38 ? static_cast<float>(limit) : limit;
  };
  return {rounded(range.low), rounded(range.high)};
}

}  // namespace

std::string range_text(ValueRange range) {
  if (range.high >= every_value.high) return fmt::format("of {:g} or more", range.low);
  if (range.low <= every_value.low) return fmt::format("of {:g} or less", range.high);
  return fmt::format("from {:g} to {:g}", range.low, range.high);
}

std::span<const Run> Parts::Block::row(std::uint64_t y, std::uint64_t z) const {
  const std::size_t index = (z - region.origin.z) * region.size.y + y - region.origin.y;
  return std::span(runs).subspan(row_starts[index], row_starts[index + 1] - row_starts[index]);
}

bool Parts::Block::is_on_seam(std::uint64_t y, std::uint64_t z) const {
  return y == region.origin.y || y + 1 == region.origin.y + region.size.y || z == region.origin.z ||
         z + 1 == region.origin.z + region.size.z;
}

void Parts::Block::find_pieces(BoxValues& values, ValueRange range, const Mask& mask, const Region& whole) {
  const auto [origin, size] = region;
  const auto left = static_cast<std::uint32_t>(origin.x);
  std::vector<kernel::GroupRun> found = (values.within(range) &= mask.left_in(region)).runs();
  auto next = found.cbegin();
  Unions unions;
  runs.reserve(found.size());
  row_starts = {0};
  for (std::uint64_t z = origin.z; z < origin.z + size.z; ++z) {
    for (std::uint64_t y = origin.y; y < origin.y + size.y; ++y) {
      for (; next != found.cend() && next->row == row_starts.size() - 1; ++next)
        runs.push_back({left + next->first, left + next->end, 0});
      const std::span own = std::span(runs).subspan(row_starts.back());
      row_starts.push_back(static_cast<std::uint32_t>(runs.size()));
      const auto adopt = [&](Run& run, const Run& other) {
        if (run.id != 0) unions.join(run.id - 1, other.id - 1);
        run.id = other.id;
      };
      if (y > origin.y) each_touch(own, row(y - 1, z), adopt);
      if (z > origin.z) each_touch(own, row(y, z - 1), adopt);
      for (Run& run : own) {
        if (run.id == 0) {
          run.id = unions.add() + 1;
          pieces.emplace_back();
        }
        Piece& piece = pieces[run.id - 1];
        piece.at_face = piece.at_face || lies_at_face({run.first, y, z}, whole) ||
                        lies_at_face({run.end - 1, y, z}, whole);
      }
    }
  }
  const std::vector<std::uint32_t> places = unions.gather(pieces);
  for (std::size_t i = 0; i < runs.size(); ++i) {
    found[i].group = places[runs[i].id - 1];
    runs[i].id = found[i].group + 1;
  }
  const std::vector<Sums> sums = values.sums(found, pieces.size());
  for (std::size_t i = 0; i < sums.size(); ++i) pieces[i].sums = sums[i];
}

// Those that cannot grow, so that noise takes no memory.
void Parts::Block::drop_small_pieces(std::uint64_t least_voxels) {
  std::vector<std::uint32_t> ids(pieces.size());
  for (std::uint64_t z = region.origin.z; z < region.origin.z + region.size.z; ++z) {
    for (std::uint64_t y = region.origin.y; y < region.origin.y + region.size.y; ++y) {
      if (!is_on_seam(y, z)) continue;
      for (const Run& run : row(y, z)) ids[run.id - 1] = 1;
    }
  }
  std::vector<Piece> kept;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (ids[i] == 0 && pieces[i].sums.voxels() < least_voxels) continue;
    kept.push_back(pieces[i]);
    ids[i] = static_cast<std::uint32_t>(kept.size());
  }
  pieces = std::move(kept);
  for (Run& run : runs) run.id = ids[run.id - 1];
}

void Parts::Block::keep_only_seams() {
  std::vector<Run> kept;
  std::vector<std::uint32_t> starts{0};
  for (std::uint64_t z = region.origin.z; z < region.origin.z + region.size.z; ++z) {
    for (std::uint64_t y = region.origin.y; y < region.origin.y + region.size.y; ++y) {
      if (is_on_seam(y, z)) std::ranges::copy(row(y, z), std::back_inserter(kept));
      starts.push_back(static_cast<std::uint32_t>(kept.size()));
    }
  }
  runs = std::move(kept);
  row_starts = std::move(starts);
}

Parts::Parts(const VolumeSource& source, const Threshold& threshold, const Mask& mask, Keep keep,
             const Progress& progress)
    : blocks_(source, cropped_voxels(threshold.crop, source.info().size)), found_(blocks_.count()) {
  check_selection(source.info(), threshold.selection);
  std::atomic<std::uint64_t> pieces = 0, runs = 0;
  blocks_.share(progress, [&](std::size_t index, const std::stop_token& stop) {
    Block& block = found_[index];
    block.region = blocks_[index];
    BoxValues values(source, threshold.selection, block.region, stop);
    block.find_pieces(values, as_stored(threshold.range, source.info()), mask, region());
    block.drop_small_pieces(threshold.least_voxels);
    if (keep == Keep::sums) block.keep_only_seams();
    block.runs.shrink_to_fit();
    pieces += block.pieces.size();
    runs += block.runs.size();
    if (pieces > most_labels || runs > most_runs)
      throw InputError(fmt::format(
          "The values {} fall into too many pieces. Crop the volume, drop the small parts, or choose a range "
          "that leaves out the noise.",
          range_text(threshold.range)));
  });
  if (runs > 0 || pieces > 0) join_pieces(threshold);
  if (!sums_.empty()) return;
  if (threshold.enclosed && pieces > 0)
    throw InputError(fmt::format("No part with values {} is enclosed{}.", range_text(threshold.range),
                                 threshold.least_voxels > 1 ? " and large enough" : ""));
  if (threshold.least_voxels > 1)
    throw InputError(fmt::format("No part with values {} has {} voxels or more.", range_text(threshold.range),
                                 grouped(threshold.least_voxels)));
  throw InputError(fmt::format("No voxel{} has a value {}.",
                               threshold.crop == no_crop && mask.empty() ? "" : " that is left",
                               range_text(threshold.range)));
}

void Parts::join_pieces(const Threshold& threshold) {
  std::vector<Piece> all;
  for (Block& block : found_) {
    for (Run& run : block.runs) run.id += run.id != 0 ? static_cast<std::uint32_t>(all.size()) : 0;
    std::ranges::copy(std::exchange(block.pieces, {}), std::back_inserter(all));
  }
  Unions unions(all.size());
  const auto join = [&](const Run& one, const Run& other) { unions.join(one.id - 1, other.id - 1); };
  for (const Block& block : found_) {
    // Just before the volume an index wraps round, and so lies outside the region.
    const auto [origin, size] = block.region;
    for (std::uint64_t z = origin.z; z < origin.z + size.z; ++z)
      each_touch(block.row(origin.y, z), row(origin.y - 1, z), join);
    for (std::uint64_t y = origin.y; y < origin.y + size.y; ++y)
      each_touch(block.row(y, origin.z), row(y, origin.z - 1), join);
  }
  const std::vector<std::uint32_t> places = unions.gather(all);

  std::vector<std::uint32_t> order(all.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::uint32_t part) {
    return all[part].sums.voxels() < threshold.least_voxels || (threshold.enclosed && all[part].at_face);
  });
  // Parts of one size go by their places, so that ids do not depend on the file's chunks.
  std::ranges::sort(order, {}, [&](std::uint32_t part) {
    const glm::dvec3 centre = all[part].sums.centroid();
    return std::tuple(~all[part].sums.voxels(), centre.z, centre.y, centre.x, part);
  });
  if (threshold.largest > 0 && order.size() > threshold.largest) order.resize(threshold.largest);
  std::vector<std::uint32_t> ids(all.size());
  sums_.reserve(order.size());
  for (const std::uint32_t part : order) {
    sums_.push_back(all[part].sums);
    ids[part] = static_cast<std::uint32_t>(sums_.size());
  }
  for (Block& block : found_) {
    for (Run& run : block.runs) run.id = run.id != 0 ? ids[places[run.id - 1]] : 0;
  }
}

std::span<const Run> Parts::row(std::uint64_t y, std::uint64_t z) const {
  const auto [origin, size] = region();
  if (y - origin.y >= size.y || z - origin.z >= size.z) return {};
  return found_[blocks_.index_of(y, z)].row(y, z);
}

std::uint32_t Parts::id_at(glm::dvec3 index) const {
  const glm::i64vec3 voxel(glm::floor(index + 0.5));
  const std::span runs = row(voxel.y, voxel.z);
  const auto run =
      std::ranges::upper_bound(runs, voxel.x, {}, [](const Run& own) -> std::int64_t { return own.end; });
  return run != runs.end() && std::cmp_less_equal(run->first, voxel.x) ? run->id : 0;
}

}  // namespace pitchlight
