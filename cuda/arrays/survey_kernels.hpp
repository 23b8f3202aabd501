#pragma once

#include <cuda_runtime_api.h>

#include "cuda/arrays/device_rows.hpp"
#include "render/kernel/survey_picks.hpp"

// All pointers are to device memory.
namespace pitchlight::cuda {

void launch_picks(const DeviceRows& block, const kernel::SurveyPick* picks, int count,
                  kernel::PickedValues* found, cudaStream_t stream);

void launch_rare_columns(const DeviceRows& block, const kernel::Ordinary& ordinary, int rows,
                         kernel::RareColumns* found, cudaStream_t stream);

// The bits of stored values. `slots` and `count` start as zeros.
struct ValueSet {
  std::uint64_t *slots, *found, *count;  // The first two have slots_for(room) each.
  std::uint64_t room;                    // The search ends a little after it has found more than so many.

  PITCHLIGHT_KERNEL static std::uint64_t slots_for(std::uint64_t room) { return 2 * room + (1 << 18) + 2; }
};

void launch_distinct_values(const DeviceRows& block, const ValueSet& set, cudaStream_t stream);

// Of tightly packed texels. It sets `has_gaps` to 1 if any is NaN.
void launch_measure_packed_cells(const void* texels, VoxelType texel, Size3 size, Size3 cells, void* ranges,
                                 int* has_gaps, cudaStream_t stream);

}  // namespace pitchlight::cuda
