#include "render/levels/pyramid.hpp"

#include "render/levels/built_level.hpp"
#include "render/levels/wide_chunks.hpp"
#include "render/volume/boxes.hpp"

namespace pitchlight {

std::vector<PyramidLevel> pyramid_of(const std::shared_ptr<const VolumeSource>& source, Pooling pooling) {
  constexpr std::uint64_t spare_store_bytes = 256 << 20;
  const BuiltLevel::Stores stores{source->level_store(),
                                  std::make_shared<MemoryLevelStore>(spare_store_bytes)};
  std::vector<PyramidLevel> pyramid{{{source}}};
  for (const Level& own : source->levels()) {
    if (!is_coarse_enough(pyramid.back().source->info().size)) pyramid.push_back({own});
  }
  while (!is_coarse_enough(pyramid.back().source->info().size)) {
    const Level finer = pyramid.back();
    const Size3 factor = next_halving(finer.source->info());
    const glm::dvec3 scale = finer.scale * glm::dvec3(counts_of(factor));
    pyramid.push_back({{std::make_shared<BuiltLevel>(finer.source, factor, pooling, stores), scale,
                        finer.offset + (scale - finer.scale) / 2.0},
                       true});
  }
  // Only voxels that stay in files have a store.
  for (PyramidLevel& level : pyramid) {
    if (stores.lasting && !level.built && level.source->chunk_size().voxels() == 1)
      level.source = in_wide_chunks(level.source);
  }
  return pyramid;
}

}  // namespace pitchlight
