#pragma once

#include <cuda_runtime_api.h>

#include "cuda/arrays/device_rows.hpp"
#include "render/base/value_range.hpp"
#include "render/kernel/tally.hpp"

// The kernels behind DeviceVoxels' functions of the same names. All pointers are to device memory.
namespace pitchlight::cuda {

void launch_mark_within(const DeviceRows& box, ValueRange range, std::uint64_t* words, cudaStream_t stream);

struct RunGroups {
  const kernel::GroupRun* runs;
  std::uint64_t run_count;
  const std::uint32_t* numbers;  // Tightly packed, on `grid`. Null where the runs name their groups.
  kernel::OtherGrid grid;
};

// The tallies start as zeros.
void launch_tallies(const DeviceRows& box, const RunGroups& groups, kernel::Tally* tallies,
                    cudaStream_t stream);

void launch_crossings(const DeviceRows& box, const kernel::LatticeEdge* edges, std::uint64_t count,
                      double level, float* found, cudaStream_t stream);

void launch_values_near(const DeviceRows& box, const kernel::BoxPoint* points, std::uint64_t count,
                        bool interpolate, double* found, cudaStream_t stream);

}  // namespace pitchlight::cuda
