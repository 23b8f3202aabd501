#include "render/bricks/level_slices.hpp"

#include <tbb/parallel_for.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>

#include "render/frame/film.hpp"
#include "render/volume/boxes.hpp"

namespace pitchlight {
namespace {

constexpr int tile_side = 64;

// A box of one level's voxels.
class Excerpt {
 public:
  Excerpt(const VolumeSource& source, Selection selection, const TexelFormat& format, const Region& region,
          const std::stop_token& stop)
      : source_(source),
        format_(format),
        region_(region),
        stored_(region.size.voxels() * bytes_of(format.stored)) {
    source.read(region, selection, stored_, stop);
  }

  // The physical value at an index of the level, as a texture would give it.
  double at(glm::dvec3 index, bool interpolate) const {
    const glm::dvec3 within =
        glm::clamp(index - to_vector(region_.origin), glm::dvec3(0.0), to_vector(region_.size) - 1.0);
    if (!interpolate) return voxel(glm::floor(within + 0.5));
    const glm::dvec3 first = glm::floor(within), fraction = within - first;
    double sum = 0;
    for (int corner = 0; corner < 8; ++corner) {
      const glm::dvec3 side(corner & 1, corner >> 1 & 1, corner >> 2),
          shares = glm::mix(1.0 - fraction, fraction, side);
      if (const double weight = shares.x * shares.y * shares.z; weight > 0)
        sum += weight * voxel(first + side);
    }
    return sum;
  }

 private:
  double voxel(glm::vec<3, std::uint64_t> at) const {
    const std::uint64_t offset = (at.z * region_.size.y + at.y) * region_.size.x + at.x;
    double stored = 0;
    decode_voxels(std::span(stored_).subspan(offset * bytes_of(format_.stored)), format_.stored,
                  source_.byte_order(), {&stored, 1});
    if (stored >= format_.rule.padding_low && stored <= format_.rule.padding_high) stored = format_.rule.fill;
    return std::isfinite(stored) ? source_.info().to_physical(stored) : NAN;
  }

  const VolumeSource& source_;
  const TexelFormat& format_;
  Region region_;
  std::vector<std::byte> stored_;
};

void sample_tile(const BrickField& field, const BrickLevel& level, Selection selection,
                 const SamplePlane& plane, const Tile& tile, std::span<double> values) {
  const glm::dvec3 end = to_vector(field.source().info().size) - 0.5;
  const auto for_each_inside = [&](const auto& visit) {
    for (int y = tile.y; y < tile.y + tile.size.height; ++y) {
      for (int x = tile.x; x < tile.x + tile.size.width; ++x) {
        const glm::dvec3 index = plane.at(x, y);
        if (glm::all(glm::greaterThanEqual(index, glm::dvec3(-0.5))) && glm::all(glm::lessThan(index, end)))
          visit(level.index_of(index), values[static_cast<std::size_t>(y) * plane.size.width + x]);
      }
    }
  };
  Box reach{glm::dvec3(HUGE_VAL), glm::dvec3(-HUGE_VAL)};
  for_each_inside(
      [&](glm::dvec3 index, double&) { reach = {glm::min(reach.low, index), glm::max(reach.high, index)}; });
  if (reach.low.x > reach.high.x) return;
  if (plane.reading.stop.stop_requested()) throw Cancelled();
  try {
    const Excerpt excerpt(
        *level.source, selection, field.format(),
        clamped_region(glm::floor(reach.low), glm::ceil(reach.high), level.source->info().size),
        plane.reading.stop);
    for_each_inside([&](glm::dvec3 index, double& value) { value = excerpt.at(index, plane.interpolate); });
  } catch (const InputError&) {
    if (plane.reading.strict) throw;
    for_each_inside([](glm::dvec3, double& value) { value = INFINITY; });
  }
}

}  // namespace

std::vector<double> sample_levels(const BrickField& field, const SamplePlane& plane) {
  std::vector<double> values(plane.size.pixels(), NAN);
  const glm::dmat3 to_world(field.source().info().index_to_world);
  const double pixel = std::min(glm::length(to_world * plane.across), glm::length(to_world * plane.down));
  const bool at_once = plane.reading.at_once;
  BrickLevel level =
      at_once ? field.layout().levels().back() : field.layout().levels()[field.layout().level_for(pixel)];
  if (at_once) level.source = field.last_level();
  if (!level.source) return values;
  const int across = (plane.size.width + tile_side - 1) / tile_side,
            down = (plane.size.height + tile_side - 1) / tile_side;
  tbb::parallel_for(0, across * down, [&](int index) {
    const int x = index % across * tile_side, y = index / across * tile_side;
    sample_tile(
        field, level, at_once ? Selection() : field.selection(), plane,
        {x, y, {std::min(tile_side, plane.size.width - x), std::min(tile_side, plane.size.height - y)}},
        values);
  });
  return values;
}

}  // namespace pitchlight
