#include "render/bricks/level_slices.hpp"

#include <tbb/parallel_for.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>

#include "render/frame/film.hpp"
#include "render/volume/boxes.hpp"
#include "render/volume/device_voxels.hpp"

namespace pitchlight {
namespace {

constexpr int tile_side = 64;

// The physical values at some points in a box of one level, as a texture would give them.
std::vector<double> values_near(const VolumeSource& source, Selection selection, const TexelFormat& format,
                                const Region& box, std::span<const kernel::BoxPoint> points,
                                const SamplePlane& plane) {
  if (const DeviceVoxels* device = source.on_device())
    return device->values_near(box, selection, points, plane.interpolate);
  const std::uint64_t bytes = bytes_of(format.stored);
  std::vector<std::byte> voxels(box.size.voxels() * bytes);
  source.read(box, selection, voxels, plane.reading.stop);
  const auto value_at = [&](std::uint64_t x, std::uint64_t y, std::uint64_t z) -> double {
    double stored = 0;
    decode_voxels(std::span(voxels).subspan(((z * box.size.y + y) * box.size.x + x) * bytes), format.stored,
                  source.byte_order(), {&stored, 1});
    if (stored >= format.rule.padding_low && stored <= format.rule.padding_high) stored = format.rule.fill;
    return std::isfinite(stored) ? source.info().to_physical(stored) : NAN;
  };
  std::vector<double> values;
  values.reserve(points.size());
  for (const kernel::BoxPoint point : points)
    values.push_back(kernel::value_near(point, plane.interpolate, box_size(box.size), value_at));
  return values;
}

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
    const Region box =
        clamped_region(glm::floor(reach.low), glm::ceil(reach.high), level.source->info().size);
    std::vector<kernel::BoxPoint> points;
    for_each_inside([&](glm::dvec3 index, double&) { points.push_back(point_in(box, index)); });
    const std::vector<double> found =
        values_near(*level.source, selection, field.format(), box, points, plane);
    auto next = found.begin();
    for_each_inside([&](glm::dvec3, double& value) { value = *next++; });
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
