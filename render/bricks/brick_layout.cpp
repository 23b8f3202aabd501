#include "render/bricks/brick_layout.hpp"

#include <fmt/core.h>
#include <glm/common.hpp>

#include <algorithm>
#include <cstring>

#include "render/base/errors.hpp"
#include "render/base/quantities.hpp"
#include "render/frame/view_planner.hpp"
#include "render/volume/boxes.hpp"

namespace pitchlight {
namespace {

using kernel::brick_core;
using kernel::brick_side;

// A level may begin before the finest does, or end short of it. Its bricks cover the finest one's extent.
BrickLevel lay_out(const PyramidLevel& level, const VolumeInfo& finest) {
  constexpr double slack = 1e-3;
  BrickLevel laid{level};
  const glm::dvec3 first = glm::floor(laid.index_of(glm::dvec3(-0.5)) + 0.5 + slack);
  const glm::dvec3 extent = laid.index_of(to_vector(finest.size) - 0.5) + 0.5 - first;
  const Counts3 bricks(glm::clamp(glm::ceil((extent - slack) / double{brick_core}), 1.0, double{most_pages}));
  laid.first = glm::clamp(first, -0x1p40, 0x1p40);
  laid.bricks = {bricks.x, bricks.y, bricks.z};
  for (int axis = 0; axis < 3; ++axis) {
    if (level.scale[axis] > 1 + slack)
      laid.least_footprint = std::max(laid.least_footprint, level.scale[axis] * finest.spacing()[axis]);
  }
  return laid;
}

// Spreads a box of voxels, which lies packed at the start of `brick`, over all of it. It works backwards, so
// that no row is overwritten before it has been moved.
void spread_over_brick(const Region& held, glm::i64vec3 corner, std::uint64_t voxel_bytes,
                       std::span<std::byte> brick) {
  const auto nearest = [](std::int64_t index, std::uint64_t first, std::uint64_t count) {
    return std::clamp<std::int64_t>(index - static_cast<std::int64_t>(first), 0,
                                    static_cast<std::int64_t>(count) - 1);
  };
  const std::uint64_t row_bytes = held.size.x * voxel_bytes;
  const std::uint64_t before =
      std::clamp<std::int64_t>(static_cast<std::int64_t>(held.origin.x) - corner.x, 0,
                               brick_side - static_cast<std::int64_t>(held.size.x));
  for (int row = brick_side * brick_side - 1; row >= 0; --row) {
    const std::uint64_t from =
        nearest(corner.z + row / brick_side, held.origin.z, held.size.z) * held.size.y +
        nearest(corner.y + row % brick_side, held.origin.y, held.size.y);
    std::byte* to = &brick[row * voxel_bytes * brick_side];
    std::memmove(to + before * voxel_bytes, &brick[from * row_bytes], row_bytes);
    for (std::uint64_t x = 0; x < before; ++x)
      std::memcpy(to + x * voxel_bytes, to + before * voxel_bytes, voxel_bytes);
    for (std::uint64_t x = before + held.size.x; x < brick_side; ++x)
      std::memcpy(to + x * voxel_bytes, to + (x - 1) * voxel_bytes, voxel_bytes);
  }
}

}  // namespace

BrickLayout::BrickLayout(const std::vector<PyramidLevel>& pyramid, std::shared_ptr<const VolumeSource> sketch)
    : true_levels_(pyramid.size()) {
  const VolumeInfo& finest = pyramid.front().source->info();
  for (const PyramidLevel& level : pyramid) levels_.push_back(lay_out(level, finest));
  if (sketch) {
    levels_.push_back(levels_.back());
    levels_.back().source = std::move(sketch);
  }
  for (BrickLevel& level : levels_) {
    if (level.bricks.voxels() > most_pages - pages_)
      throw InputError(fmt::format("{} is too large to draw: it has more than {} bricks.", finest.name,
                                   grouped(most_pages)));
    level.first_page = pages_;
    pages_ += static_cast<PageNumber>(level.bricks.voxels());
  }
}

std::size_t BrickLayout::level_for(double footprint) const {
  std::size_t level = 0;
  while (level + 1 < true_levels_ && levels_[level + 1].least_footprint <= footprint) ++level;
  return level;
}

BrickName BrickLayout::name_of(PageNumber page) const {
  const auto level = std::ranges::upper_bound(levels_, page, {}, &BrickLevel::first_page) - 1;
  const std::uint64_t index = page - level->first_page;
  const Size3 bricks = level->bricks;
  return {static_cast<std::size_t>(level - levels_.begin()),
          {index % bricks.x, index / bricks.x % bricks.y, index / (bricks.x * bricks.y)}};
}

PageNumber BrickLayout::page_at(std::size_t level, glm::dvec3 finest_index) const {
  const BrickLevel& own = levels_[level];
  const glm::dvec3 place = (own.index_of(finest_index) + 0.5 - glm::dvec3(own.first)) / double{brick_core};
  const Counts3 brick(glm::clamp(place, glm::dvec3(0.0), to_vector(own.bricks) - 1.0));
  return static_cast<PageNumber>(own.first_page + (brick.z * own.bricks.y + brick.y) * own.bricks.x +
                                 brick.x);
}

glm::dvec3 BrickLayout::centre_of(PageNumber page) const {
  const BrickLevel& level = levels_[name_of(page).level];
  return (glm::dvec3(corner_of(page)) + (brick_side - 1) / 2.0) * level.scale + level.offset;
}

glm::i64vec3 BrickLayout::corner_of(PageNumber page) const {
  const auto [level, place] = name_of(page);
  return levels_[level].first + glm::i64vec3(place.x, place.y, place.z) * std::int64_t{brick_core} -
         std::int64_t{kernel::brick_border};
}

void BrickLayout::read(PageNumber page, Selection selection, std::span<std::byte> out,
                       const std::stop_token& stop) const {
  const VolumeSource& source = *levels_[name_of(page).level].source;
  const std::uint64_t voxel_bytes = bytes_of(source.info().type);
  const glm::i64vec3 corner = corner_of(page);
  const Region held = clamped_region(corner, corner + std::int64_t{brick_side - 1}, source.info().size);
  const std::span<std::byte> packed = out.first(held.size.voxels() * voxel_bytes);
  source.read(held, selection, packed, stop);
  if (source.byte_order() != levels_.front().source->byte_order()) {
    for (std::size_t at = 0; at < packed.size(); at += voxel_bytes)
      std::ranges::reverse(packed.subspan(at, voxel_bytes));
  }
  if (packed.size() < out.size()) spread_over_brick(held, corner, voxel_bytes, out);
}

std::vector<kernel::LevelView> BrickLayout::views(double world_length) const {
  std::vector<kernel::LevelView> views;
  views.reserve(levels_.size());
  for (const BrickLevel& level : levels_) {
    views.push_back({to_vec3(1.0 / level.scale),
                     to_vec3(level.index_of(glm::dvec3(-0.5)) + 0.5 - glm::dvec3(level.first)),
                     to_int3(level.bricks), level.first_page,
                     static_cast<float>(level.least_footprint / world_length)});
  }
  return views;
}

Size3 bricks_over(Size3 voxels) {
  return {divide_up(voxels.x, brick_core), divide_up(voxels.y, brick_core), divide_up(voxels.z, brick_core)};
}

Region clamped_region(glm::i64vec3 first, glm::i64vec3 last, Size3 volume) {
  const glm::i64vec3 none(0), most = glm::i64vec3(volume.x, volume.y, volume.z) - std::int64_t{1};
  const Counts3 low(glm::clamp(first, none, most)), high(glm::clamp(last, none, most));
  return {{low.x, low.y, low.z}, {high.x - low.x + 1, high.y - low.y + 1, high.z - low.z + 1}};
}

}  // namespace pitchlight
