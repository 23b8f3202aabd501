#pragma once

#include "cuda/volume_texture.hpp"
#include "render/frame_planner.hpp"

namespace pitchlight::cuda {

// Draws one volume's texture, keeping its transfer table and skipping grid on the device. One thread at a
// time.
class Renderer {
 public:
  // Allocates all that does not depend on the picture's size. `device` and `volume` must outlive it.
  Renderer(const Device& device, const VolumeTexture& volume, const VolumeSource& source);

  // Measures the cells and the values, once the whole volume has landed. Skipping starts from then on.
  Statistics survey();
  void forget_contents();

  // Brings the table and the grid up to date on the device's stream, and returns parameters that point at
  // them.
  kernel::FrameParams prepare(const Scene& scene, const FrameRequest& request, std::uint64_t landed_slices);

  FrameTimes render(const Scene& scene, const FrameRequest& request, std::uint64_t landed_slices,
                    PixelTarget target);
  void sample_plane(const SamplePlane& plane, std::uint64_t landed_slices, std::span<float> values);

 private:
  int rows_per_launch(int width) const;

  const Device& device_;
  const VolumeTexture& volume_;
  FramePlanner planner_;
  std::optional<Contents> contents_;
  DeviceBuffer<kernel::TransferTable> table_;
  DeviceBuffer<std::byte> ranges_;
  DeviceBuffer<kernel::Cell> cells_, scratch_;
  DeviceBuffer<Rgba8> pixels_;  // For targets in host memory.
  DeviceBuffer<float> samples_;
  Event march_start_, march_end_;
};

}  // namespace pitchlight::cuda
