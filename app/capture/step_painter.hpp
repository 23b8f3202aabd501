#pragma once

#include "app/capture/step_volumes.hpp"
#include "render/cache/voxel_cache.hpp"
#include "render/scene/scene.hpp"

namespace pitchlight {

inline constexpr glm::dvec3 never_written_colour{0.71, 0.58, 0.96}, differs_colour{0.97, 0.3, 0.27};

// A plane of a volume that is normal to an axis.
struct SlicePlace {
  int axis = 2;
  std::uint64_t index = 0;

  ImageSize size_in(Size3 size) const;
  Index3 voxel_at(int column, int row) const;
  bool operator==(const SlicePlace&) const = default;
};

// Draws the snapshots of one captured volume with one look, so that pictures differ only where the voxels do.
class StepPainter {
 public:
  // The look is the one that suits `typical`.
  StepPainter(const Device& device, const MarkedVolume& typical);

  Lease upload(const MarkedVolume& volume) const;
  Image paint(const Lease& volume, ImageSize size, glm::dvec2 turn,
              bool marked) const;  // Yaw and pitch, in radians.
  Image slice(const MarkedVolume& volume, SlicePlace place, bool marked) const;

 private:
  std::shared_ptr<const Device> device_;
  Scene scene_;
  ValueRange window_;
};

// The step whose volume after it shows best what `volume` is meant to hold: the first to write all of it, or
// else the last to write any. Empty if no voxels of it were saved.
std::optional<std::size_t> typical_step(const trace::Capture& capture, std::size_t volume);

}  // namespace pitchlight
