#pragma once

#include <cuda_runtime_api.h>

#include "render/kernel/strided.hpp"
#include "render/kernel/survey_picks.hpp"
#include "render/volume/voxel_type.hpp"

// All pointers are to device memory.
namespace pitchlight::cuda {

struct SurveyedBlock {
  kernel::StridedVoxels voxels;
  VoxelType type;
  std::uint32_t width, height;
};

void launch_picks(const SurveyedBlock& block, const kernel::SurveyPick* picks, int count,
                  kernel::PickedValues* found, cudaStream_t stream);

void launch_rare_columns(const SurveyedBlock& block, const kernel::Ordinary& ordinary, int rows,
                         kernel::RareColumns* found, cudaStream_t stream);

}  // namespace pitchlight::cuda
