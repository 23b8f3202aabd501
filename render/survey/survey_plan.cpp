#include "render/survey/survey_plan.hpp"

#include <algorithm>
#include <cmath>

namespace pitchlight {
namespace {

using Triple = std::array<std::uint64_t, 3>;

constexpr std::uint64_t longest_row = 8192;

Triple sides_of(Size3 size) {
  return {size.x, size.y, size.z};
}

// `count` of the pieces that an axis is cut into, each from the middle of an equal share.
std::vector<Stretch> spread(std::uint64_t length, std::uint64_t piece, std::uint64_t count) {
  const std::uint64_t pieces = divide_up(length, piece);
  std::vector<Stretch> chosen;
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::uint64_t first = (2 * i + 1) * pieces / (2 * count) * piece;
    chosen.push_back({first, std::min(piece, length - first)});
  }
  return chosen;
}

Blocks spread(Size3 size, Size3 piece, Triple counts, std::uint64_t most) {
  const Triple sides = sides_of(size), piece_sides = sides_of(piece);
  for (int axis = 0; axis < 3; ++axis)
    counts[axis] = std::min({counts[axis], divide_up(sides[axis], piece_sides[axis]), most});
  while (counts[0] * counts[1] * counts[2] > most) --*std::ranges::max_element(counts);
  Blocks blocks;
  for (int axis = 0; axis < 3; ++axis)
    blocks.along[axis] = spread(sides[axis], piece_sides[axis], counts[axis]);
  return blocks;
}

}  // namespace

std::array<std::size_t, 3> Blocks::place_of(std::size_t block) const {
  return {block % along[0].size(), block / along[0].size() % along[1].size(),
          block / along[0].size() / along[1].size()};
}

Region Blocks::region_of(std::size_t block) const {
  const auto [i, j, k] = place_of(block);
  const Stretch x = along[0][i], y = along[1][j], z = along[2][k];
  return {{x.first, y.first, z.first}, {x.count, y.count, z.count}};
}

glm::dvec3 Blocks::widest_gap(Size3 size) const {
  glm::dvec3 gap(0.0);
  for (int axis = 0; axis < 3; ++axis) {
    std::uint64_t end = 0, widest = 0;
    for (const Stretch stretch : along[axis]) {
      widest = std::max(widest, stretch.first - end);
      end = stretch.first + stretch.count;
    }
    gap[axis] = static_cast<double>(std::max(widest, sides_of(size)[axis] - end));
  }
  return gap;
}

Level level_to_survey(const VolumeSource& source) {
  constexpr std::uint64_t large_bytes = 1 << 30, most_voxels = 1 << 21, least_voxels = 1 << 15;
  Level chosen;
  if (source.info().stored_bytes() <= large_bytes) return chosen;
  for (const Level& level : source.levels()) {
    const std::uint64_t voxels = level.source->info().size.voxels();
    if (voxels < least_voxels) break;
    chosen = level;
    if (voxels <= most_voxels) break;
  }
  return chosen;
}

std::array<std::uint64_t, 3> lattice_for(Size3 size) {
  // Few slices, so that a spinning disk seeks little.
  constexpr std::uint64_t most_slices = 32, most_rows = 1024, most_points = 1 << 15;
  const std::uint64_t slices = std::min(size.z, most_slices), in_slice = most_points / slices;
  const auto square = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(in_slice)));
  const std::uint64_t rows = std::min({size.y, most_rows / slices, std::max(square, in_slice / size.x)});
  return {std::min(size.x, in_slice / rows), rows, slices};
}

bool is_chunked(const VolumeSource& source) {
  return source.chunk_size() != Size3{1, 1, 1};
}

Blocks chunks_to_survey(const VolumeSource& source, std::uint64_t usual_bytes) {
  // Large chunks get a larger allowance, since one or two of them say little of the whole.
  constexpr std::uint64_t few_chunks = 9, most_chunks = 512;
  const std::uint64_t most_bytes = 4 * usual_bytes;
  const Size3 size = source.info().size, stated = source.chunk_size();
  const Size3 chunk{std::min(stated.x, size.x), std::min(stated.y, size.y), std::min(stated.z, size.z)};
  const std::uint64_t bytes = chunk.voxels() * bytes_of(source.info().type);
  const std::uint64_t allowed = std::max(usual_bytes / bytes, std::min(few_chunks, most_bytes / bytes));
  return spread(size, chunk, lattice_for(size), std::clamp<std::uint64_t>(allowed, 1, most_chunks));
}

Blocks slabs_to_survey(Size3 size) {
  constexpr std::uint64_t parts_of_long_row = 8;
  Blocks blocks;
  blocks.along[0] = size.x <= longest_row
                        ? std::vector{Stretch{0, size.x}}
                        : spread(size.x, longest_row / parts_of_long_row, parts_of_long_row);
  blocks.along[1] = {{0, size.y}};
  const std::uint64_t slabs = lattice_for(size)[2];
  for (std::uint64_t k = 0; k < slabs; ++k) blocks.along[2].push_back(Stretch{0, size.z}.share(k, slabs));
  return blocks;
}

Blocks sheets_to_search(const VolumeInfo& info, std::uint64_t most_bytes) {
  constexpr std::uint64_t sheet_bytes = 256 << 10, most_sheets = 1 << 14;
  const std::uint64_t width = std::min(info.size.x, longest_row), row_bytes = width * bytes_of(info.type);
  const std::uint64_t bands = divide_up(info.size.y, sheet_bytes / row_bytes);
  const Size3 sheet{width, divide_up(info.size.y, bands), 1};
  return spread(info.size, sheet, sides_of(info.size),
                std::min(most_bytes / (row_bytes * sheet.y), most_sheets));
}

}  // namespace pitchlight
