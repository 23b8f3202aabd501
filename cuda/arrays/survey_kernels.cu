#include "cuda/arrays/survey_kernels.hpp"
#include "cuda/runtime/launch.cuh"

namespace pitchlight::cuda {
namespace {

constexpr unsigned block_threads = 32;

template <class Stored>
struct Row {
  kernel::StridedVoxels voxels;
  std::uint32_t y, z;

  __device__ double operator()(std::uint32_t x) const {
    const std::byte* voxel = voxels.at(x, y, z);
    const double value = voxels.narrow != kernel::Narrow::no
                             ? kernel::widened(*reinterpret_cast<const std::uint16_t*>(voxel), voxels.narrow)
                             : static_cast<double>(*reinterpret_cast<const Stored*>(voxel));
    return std::isfinite(value) ? value : NAN;
  }
};

template <class Stored>
__global__ void take_picks(SurveyedBlock block, const kernel::SurveyPick* picks, int count,
                           kernel::PickedValues* found) {
  const int i = thread_position().x;
  if (i < count)
    found[i] = kernel::picked(Row<Stored>{block.voxels, picks[i].y, picks[i].z}, block.width, picks[i]);
}

template <class Stored>
__global__ void find_rare(SurveyedBlock block, kernel::Ordinary ordinary, int rows,
                          kernel::RareColumns* found) {
  const int row = thread_position().x;
  if (row < rows)
    found[row] = kernel::rare_columns(Row<Stored>{block.voxels, row % block.height, row / block.height},
                                      block.width, ordinary);
}

}  // namespace

void launch_picks(const SurveyedBlock& block, const kernel::SurveyPick* picks, int count,
                  kernel::PickedValues* found, cudaStream_t stream) {
  visit_type(block.type, [&](auto zero) {
    take_picks<decltype(zero)>
        <<<blocks_for(count, block_threads), block_threads, 0, stream>>>(block, picks, count, found);
  });
  check_launch("The survey's kernel");
}

void launch_rare_columns(const SurveyedBlock& block, const kernel::Ordinary& ordinary, int rows,
                         kernel::RareColumns* found, cudaStream_t stream) {
  visit_type(block.type, [&](auto zero) {
    find_rare<decltype(zero)>
        <<<blocks_for(rows, block_threads), block_threads, 0, stream>>>(block, ordinary, rows, found);
  });
  check_launch("The survey's kernel");
}

}  // namespace pitchlight::cuda
