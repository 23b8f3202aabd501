#include "cuda/draw/grid_kernels.hpp"
#include "cuda/runtime/launch.cuh"

namespace pitchlight::cuda {
namespace {

using kernel::Cell;
using kernel::Int3;
using kernel::SkipGridView;

template <class Texel>
__global__ void measure_cells(TexelTexture texture, SkipGridView grid, int first_layer,
                              kernel::RangesView::Pair<Texel>* ranges, OrderedRange* overall) {
  Int3 cell = thread_position();
  cell.z += first_layer;
  if (cell.x >= grid.size.x || cell.y >= grid.size.y) return;
  const auto range = kernel::measure_cell<Texel>(cell, texture.size, TexelFetch<Texel>{texture.handle});
  ranges[grid.offset_of(cell)] = range;
  // Few cells set a record, so looking first spares nearly all of the atomics.
  const int low = flip_negative(__float_as_int(range.low)), high = flip_negative(__float_as_int(range.high));
  const volatile OrderedRange& so_far = *overall;
  if (low < so_far.low) atomicMin(&overall->low, low);
  if (high > so_far.high) atomicMax(&overall->high, high);
}

__global__ void classify_cells(SkipGridView grid, kernel::CellRules rules, kernel::TransferView transfer,
                               Cell* cells) {
  const Int3 cell = thread_position();
  if (cell.x >= grid.size.x || cell.y >= grid.size.y) return;
  const std::size_t offset = grid.offset_of(cell);
  cells[offset] = kernel::classify_cell(rules, transfer, grid.ranges.at(offset));
}

template <int Axis>
__global__ void spread_cells(SkipGridView grid, bool has_levels, const Cell* __restrict__ from,
                             Cell* __restrict__ to) {
  const Int3 cell = thread_position();
  if (cell.x >= grid.size.x || cell.y >= grid.size.y) return;
  const std::size_t offset = grid.offset_of(cell);
  const int positions[] = {cell.x, cell.y, cell.z}, counts[] = {grid.size.x, grid.size.y, grid.size.z};
  const int pitches[] = {1, grid.size.x, grid.size.x * grid.size.y};
  to[offset] = kernel::spread_cell(from + offset, pitches[Axis], positions[Axis], counts[Axis], has_levels);
}

}  // namespace

void launch_measure_cells(const TexelTexture& texture, Int3 grid_size, void* ranges, OrderedRange* overall,
                          cudaStream_t stream) {
  constexpr dim3 block(16, 8);
  const SkipGridView grid{nullptr, {}, grid_size};
  in_runs_of_slices({texture.size.x, texture.size.y, grid_size.z * kernel::cell_voxels}, kernel::cell_voxels,
                    [&](int first, int slices) {
                      const dim3 blocks(blocks_for(grid_size.x, block.x), blocks_for(grid_size.y, block.y),
                                        slices / kernel::cell_voxels);
                      visit_texel(texture.texel, [&](auto zero) {
                        using Pair = kernel::RangesView::Pair<decltype(zero)>;
                        measure_cells<<<blocks, block, 0, stream>>>(
                            texture, grid, first / kernel::cell_voxels, static_cast<Pair*>(ranges), overall);
                      });
                      check_launch("The range kernel");
                    });
}

void launch_classify_cells(const SkipGridView& grid, const kernel::CellRules& rules,
                           const kernel::TransferView& transfer, Cell* cells, Cell* scratch,
                           cudaStream_t stream) {
  constexpr dim3 block(32, 8);
  const dim3 blocks(blocks_for(grid.size.x, block.x), blocks_for(grid.size.y, block.y), grid.size.z);
  const bool has_levels = rules.peaks.per_value > 0;
  classify_cells<<<blocks, block, 0, stream>>>(grid, rules, transfer, scratch);
  spread_cells<0><<<blocks, block, 0, stream>>>(grid, has_levels, scratch, cells);
  spread_cells<1><<<blocks, block, 0, stream>>>(grid, has_levels, cells, scratch);
  spread_cells<2><<<blocks, block, 0, stream>>>(grid, has_levels, scratch, cells);
  check_launch("A skipping grid kernel");
}

}  // namespace pitchlight::cuda
