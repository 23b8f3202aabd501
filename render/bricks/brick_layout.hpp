#pragma once

#include <glm/vec3.hpp>

#include "render/kernel/bricks/brick.hpp"
#include "render/kernel/bricks/page_table.hpp"
#include "render/levels/pyramid.hpp"

namespace pitchlight {

using PageNumber = std::uint32_t;

inline constexpr std::uint64_t most_pages = 1 << 28;

struct BrickLevel : PyramidLevel {
  glm::i64vec3 first{0};  // The voxel at which the first brick's core begins.
  Size3 bricks;
  PageNumber first_page = 0;
  double least_footprint = 0;  // The world length of a pixel that it is fine enough for.

  glm::dvec3 index_of(glm::dvec3 finest_index) const { return (finest_index - offset) / scale; }
};

struct BrickName {
  std::size_t level = 0;
  Index3 place;
};

// How every level of a volume is cut into bricks, and how those are numbered.
class BrickLayout {
 public:
  BrickLayout() = default;
  // `sketch` may be null. Otherwise it follows the pyramid as a level that only stands in for the others.
  BrickLayout(const std::vector<PyramidLevel>& pyramid, std::shared_ptr<const VolumeSource> sketch);

  const std::vector<BrickLevel>& levels() const { return levels_; }
  std::size_t true_levels() const { return true_levels_; }
  PageNumber pages() const { return pages_; }
  std::size_t level_for(double footprint) const;  // The coarsest whose voxels are no larger.

  BrickName name_of(PageNumber page) const;
  PageNumber page_at(std::size_t level, glm::dvec3 finest_index) const;
  glm::dvec3 centre_of(PageNumber page) const;    // As an index of the finest level.
  glm::i64vec3 corner_of(PageNumber page) const;  // Its first voxel, border included, in its own level.

  // A brick's stored voxels, in the finest level's byte order. Beyond the volume, its edge is repeated.
  void read(PageNumber page, Selection selection, std::span<std::byte> out,
            const std::stop_token& stop) const;

  std::vector<kernel::LevelView> views(double world_length) const;  // Footprints are in such lengths.

 private:
  std::vector<BrickLevel> levels_;
  std::size_t true_levels_ = 0;
  PageNumber pages_ = 0;
};

Size3 bricks_over(Size3 voxels);

// The voxels of a box that a volume has. There is at least one: the nearest.
Region clamped_region(glm::i64vec3 first, glm::i64vec3 last, Size3 volume);

}  // namespace pitchlight
