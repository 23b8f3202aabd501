#include "app/engine/numbers/measuring.hpp"

#include <fmt/core.h>
#include <glm/matrix.hpp>
#include <glm/vector_relational.hpp>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "app/engine/measure/marks.hpp"
#include "render/volume/crop.hpp"

namespace pitchlight {
namespace {

// Gives each voxel of a row its group. 0 is none.
using RowGroups = std::function<void(Index3 first, std::span<LabelId> ids)>;
// Empty for a block that has no group, which is then not read.
using BlockGroups = std::function<RowGroups(const Region& block, const std::stop_token& stop)>;

std::vector<Measurement> sum_block(const Specimen& specimen, const Region& block, const RowGroups& groups,
                                   const std::stop_token& stop) {
  const auto [origin, size] = block;
  BoxRows rows(*specimen.source, specimen.selection, block, stop);
  std::unordered_map<LabelId, Sums> found;
  std::vector<LabelId> ids(size.x);
  for (std::uint64_t row = 0; row < size.y * size.z; ++row) {
    const Index3 first{origin.x, origin.y + row % size.y, origin.z + row / size.y};
    groups(first, ids);
    if (!specimen.mask.empty())
      std::ranges::transform(ids, specimen.mask.left_along(to_vector(first), {1, 0, 0}, size.x), ids.begin(),
                             std::multiplies());
    const std::span values = rows.values(first.y, first.z);
    for (std::size_t x = 0, end = 0; x < size.x; x = end) {
      while (end < size.x && ids[end] == ids[x]) ++end;
      if (ids[x] != 0) found[ids[x]].add_run({first.x + x, first.y, first.z}, values.subspan(x, end - x));
    }
  }
  std::vector<Measurement> sums;
  sums.reserve(found.size());
  for (const auto& [id, own] : found) sums.push_back({id, {}, own});
  return sums;
}

// In order of id.
std::vector<Measurement> sum_groups(const Specimen& specimen, const Region& region,
                                    const BlockGroups& groups_of, const Progress& progress) {
  const RowBlocks blocks(*specimen.source, region);
  std::vector<std::vector<Measurement>> by_block(blocks.count());
  blocks.share(progress, [&](std::size_t index, const std::stop_token& stop) {
    if (const RowGroups groups = groups_of(blocks[index], stop))
      by_block[index] = sum_block(specimen, blocks[index], groups, stop);
  });
  // Block after block, so that rounding does not depend on the threads.
  std::unordered_map<LabelId, std::size_t> places;
  std::vector<Measurement> all;
  for (std::vector<Measurement>& some : by_block) {
    for (const Measurement& row : std::exchange(some, {})) {
      const auto [place, is_new] = places.try_emplace(row.id, all.size());
      is_new ? all.push_back(row) : all[place->second].sums.add(row.sums);
    }
  }
  std::ranges::sort(all, {}, &Measurement::id);
  return all;
}

// From a row for each set of overlapping segments to a row for each segment.
std::vector<Measurement> shared_out(const std::vector<Measurement>& sets, const VolumeInfo& labels) {
  std::map<LabelId, Sums> by_id;
  for (const Measurement& set : sets) {
    for (const LabelId id : ids_at(labels, set.id)) by_id[id].add(set.sums);
  }
  std::vector<Measurement> rows;
  rows.reserve(by_id.size());
  for (const auto& [id, sums] : by_id) rows.push_back({id, {}, sums});
  return rows;
}

Box cells_of(const Region& region) {
  return {to_vector(region.origin), to_vector(region.origin) + to_vector(region.size) - 1.0};
}

// The labels of one of the scan's blocks. `to_labels` is between their index spaces.
RowGroups labels_of_block(const VolumeSource& labels, Selection selection, const glm::dmat4& to_labels,
                          const Region& block, const std::stop_token& stop) {
  const Box reach = bounds_in({}, {.index_to_world = to_labels}, cells_of(block));
  const auto box = voxels_in({reach.low - 0.5, reach.high + 0.5}, labels.info().size);
  if (!box) return {};
  const auto rows = std::make_shared<const BoxRows>(labels, selection, *box, stop);
  const std::uint64_t bytes = bytes_of(labels.info().type);
  return [&labels, to_labels, rows, bytes, box = *box](Index3 first, std::span<LabelId> ids) {
    const glm::dvec3 start =
        glm::dvec3(to_labels * glm::dvec4(to_vector(first), 1)) + 0.5 - to_vector(box.origin);
    std::vector<std::byte> stored(ids.size() * bytes);
    std::vector<std::size_t> outside;
    for (std::size_t x = 0; x < ids.size(); ++x) {
      const glm::dvec3 place = start + glm::dvec3(to_labels[0]) * static_cast<double>(x);
      if (glm::any(glm::lessThan(place, glm::dvec3(0.0))) ||
          glm::any(glm::greaterThanEqual(place, to_vector(box.size)))) {
        outside.push_back(x);
        continue;
      }
      const Counts3 voxel(place);
      std::ranges::copy(
          rows->stored(box.origin.y + voxel.y, box.origin.z + voxel.z).subspan(voxel.x * bytes, bytes),
          &stored[x * bytes]);
    }
    decode_label_ids(labels, stored, ids);
    for (const std::size_t x : outside) ids[x] = 0;
  };
}

double interpolated(const Specimen& specimen, glm::dvec3 index, const std::stop_token& stop) {
  const glm::dvec3 last = to_vector(specimen.source->info().size) - 1.0,
                   inside = glm::clamp(index, glm::dvec3(0.0), last);
  if (glm::any(glm::greaterThan(glm::abs(index - inside), glm::dvec3(0.5)))) return NAN;
  const glm::dvec3 low = glm::floor(inside), high = glm::ceil(inside);
  const Region box{as_index(Counts3(low)), as_size(Counts3(high - low + 1.0))};
  BoxRows rows(*specimen.source, specimen.selection, box, stop);
  const auto along_x = [&](double y, double z) {
    const std::span row = rows.values(static_cast<std::uint64_t>(y), static_cast<std::uint64_t>(z));
    return glm::mix(row.front(), row.back(), inside.x - low.x);
  };
  const auto along_y = [&](double z) {
    return glm::mix(along_x(low.y, z), along_x(high.y, z), inside.y - low.y);
  };
  return glm::mix(along_y(low.z), along_y(high.z), inside.z - low.z);
}

}  // namespace

Specimen specimen_of(const Scene& scene, const Sources& sources, const Layer& layer, const Mask& mask) {
  const VoxelRequest request = request_for(scene, sources);
  check_request(request);
  const Layer* labels = label_layer(scene);
  Specimen specimen{request.placed_source(field_of(layer)),
                    request.selection_of(field_of(layer)),
                    scene.crop,
                    mask,
                    {(labels != nullptr ? *labels : scene.layers.front()).channel, scene.step}};
  if (layer.source == 0) return specimen;
  // The crop lies along the scan's axes, so here it is a part of the mask, and a box around that.
  const FieldName first = request.fields.front();
  const VolumeInfo scan = request.placed_source(first)->info_at(request.selection_of(first).frame);
  const VolumeInfo own = specimen.info();
  specimen.crop = no_crop;
  if (scene.crop != no_crop) {
    const Box all = drawn_box(own.size), reach = bounds_in(scan, own, all),
              cut = cut_box(scene.crop, scan.size);
    const Box kept{glm::max(cut.low, reach.low) - 1e-6, glm::min(cut.high, reach.high) + 1e-6};
    const Box bounds = bounds_in(own, scan, kept);
    specimen.crop = {(bounds.low - all.low) / (all.high - all.low),
                     (bounds.high - all.low) / (all.high - all.low)};
    specimen.mask = mask.within(kept);
  }
  specimen.mask = specimen.mask.for_grid(between_grids(own, scan));
  return specimen;
}

SharedSource labels_of(const Scene& scene, const Sources& sources) {
  const Layer* labels = label_layer(scene);
  return request_for(scene, sources)
      .placed_source(field_of(labels != nullptr ? *labels : scene.layers.front()));
}

Selection Specimen::selection_of(const VolumeSource& labels) const {
  const Selection own{in_labels.channel, own_step(labels.info(), in_labels.frame)};
  check_selection(labels.info(), own);
  return own;
}

VolumeInfo Specimen::placed(const VolumeSource& labels) const {
  VolumeInfo own = placed_over(labels.info_at(selection_of(labels).frame), info());
  if (!overlap(own, info())) throw LiesApart(own, info(), true);
  return own;
}

double Measurements::volume_of(const Measurement& row) const {
  return static_cast<double>(row.sums.voxels()) *
         std::abs(glm::determinant(glm::dmat3(volume.index_to_world)));
}

Measurements measure_whole(const Specimen& specimen, const Progress& progress) {
  const auto all = [](const Region&, const std::stop_token&) -> RowGroups {
    return [](Index3, std::span<LabelId> ids) { std::ranges::fill(ids, 1); };
  };
  Measurements table{specimen.info()};
  table.rows = sum_groups(specimen, cropped_voxels(specimen.crop, table.volume.size), all, progress);
  if (table.rows.empty()) throw InputError("The mask leaves no voxel to measure.");
  table.rows.front().id = 0;
  table.rows.front().name =
      specimen.crop == no_crop && specimen.mask.empty() ? "Whole volume" : "What is left";
  return table;
}

Measurements measure_labels(const Specimen& specimen, const SharedSource& labels, const LabelLook& look,
                            const Progress& progress) {
  const SharedSource sets = with_overlaps(labels);
  Measurements table{specimen.info()};
  const Selection selection = specimen.selection_of(*sets);
  const VolumeInfo placed = specimen.placed(*sets);
  const glm::dmat4 to_labels = between_grids(table.volume, placed);
  const auto groups = [&](const Region& block, const std::stop_token& stop) {
    return labels_of_block(*sets, selection, to_labels, block, stop);
  };
  table.rows = sum_groups(specimen, cropped_voxels(specimen.crop, table.volume.size), groups, progress);
  if (!placed.label_sets.empty()) table.rows = shared_out(table.rows, placed);
  if (table.rows.empty())
    throw InputError(fmt::format("No voxel that is measured has a label in {}.", placed.name));
  for (Measurement& row : table.rows) row.name = look.label(row.id).name;
  return table;
}

Measurements measure_regions(const Specimen& specimen, std::span<const Mark> marks,
                             const Progress& progress) {
  Measurements table{specimen.info()};
  const Box crop = cropped_box(specimen.crop, table.volume.size);
  for (std::size_t i = 0; i < marks.size(); ++i) {
    if (!marks[i].is_region()) continue;
    const auto inside = [&](const Region&, const std::stop_token&) -> RowGroups {
      return [&](Index3 first, std::span<LabelId> ids) {
        const glm::dvec3 start = table.volume.to_world(to_vector(first)),
                         step = table.volume.index_to_world[0];
        for (std::size_t x = 0; x < ids.size(); ++x)
          ids[x] = holds(marks[i], start + step * static_cast<double>(x)) ? 1 : 0;
      };
    };
    const Box reach = bounds_in(table.volume, {}, bounds_of(marks[i]));
    const auto region =
        voxels_in({glm::max(reach.low, crop.low), glm::min(reach.high, crop.high)}, table.volume.size);
    const auto found = region ? sum_groups(specimen, *region, inside, progress.share(i, marks.size()))
                              : std::vector<Measurement>();
    table.rows.push_back(
        {table.rows.size() + 1, title_of(marks, i), found.empty() ? Sums() : found.front().sums});
  }
  if (std::ranges::all_of(table.rows, [](const Measurement& row) { return row.sums.voxels() == 0; }))
    throw InputError("No voxel's centre lies in a sphere or a box.");
  return table;
}

Measurements measure_parts(const Specimen& specimen, const Threshold& threshold, const Progress& progress) {
  const Parts parts(*specimen.source, threshold, specimen.mask, Parts::Keep::sums, progress);
  Measurements table{specimen.info()};
  table.rows.reserve(parts.sums().size());
  for (const Sums& sums : parts.sums()) table.rows.push_back({table.rows.size() + 1, {}, sums});
  return table;
}

std::vector<ProfilePoint> line_profile(const Specimen& specimen, const Mark& ruler,
                                       const Progress& progress) {
  constexpr double most_gaps = 4095;
  const VolumeInfo volume = specimen.info();
  const glm::dvec3 from = volume.to_index(ruler.from), to = volume.to_index(ruler.to);
  const auto gaps = static_cast<int>(std::clamp(std::round(2 * glm::distance(from, to)), 1.0, most_gaps));
  std::vector<ProfilePoint> points;
  for (int i = 0; i <= gaps; ++i) {
    const double part = static_cast<double>(i) / gaps;
    progress.advance(part);
    points.push_back({part * glm::distance(ruler.from, ruler.to), glm::mix(ruler.from, ruler.to, part),
                      interpolated(specimen, glm::mix(from, to, part), progress.stop)});
  }
  if (std::ranges::all_of(points, [](const ProfilePoint& point) { return std::isnan(point.value); }))
    throw InputError("The line passes through no voxel with a value.");
  return points;
}

}  // namespace pitchlight
