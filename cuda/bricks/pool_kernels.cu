#include "cuda/bricks/pool_kernels.hpp"
#include "cuda/runtime/launch.cuh"

namespace pitchlight::cuda {
namespace {

using kernel::brick_side;
using kernel::Cell;
using kernel::cells_per_brick;
using kernel::Int3;

constexpr int block_threads = 256, slice_voxels = brick_side * brick_side;

// A block for each slice of each brick.
template <class Stored>
__global__ void store_bricks(SlabConversion conversion, BatchSlots batch, cudaSurfaceObject_t pool,
                             BrickResult* results) {
  const int z = static_cast<int>(blockIdx.x), brick = static_cast<int>(blockIdx.y);
  if (z == 0 && threadIdx.x == 0)
    results[brick] = {0, {flip_negative(__float_as_int(INFINITY)), flip_negative(__float_as_int(-INFINITY))}};
  const auto* stored = reinterpret_cast<const kernel::BitsOf<Stored>*>(
      static_cast<char*>(conversion.stored.ptr) +
      (brick * conversion.stored.ysize + z) * conversion.stored.pitch);
  const Int3 corner = batch.stack.corner_of(batch.slots[brick]);
  for (int i = static_cast<int>(threadIdx.x); i < slice_voxels; i += block_threads) {
    const auto bits = conversion.swap ? kernel::swap_bytes(stored[i]) : stored[i];
    write_surface(pool, {corner.x + i % brick_side, corner.y + i / brick_side, corner.z + z},
                  conversion.follows_rule ? kernel::to_texel<Stored>(bits, conversion.rule)
                                          : kernel::to_texel<Stored>(bits));
  }
}

// A thread for each cell. It also sums every 4,096th word of its brick, whose slices are the checksum's rows.
template <class Texel>
__global__ void measure_bricks(cudaTextureObject_t pool, BatchSlots batch,
                               kernel::RangesView::Pair<Texel>* ranges, BrickResult* results) {
  constexpr int per_word = 4 / sizeof(Texel), row_words = slice_voxels / per_word;
  const int cell = thread_position().x;
  const std::uint32_t slot = batch.slots[blockIdx.y];
  const Int3 corner = batch.stack.corner_of(slot);
  const auto fetch = [&](int x, int y, int z) {
    return TexelFetch<Texel>{pool}(corner.x + x, corner.y + y, corner.z + z);
  };
  const auto range = kernel::measure_brick_cell<Texel>(kernel::brick_cell(cell), fetch);
  ranges[std::size_t{slot} * cells_per_brick + cell] = range;

  unsigned long long sum = 0;
  for (int index = cell; index < row_words * brick_side; index += cells_per_brick) {
    const int row = index / row_words, column = index % row_words, first = column * per_word;
    std::uint32_t word = 0;
    for (int i = 0; i < per_word; ++i) {
      const std::uint32_t bits =
          kernel::same_bits<kernel::BitsOf<Texel>>(fetch(first % brick_side + i, first / brick_side, row));
      word |= bits << (8 * sizeof(Texel) * i);
    }
    sum += std::uint64_t{word} * kernel::column_weight(column) * kernel::row_weight(row);
  }
  int low = flip_negative(__float_as_int(range.low)), high = flip_negative(__float_as_int(range.high));
  for (int distance = 16; distance > 0; distance /= 2) {
    sum += __shfl_down_sync(~0U, sum, distance);
    low = min(low, __shfl_down_sync(~0U, low, distance));
    high = max(high, __shfl_down_sync(~0U, high, distance));
  }
  if (threadIdx.x % 32 != 0) return;
  BrickResult& result = results[blockIdx.y];
  atomicAdd(&result.checksum, sum);
  atomicMin(&result.range.low, low);
  atomicMax(&result.range.high, high);
}

__global__ void change_pages(std::uint32_t* words, const kernel::PageChange* changes, int count) {
  const int index = thread_position().x;
  if (index < count) words[changes[index].page] = changes[index].word;
}

// A block for each brick.
__global__ void classify_bricks(const kernel::SlotJob* jobs, kernel::RangesView ranges,
                                kernel::CellRules rules, kernel::TransferView transfer, Cell* cells) {
  __shared__ Cell stages[2][cells_per_brick];
  const kernel::SlotJob job = jobs[blockIdx.x];
  const int first = static_cast<int>(threadIdx.x);
  for (int i = first; i < cells_per_brick; i += block_threads)
    stages[0][i] = kernel::classify_brick_cell(rules, transfer, ranges, job, i);
  for (int axis = 0; axis < 3; ++axis) {
    __syncthreads();
    Cell* to = axis == 2 ? cells + std::size_t{job.slot} * cells_per_brick : stages[1 - axis];
    for (int i = first; i < cells_per_brick; i += block_threads)
      to[i] = kernel::spread_brick_cell(stages[axis % 2], i, axis);
  }
}

}  // namespace

void launch_store_bricks(const SlabConversion& conversion, const BatchSlots& batch, cudaSurfaceObject_t pool,
                         BrickResult* results, cudaStream_t stream) {
  visit_type(conversion.type, [&](auto zero) {
    store_bricks<decltype(zero)>
        <<<dim3(brick_side, batch.count), block_threads, 0, stream>>>(conversion, batch, pool, results);
  });
  check_launch("The kernel that stores bricks");
}

void launch_measure_bricks(const TexelTexture& pool, const BatchSlots& batch, void* ranges,
                           BrickResult* results, cudaStream_t stream) {
  visit_texel(pool.texel, [&](auto zero) {
    measure_bricks<<<dim3(cells_per_brick / block_threads, batch.count), block_threads, 0, stream>>>(
        pool.handle, batch, static_cast<kernel::RangesView::Pair<decltype(zero)>*>(ranges), results);
  });
  check_launch("The kernel that measures bricks");
}

void launch_change_pages(std::uint32_t* words, const kernel::PageChange* changes, std::size_t count,
                         cudaStream_t stream) {
  if (count == 0) return;
  change_pages<<<blocks_for(static_cast<int>(count), block_threads), block_threads, 0, stream>>>(
      words, changes, static_cast<int>(count));
  check_launch("The page table kernel");
}

void launch_classify_bricks(const kernel::SlotJob* jobs, std::size_t count, kernel::RangesView ranges,
                            const kernel::CellRules& rules, const kernel::TransferView& transfer, Cell* cells,
                            cudaStream_t stream) {
  if (count == 0) return;
  classify_bricks<<<static_cast<unsigned>(count), block_threads, 0, stream>>>(jobs, ranges, rules, transfer,
                                                                              cells);
  check_launch("The kernel that classifies bricks");
}

}  // namespace pitchlight::cuda
