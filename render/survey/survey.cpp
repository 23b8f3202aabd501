#include "render/survey/survey.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <random>

#include "render/base/errors.hpp"
#include "render/base/stopwatch.hpp"
#include "render/survey/block_reader.hpp"
#include "render/survey/fill_values.hpp"
#include "render/survey/survey_plan.hpp"

namespace pitchlight {
namespace {

using Points = std::vector<SurveyPoint>;

constexpr std::uint64_t usual_survey_bytes = 64 << 20;

// In the order of the blocks, whichever is done first. Damaged blocks are passed over, so that the rest of
// the volume can be shown, unless all are damaged or a server is slow to refuse each.
template <class Read>
Points from_each(const Blocks& blocks, Read read) {
  constexpr double patience_ms = 10'000;
  constexpr std::size_t few = 2;
  std::vector<Points> parts(blocks.count());
  std::atomic<std::size_t> failures = 0;
  const Stopwatch stopwatch;
  const auto read_part = [&](std::size_t block) {
    try {
      parts[block] = read(block);
    } catch (const InputError&) {
      const std::size_t count = ++failures;
      if (count == parts.size() || (count > few && stopwatch.ms() > patience_ms)) throw;
    }
  };
  // A caller may hold a lock that other tasks wait for.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, parts.size(), read_part); });
  Points all;
  std::size_t count = 0;
  for (const Points& part : parts) count += part.size();
  all.reserve(count);
  for (const Points& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

// One pick from each cell of a lattice: even cover that no periodic pattern lines up with.
Points points_of(const VolumeSource& source, Selection selection, const Blocks& blocks, std::size_t block) {
  constexpr std::uint64_t least_with_faces = 8;  // Across fewer cells, the subject fills the box.
  const auto lattice = lattice_for(source.info().size);
  const auto place = blocks.place_of(block);
  std::array<std::uint64_t, 3> cells{};
  for (int axis = 0; axis < 3; ++axis) {
    std::uint64_t covered = 0;
    for (const Stretch stretch : blocks.along[axis]) covered += stretch.count;
    const std::uint64_t length = blocks.along[axis][place[axis]].count;
    cells[axis] = std::clamp<std::uint64_t>((lattice[axis] * length + covered / 2) / covered, 1, length);
  }
  const auto at_face = [&](int axis, std::uint64_t cell) {
    return lattice[axis] >= least_with_faces &&
           ((place[axis] == 0 && cell == 0) ||
            (place[axis] + 1 == blocks.along[axis].size() && cell + 1 == cells[axis]));
  };
  std::mt19937 random(block);  // The same volume must give the same first picture.
  const auto pick = [&](Stretch cell) {
    return static_cast<std::uint32_t>(cell.first + random() % cell.count);
  };

  const Region region = blocks.region_of(block);
  std::vector<kernel::SurveyPick> picks;
  for (std::uint64_t k = 0; k < cells[2]; ++k) {
    const std::uint32_t z = pick(Stretch{0, region.size.z}.share(k, cells[2]));
    for (std::uint64_t j = 0; j < cells[1]; ++j) {
      const std::uint32_t y = pick(Stretch{0, region.size.y}.share(j, cells[1]));
      for (std::uint64_t i = 0; i < cells[0]; ++i) {
        const Stretch cell = Stretch{0, region.size.x}.share(i, cells[0]);
        picks.push_back({pick(cell), y, z, static_cast<std::uint32_t>(cell.first),
                         static_cast<std::uint32_t>(cell.count)});
      }
    }
  }
  Points points = BlockReader(source, selection, region, is_chunked(source)).points_at(picks);
  for (std::uint64_t i = 0; i < points.size(); ++i) {
    points[i].outermost = at_face(0, i % cells[0]) || at_face(1, i / cells[0] % cells[1]) ||
                          at_face(2, i / cells[0] / cells[1]);
  }
  return points;
}

// Where nearly all of the values lie. Its ends are the wrong way round if there are none.
ValueRange bulk_of(const Points& points) {
  std::vector<double> values;
  values.reserve(points.size());
  for (const SurveyPoint& point : points) {
    if (!std::isnan(point.value)) values.push_back(point.value);
  }
  if (values.empty()) return ValueRange{HUGE_VAL, -HUGE_VAL};
  const auto few = static_cast<std::ptrdiff_t>(values.size() / 300);
  std::ranges::nth_element(values, values.begin() + few);
  const double low = values[few];
  std::ranges::nth_element(values, values.end() - 1 - few);
  return {low, values.end()[-1 - few]};
}

// What is ordinary, where nearly all of the points are one value or noise. Empty where they show more.
std::optional<ValueRange> bare_background(const Points& points) {
  const ValueRange bulk = bulk_of(points);
  if (bulk.width() < 0) return bulk;
  if (bulk.width() > 0 && coherence(points, bulk) > 0.2) return std::nullopt;
  return ValueRange{bulk.at(-0.75), bulk.at(1.75)};
}

Points rare_points_of(const VolumeSource& source, Selection selection, const Region& region,
                      ValueRange ordinary, std::span<const double> fills, std::size_t most) {
  BlockReader reader(source, selection, region, true);
  const std::vector<kernel::SurveyPick> found = reader.rare_picks(
      {ordinary.low, ordinary.high, fills.data(), static_cast<std::uint32_t>(fills.size())});
  if (found.size() <= most) return reader.points_at(found);
  std::vector<kernel::SurveyPick> kept(most);
  for (std::size_t i = 0; i < most; ++i) kept[i] = found[i * (found.size() - 1) / (most - 1)];
  return reader.points_at(kept);
}

void search_for_rare(const VolumeSource& source, Selection selection, ValueRange ordinary, Survey& survey) {
  // An even background is passed over much faster than noise is.
  constexpr std::uint64_t even_bytes = 256 << 20, noisy_voxels = 16 << 20, most_points = 1 << 16;
  const VolumeInfo& info = source.info();
  const Blocks blocks =
      is_chunked(source)
          ? chunks_to_survey(source, usual_survey_bytes)
          : sheets_to_search(info, ordinary.width() > 0 ? noisy_voxels * bytes_of(info.type) : even_bytes);
  survey.rare = from_each(blocks, [&](std::size_t block) {
    return rare_points_of(source, selection, blocks.region_of(block), ordinary, survey.fills,
                          most_points / blocks.count());
  });
  survey.rare_gap = blocks.widest_gap(info.size) + 1.0;
}

// `read` is a level of a volume, and the points count in its own voxels.
Survey survey_blocks(const VolumeSource& read, Selection selection, std::uint64_t chunk_bytes) {
  const Size3 size = read.info().size;
  const Blocks blocks = is_chunked(read) ? chunks_to_survey(read, chunk_bytes) : slabs_to_survey(size);
  const auto [columns, rows, slices] = lattice_for(size);
  // A step may be opened on its first read, under a lock that the other readers would only wait for.
  if (read.info().frames > 1) read_voxel(read, selection, blocks.region_of(0).origin);
  Survey survey{.points = from_each(
                    blocks, [&](std::size_t block) { return points_of(read, selection, blocks, block); }),
                .gap = blocks.widest_gap(size) +
                       glm::dvec3(size.x, size.y, size.z) / glm::dvec3(columns, rows, slices)};
  take_out_fills(survey);
  return survey;
}

// A coarse level averages fine structure away, and its values then say little of those that will be drawn.
std::optional<Survey> truer_survey(const VolumeSource& source, Selection selection, const Survey& coarse) {
  const ValueRange averaged = bulk_of(coarse.points);
  if (!(averaged.width() > 0)) return std::nullopt;  // A few chunks would miss so rare a subject.
  try {
    const Points few = survey_blocks(source, selection, usual_survey_bytes / 8).points;
    const ValueRange own = bulk_of(few);
    if (own.width() > 1.5 * averaged.width() && coherence(few, own) > 0.5)
      return survey_blocks(source, selection, usual_survey_bytes);
  } catch (const InputError&) {
    return std::nullopt;  // The coarse levels can still be shown.
  }
  return std::nullopt;
}

}  // namespace

double coherence(std::span<const SurveyPoint> points, ValueRange range) {
  double count = 0, sum = 0, squares = 0, differences = 0;
  for (const SurveyPoint& point : points) {
    if (!range.holds(point.value) || !range.holds(point.next)) continue;
    const double value = range.fraction_of(point.value), next = range.fraction_of(point.next);
    count += 2;
    sum += value + next;
    squares += value * value + next * next;
    differences += (value - next) * (value - next);
  }
  const double spread = count > 0 ? squares - sum * sum / count : 0;
  return spread > 0 ? 1 - differences / spread : 0;
}

Survey survey_of(const VolumeSource& source, Selection selection) {
  const Level level = level_to_survey(source);
  const VolumeSource& read = level.source ? *level.source : source;
  Survey survey = survey_blocks(read, selection, usual_survey_bytes);
  if (std::optional<Survey> fine = level.source ? truer_survey(source, selection, survey) : std::nullopt) {
    fine->fine_grained = true;
    return *std::move(fine);
  }
  if (const auto ordinary = bare_background(survey.points))
    search_for_rare(read, selection, *ordinary, survey);
  for (Points* points : {&survey.points, &survey.rare}) {
    for (SurveyPoint& point : *points) point.index = glm::dvec3(point.index) * level.scale + level.offset;
  }
  survey.gap *= level.scale;
  survey.rare_gap *= level.scale;
  return survey;
}

}  // namespace pitchlight
