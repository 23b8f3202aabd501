#pragma once

#include "cuda/volume_texture.hpp"
#include "render/frame_planner.hpp"

namespace pitchlight::cuda {

// Keeps what the kernels need of one volume beside its texture: the transfer table and the skipping grid. One
// thread at a time.
class VolumeTables {
 public:
  // Allocates all that does not depend on the picture's size. The arguments must outlive it.
  VolumeTables(const Device& device, const VolumeTexture& volume, const VolumeSource& source);

  // Measures the cells and the values, once the whole volume has landed.
  std::shared_ptr<const Contents> survey();

  // Brings the table and the grid up to date on the device's stream, and returns parameters that point at
  // them. Nothing is skipped while `contents` is null.
  kernel::FrameParams prepare(const Scene& scene, const FrameRequest& request, std::uint64_t landed_slices,
                              const std::shared_ptr<const Contents>& contents);

  void sample_plane(const SamplePlane& plane, std::uint64_t landed_slices, std::span<float> values);

 private:
  const Device& device_;
  const VolumeTexture& volume_;
  const VolumeSource& source_;
  FramePlanner planner_;
  DeviceBuffer<kernel::TransferTable> table_;
  DeviceBuffer<std::byte> ranges_;
  DeviceBuffer<kernel::Cell> cells_, scratch_;
  DeviceBuffer<float> samples_;
};

}  // namespace pitchlight::cuda
