#include "cuda/arrays/each_voxel.cuh"
#include "cuda/arrays/survey_kernels.hpp"
#include "render/kernel/grid_building.hpp"
#include "render/kernel/texel.hpp"

namespace pitchlight::cuda {
namespace {

constexpr unsigned block_threads = 32;

template <class Stored>
struct Row {
  const DeviceRows& rows;
  std::uint64_t y, z;

  __device__ double operator()(std::uint32_t x) const { return rows.value_at<Stored>({x, y, z}); }
};

template <class Stored>
__global__ void take_picks(DeviceRows block, const kernel::SurveyPick* picks, int count,
                           kernel::PickedValues* found) {
  const int i = thread_position().x;
  if (i < count)
    found[i] = kernel::picked(Row<Stored>{block, picks[i].y, picks[i].z},
                              static_cast<std::uint32_t>(block.size.x), picks[i]);
}

template <class Stored>
__global__ void find_rare(DeviceRows block, kernel::Ordinary ordinary, int rows, kernel::RareColumns* found) {
  const int row = thread_position().x;
  if (row < rows)
    found[row] = kernel::rare_columns(Row<Stored>{block, row % block.size.y, row / block.size.y},
                                      static_cast<std::uint32_t>(block.size.x), ordinary);
}

// Each thread may add one value to a set that has no more room.
static_assert(most_voxel_blocks * voxel_block_threads <= 1 << 18);

template <class Stored>
struct Collecting {
  DeviceRows rows;
  ValueSet set;

  __device__ std::uint64_t key_at(Index3 at) const {
    return kernel::same_bits<kernel::BitsOf<Stored>>(rows.at<Stored>(at));
  }

  __device__ void operator()(Index3 at, std::uint64_t /*place*/) const {
    const auto word = [](std::uint64_t* own) { return reinterpret_cast<unsigned long long*>(own); };
    const std::uint64_t key = key_at(at);
    if (at.x > 0 && key == key_at({at.x - 1, at.y, at.z})) return;
    // 0 marks a free slot, so that value has the first to itself, and is held there as 1.
    const std::uint64_t others = ValueSet::slots_for(set.room) - 1, held = key == 0 ? 1 : key;
    for (std::uint64_t slot = key == 0 ? 0 : 1 + (key * 0x9e3779b97f4a7c15U >> 20U) % others;;
         slot = 1 + slot % others) {
      if (set.slots[slot] == held || *static_cast<volatile std::uint64_t*>(set.count) > set.room) return;
      const std::uint64_t before = atomicCAS(word(set.slots + slot), 0, held);
      if (before == 0) set.found[atomicAdd(word(set.count), 1)] = key;
      if (before == 0 || before == held) return;
    }
  }
};

template <class Texel>
struct MeasuringCells {
  const Texel* texels;
  kernel::Int3 size;
  kernel::RangesView::Pair<Texel>* ranges;
  int* has_gaps;

  __device__ void operator()(Index3 cell, std::uint64_t place) const {
    const auto fetch = [this](int x, int y, int z) {
      const Texel texel = texels[(z * size.y + y) * size.x + x];
      if (std::isnan(static_cast<float>(texel))) *has_gaps = 1;
      return texel;
    };
    ranges[place] = kernel::measure_cell<Texel>(
        {static_cast<int>(cell.x), static_cast<int>(cell.y), static_cast<int>(cell.z)}, size, fetch);
  }
};

}  // namespace

void launch_distinct_values(const DeviceRows& block, const ValueSet& set, cudaStream_t stream) {
  visit_type(block.type, [&]<class Stored>(Stored) {
    launch_for_each(block.size, Collecting<Stored>{block, set}, stream);
  });
}

void launch_measure_packed_cells(const void* texels, VoxelType texel, Size3 size, Size3 cells, void* ranges,
                                 int* has_gaps, cudaStream_t stream) {
  const kernel::Int3 voxels{static_cast<int>(size.x), static_cast<int>(size.y), static_cast<int>(size.z)};
  visit_texel(texel, [&]<class Texel>(Texel) {
    launch_for_each(cells,
                    MeasuringCells<Texel>{static_cast<const Texel*>(texels), voxels,
                                          static_cast<kernel::RangesView::Pair<Texel>*>(ranges), has_gaps},
                    stream);
  });
}

void launch_picks(const DeviceRows& block, const kernel::SurveyPick* picks, int count,
                  kernel::PickedValues* found, cudaStream_t stream) {
  visit_type(block.type, [&](auto zero) {
    take_picks<decltype(zero)>
        <<<blocks_for(count, block_threads), block_threads, 0, stream>>>(block, picks, count, found);
  });
  check_launch("The survey's kernel");
}

void launch_rare_columns(const DeviceRows& block, const kernel::Ordinary& ordinary, int rows,
                         kernel::RareColumns* found, cudaStream_t stream) {
  visit_type(block.type, [&](auto zero) {
    find_rare<decltype(zero)>
        <<<blocks_for(rows, block_threads), block_threads, 0, stream>>>(block, ordinary, rows, found);
  });
  check_launch("The survey's kernel");
}

}  // namespace pitchlight::cuda
