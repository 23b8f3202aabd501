#include "render/bricks/survey.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>

#include "render/cache/field.hpp"
#include "render/kernel/grid_building.hpp"

namespace pitchlight {
namespace {

using kernel::cell_voxels;

constexpr Size3 block_cells{64, 8, 8};

template <class Texel>
class Surveyor {
 public:
  using Pair = kernel::RangesView::Pair<Texel>;

  Surveyor(const VolumeSource& source, Selection selection, const TexelFormat& format, Pair* ranges)
      : source_(source),
        selection_(selection),
        format_(format),
        grid_(grid_size(source.info().size)),
        ranges_(ranges) {}

  // Returns whether the block of cells from `first` on holds NaN.
  bool measure(Index3 first, const std::stop_token& stop) {
    const Size3 whole = source_.info().size;
    const auto span = [](std::uint64_t cell, std::uint64_t cells, std::uint64_t voxels) {
      return std::min(cells * cell_voxels + 1, voxels - cell * cell_voxels);
    };
    const Size3 size{span(first.x, block_cells.x, whole.x), span(first.y, block_cells.y, whole.y),
                     span(first.z, block_cells.z, whole.z)};
    stored_.resize(size.voxels() * bytes_of(format_.stored));
    texels_.resize(size.voxels());
    source_.read({{first.x * cell_voxels, first.y * cell_voxels, first.z * cell_voxels}, size}, selection_,
                 stored_, stop);
    convert_to_texels(format_, stored_, std::as_writable_bytes(std::span(texels_)));
    const auto fetch = [&](int x, int y, int z) { return texels_[(z * size.y + y) * size.x + x]; };
    for (std::uint64_t z = 0; z < std::min(block_cells.z, grid_.z - first.z); ++z) {
      for (std::uint64_t y = 0; y < std::min(block_cells.y, grid_.y - first.y); ++y) {
        Pair* row = ranges_ + ((first.z + z) * grid_.y + first.y + y) * grid_.x + first.x;
        for (std::uint64_t x = 0; x < std::min(block_cells.x, grid_.x - first.x); ++x)
          row[x] = kernel::measure_cell<Texel>(to_int3({x, y, z}), to_int3(size), fetch);
      }
    }
    return std::is_floating_point_v<Texel> &&
           std::ranges::any_of(texels_, [](float texel) { return std::isnan(texel); });
  }

 private:
  const VolumeSource& source_;
  Selection selection_;
  const TexelFormat& format_;
  Size3 grid_;
  Pair* ranges_;
  std::vector<std::byte> stored_;
  std::vector<Texel> texels_;
};

}  // namespace

CellSurvey survey_cells(const VolumeSource& source, Selection selection, const TexelFormat& format,
                        const Progress& progress) {
  const Size3 grid = grid_size(source.info().size);
  const Size3 blocks{divide_up(grid.x, block_cells.x), divide_up(grid.y, block_cells.y),
                     divide_up(grid.z, block_cells.z)};
  CellSurvey survey{std::vector<std::byte>(grid.voxels() * 2 * bytes_of(format.texel))};
  visit_texel(format.texel, [&]<class Texel>(Texel) {
    const std::span pairs(reinterpret_cast<kernel::RangesView::Pair<Texel>*>(survey.ranges.data()),
                          grid.voxels());
    std::atomic<std::uint64_t> next = 0;
    std::atomic<bool> has_gaps = false;
    // Blocks are taken in the file's order, so that the cores share the chunks that they decode.
    tbb::parallel_for(0, tbb::this_task_arena::max_concurrency(), [&](int) {
      Surveyor<Texel> surveyor(source, selection, format, pairs.data());
      for (std::uint64_t block = next++; block < blocks.voxels() && !tbb::is_current_task_group_canceling();
           block = next++) {
        progress.advance(static_cast<double>(block) / static_cast<double>(blocks.voxels()));
        if (surveyor.measure({block % blocks.x * block_cells.x, block / blocks.x % blocks.y * block_cells.y,
                              block / (blocks.x * blocks.y) * block_cells.z},
                             progress.stop))
          has_gaps = true;
      }
    });
    survey.has_gaps = has_gaps;
    for (const auto& pair : pairs)
      survey.range = {std::min<float>(survey.range.low, pair.low),
                      std::max<float>(survey.range.high, pair.high)};
  });
  return survey;
}

}  // namespace pitchlight
