#pragma once

#include "render/kernel/strided.hpp"
#include "render/volume/volume_info.hpp"

namespace pitchlight::cuda {

// What a kernel needs to read some voxels in device memory. An array has no slope, intercept or padding.
struct DeviceRows {
  kernel::StridedVoxels voxels;
  VoxelType type;
  Size3 size;

#ifdef __CUDACC__
  template <class Stored>
  __device__ Stored at(Index3 place) const {
    const std::byte* voxel = voxels.at(static_cast<std::int64_t>(place.x), static_cast<std::int64_t>(place.y),
                                       static_cast<std::int64_t>(place.z));
    if constexpr (std::is_same_v<Stored, float>) {
      if (voxels.narrow != kernel::Narrow::no)
        return kernel::widened(*reinterpret_cast<const std::uint16_t*>(voxel), voxels.narrow);
    }
    return *reinterpret_cast<const Stored*>(voxel);
  }

  // NaN for what is not finite.
  template <class Stored>
  __device__ double value_at(Index3 place) const {
    const auto value = static_cast<double>(at<Stored>(place));
    return std::isfinite(value) ? value : NAN;
  }
#endif
};

}  // namespace pitchlight::cuda
