#include "app/engine/numbers/measuring.hpp"

#include <fmt/core.h>
#include <glm/matrix.hpp>
#include <glm/vector_relational.hpp>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "app/engine/measure/marks.hpp"
#include "render/select/box_labels.hpp"
#include "render/volume/crop.hpp"

namespace pitchlight {
namespace {

using BlockSums =
    std::function<std::vector<BoxLabels::LabelSums>(const Region& block, const std::stop_token& stop)>;

// Of those that the mask leaves, as the id 0.
std::vector<BoxLabels::LabelSums> sum_chosen(const Specimen& specimen, BoxBits chosen,
                                             const std::stop_token& stop) {
  const std::vector<kernel::GroupRun> runs = (chosen &= specimen.mask.left_in(chosen.box())).runs();
  if (runs.empty()) return {};
  return {{0, BoxValues(*specimen.source, specimen.selection, chosen.box(), stop).sums(runs, 1).front()}};
}

// In order of id.
std::vector<Measurement> sum_groups(const Specimen& specimen, const Region& region, const BlockSums& sums_of,
                                    const Progress& progress) {
  const RowBlocks blocks(*specimen.source, region);
  std::vector<std::vector<BoxLabels::LabelSums>> by_block(blocks.count());
  blocks.share(progress, [&](std::size_t index, const std::stop_token& stop) {
    by_block[index] = sums_of(blocks[index], stop);
  });
  // Block after block, so that rounding does not depend on the threads.
  std::unordered_map<LabelId, std::size_t> places;
  std::vector<Measurement> all;
  for (auto& some : by_block) {
    for (const auto& [id, sums] : std::exchange(some, {})) {
      const auto [place, is_new] = places.try_emplace(id, all.size());
      is_new ? all.push_back({id, {}, sums}) : all[place->second].sums.add(sums);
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

double interpolated(const Specimen& specimen, glm::dvec3 index, const std::stop_token& stop) {
  const glm::dvec3 last = to_vector(specimen.source->info().size) - 1.0,
                   inside = glm::clamp(index, glm::dvec3(0.0), last);
  if (glm::any(glm::greaterThan(glm::abs(index - inside), glm::dvec3(0.5)))) return NAN;
  const glm::dvec3 low = glm::floor(inside), high = glm::ceil(inside);
  const Region box{as_index(Counts3(low)), as_size(Counts3(high - low + 1.0))};
  return BoxValues(*specimen.source, specimen.selection, box, stop).interpolated(inside);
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
  const auto all = [&](const Region& block, const std::stop_token& stop) {
    return sum_chosen(specimen, {block, true}, stop);
  };
  Measurements table{specimen.info()};
  table.rows = sum_groups(specimen, cropped_voxels(specimen.crop, table.volume.size), all, progress);
  if (table.rows.empty()) throw InputError("The mask leaves no voxel to measure.");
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
  const auto groups = [&](const Region& block,
                          const std::stop_token& stop) -> std::vector<BoxLabels::LabelSums> {
    const Box reach = bounds_in({}, {.index_to_world = to_labels}, cells_of(block));
    const auto box = voxels_in({reach.low - 0.5, reach.high + 0.5}, placed.size);
    if (!box) return {};
    BoxValues values(*specimen.source, specimen.selection, block, stop);
    return BoxLabels(*sets, selection, *box, stop).sums(values, specimen.mask.left_in(block), to_labels);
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
    const auto mark_row = [&](Index3 first, std::span<std::uint8_t> chosen) {
      const glm::dvec3 start = table.volume.to_world(to_vector(first)), step = table.volume.index_to_world[0];
      for (std::size_t x = 0; x < chosen.size(); ++x)
        chosen[x] = holds(marks[i], start + step * static_cast<double>(x)) ? 1 : 0;
    };
    const auto inside = [&](const Region& block, const std::stop_token& stop) {
      return sum_chosen(specimen, {block, mark_row}, stop);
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
