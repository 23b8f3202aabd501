#include "render/volume/survey.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <random>

#include "render/base/errors.hpp"
#include "render/base/stopwatch.hpp"
#include "render/volume/fill_values.hpp"
#include "render/volume/survey_plan.hpp"

namespace pitchlight {
namespace {

using Points = std::vector<SurveyPoint>;

constexpr std::uint64_t most_held_bytes = 32 << 20, usual_survey_bytes = 64 << 20;

// The rows of one block. A chunk is decoded whole anyway, so it is read at once unless it is huge.
class BlockReader {
 public:
  BlockReader(const VolumeSource& source, Selection selection, const Region& block, bool at_once)
      : source_(source), selection_(selection), block_(block), values_(block.size.x) {
    const std::uint64_t bytes = block.size.voxels() * bytes_of(source.info().type);
    holds_all_ = at_once && bytes <= most_held_bytes;
    stored_ = std::make_unique_for_overwrite<std::byte[]>(holds_all_ ? bytes : row_bytes());
    if (holds_all_) source.read(block, selection, {stored_.get(), bytes});
  }

  // Both count from the block's corner, and are valid until the next call.
  std::span<const std::byte> stored_row(std::uint64_t y, std::uint64_t z) {
    if (holds_all_) return {&stored_[(z * block_.size.y + y) * row_bytes()], row_bytes()};
    const Index3 corner = block_.origin;
    source_.read({{corner.x, corner.y + y, corner.z + z}, {block_.size.x, 1, 1}}, selection_,
                 {stored_.get(), row_bytes()});
    return {stored_.get(), row_bytes()};
  }

  std::span<const double> physical(std::span<const std::byte> row) {
    decode_physical(source_, row, values_);
    return values_;
  }

 private:
  std::uint64_t row_bytes() const { return block_.size.x * bytes_of(source_.info().type); }

  const VolumeSource& source_;
  Selection selection_;
  Region block_;
  bool holds_all_ = false;
  std::unique_ptr<std::byte[]> stored_;
  std::vector<double> values_;
};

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

SurveyPoint point_in(std::span<const double> row, Stretch cell, std::uint64_t x) {
  SurveyPoint point{.value = row[x],
                    .next = row[x + 1 < row.size() ? x + 1 : x - std::min<std::uint64_t>(x, 1)],
                    .low = HUGE_VAL,
                    .high = -HUGE_VAL};
  for (const double value : row.subspan(cell.first, cell.count)) {
    point.low = std::min(point.low, value);
    point.high = std::max(point.high, value);
  }
  if (point.low > point.high) point.low = point.high = NAN;
  return point;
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
  const auto pick = [&](Stretch cell) { return cell.first + random() % cell.count; };

  const Region region = blocks.region_of(block);
  BlockReader reader(source, selection, region, is_chunked(source));
  Points points;
  points.reserve(cells[0] * cells[1] * cells[2]);
  for (std::uint64_t k = 0; k < cells[2]; ++k) {
    const std::uint64_t z = pick(Stretch{0, region.size.z}.share(k, cells[2]));
    for (std::uint64_t j = 0; j < cells[1]; ++j) {
      const std::uint64_t y = pick(Stretch{0, region.size.y}.share(j, cells[1]));
      const std::span row = reader.physical(reader.stored_row(y, z));
      for (std::uint64_t i = 0; i < cells[0]; ++i) {
        const Stretch cell = Stretch{0, region.size.x}.share(i, cells[0]);
        const std::uint64_t x = pick(cell);
        SurveyPoint& point = points.emplace_back(point_in(row, cell, x));
        point.index = glm::vec3(region.origin.x + x, region.origin.y + y, region.origin.z + z);
        point.outermost = at_face(0, i) || at_face(1, j) || at_face(2, k);
      }
    }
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

// Of each row with values that stand out, the first, the middle one and the last.
Points rare_points_of(const VolumeSource& source, Selection selection, const Region& region,
                      ValueRange ordinary, std::span<const double> fills, std::size_t most) {
  const std::uint64_t rows = std::min(region.size.y * region.size.z,
                                      most_held_bytes / (region.size.x * bytes_of(source.info().type)));
  const auto stands_out = [&](double value) {
    return (value < ordinary.low || value > ordinary.high) && std::ranges::count(fills, value) == 0;
  };
  BlockReader reader(source, selection, region, true);
  Points found;
  std::vector<std::uint64_t> columns;
  std::vector<std::byte> plain;  // The last row with nothing in it, since an even background repeats.
  for (std::uint64_t row = 0; row < rows; ++row) {
    const std::uint64_t y = row % region.size.y, z = row / region.size.y;
    const std::span stored = reader.stored_row(y, z);
    if (!plain.empty() && std::memcmp(plain.data(), stored.data(), stored.size()) == 0) continue;
    const std::span values = reader.physical(stored);
    columns.clear();
    for (std::uint64_t x = 0; x < values.size(); ++x) {
      if (stands_out(values[x])) columns.push_back(x);
    }
    if (columns.empty()) {
      plain.assign(stored.begin(), stored.end());
      continue;
    }
    const std::size_t count = std::min<std::size_t>(columns.size(), 3);
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint64_t x = columns[i * (columns.size() - 1) / std::max<std::size_t>(count - 1, 1)];
      found.push_back(point_in(values, {x, 1}, x));
      found.back().index = glm::vec3(region.origin.x + x, region.origin.y + y, region.origin.z + z);
    }
  }
  if (found.size() <= most) return found;
  Points kept;
  for (std::size_t i = 0; i < most; ++i) kept.push_back(found[i * (found.size() - 1) / (most - 1)]);
  return kept;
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
