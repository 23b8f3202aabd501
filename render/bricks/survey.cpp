#include "render/bricks/survey.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>

#include "render/cache/field.hpp"
#include "render/kernel/grid_building.hpp"
#include "render/volume/boxes.hpp"
#include "render/volume/device_voxels.hpp"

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
    const Region region{{first.x * cell_voxels, first.y * cell_voxels, first.z * cell_voxels}, size};
    const Size3 cells = common_part({first, block_cells}, {{}, grid_}).size;
    found_.resize(cells.voxels());
    const std::span bytes = std::as_writable_bytes(std::span(found_));
    const DeviceVoxels* device = source_.on_device();
    const bool has_gaps = device != nullptr ? device->measure_cells(region, selection_, format_, cells, bytes)
                                            : measure_on_host(region, cells, stop);
    for (std::uint64_t row = 0; row < cells.y * cells.z; ++row) {
      std::copy_n(
          &found_[row * cells.x], cells.x,
          ranges_ + ((first.z + row / cells.y) * grid_.y + first.y + row % cells.y) * grid_.x + first.x);
    }
    return has_gaps;
  }

 private:
  bool measure_on_host(const Region& region, Size3 cells, const std::stop_token& stop) {
    const Size3 size = region.size;
    stored_.resize(size.voxels() * bytes_of(format_.stored));
    texels_.resize(size.voxels());
    source_.read(region, selection_, stored_, stop);
    convert_to_texels(format_, stored_, std::as_writable_bytes(std::span(texels_)));
    const auto fetch = [&](int x, int y, int z) { return texels_[(z * size.y + y) * size.x + x]; };
    for (std::uint64_t row = 0; row < cells.y * cells.z; ++row) {
      for (std::uint64_t x = 0; x < cells.x; ++x)
        found_[row * cells.x + x] =
            kernel::measure_cell<Texel>(to_int3({x, row % cells.y, row / cells.y}), to_int3(size), fetch);
    }
    return std::is_floating_point_v<Texel> &&
           std::ranges::any_of(texels_, [](float texel) { return std::isnan(texel); });
  }

  const VolumeSource& source_;
  Selection selection_;
  const TexelFormat& format_;
  Size3 grid_;
  Pair* ranges_;
  std::vector<std::byte> stored_;
  std::vector<Texel> texels_;
  std::vector<Pair> found_;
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
