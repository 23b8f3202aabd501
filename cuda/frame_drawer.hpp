#pragma once

#include "cuda/device.hpp"
#include "cuda/light_fields.hpp"
#include "render/resident.hpp"

namespace pitchlight::cuda {

// Launches the kernels of planned frames, and owns what they need beside the volumes. One thread at a time.
class FrameDrawer {
 public:
  // `device` must outlive it.
  FrameDrawer(const Device& device, Size3 voxels) : device_(device), voxels_(voxels) {}

  FrameTimes draw(StackPlan& plan, const StackHandles& textures, PixelTarget target);

 private:
  int rows_per_launch(const StackPlan& plan) const;
  void launch_bands(const StackPlan& plan, const StackHandles& textures, const LightHandles& fields,
                    Rgba8* pixels) const;

  const Device& device_;
  Size3 voxels_;
  std::optional<LightFields> fields_;  // From the first frame with shadows or occlusion.
  DeviceBuffer<kernel::ListedLabel> listed_;
  DeviceBuffer<Rgba8> pixels_;  // For targets in host memory.
  Event march_start_, march_end_;
};

}  // namespace pitchlight::cuda
