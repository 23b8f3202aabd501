#include "render/levels/pyramid.hpp"

#include "render/levels/built_level.hpp"
#include "render/levels/wide_chunks.hpp"
#include "render/volume/boxes.hpp"
#include "render/volume/device_voxels.hpp"

namespace pitchlight {
namespace {

// A GPU pools a whole volume in a moment, so nothing is kept.
SharedSource pooled_on_device(const SharedSource& finer, Size3 factor, Pooling pooling) {
  const VolumeInfo& info = finer->info();
  return source_on_device(halved(info, factor),
                          finer->on_device()->pooled(factor, of_stored_values(pooling, info)));
}

}  // namespace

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
    const bool is_on_device = finer.source->on_device() != nullptr;
    pyramid.push_back({{is_on_device ? pooled_on_device(finer.source, factor, pooling)
                                     : std::make_shared<BuiltLevel>(finer.source, factor, pooling, stores),
                        scale, finer.offset + (scale - finer.scale) / 2.0},
                       !is_on_device});
  }
  // Only voxels that stay in files have a store.
  for (PyramidLevel& level : pyramid) {
    if (stores.lasting && !level.built && level.source->chunk_size().voxels() == 1)
      level.source = in_wide_chunks(level.source);
  }
  return pyramid;
}

}  // namespace pitchlight
