#pragma once

#include <deque>
#include <future>

#include "render/volume/volume_source.hpp"

namespace pitchlight {

// Reads single voxels of one selection on another thread, since a chunk may take seconds to come. For use
// from one thread.
class VoxelPeeker {
 public:
  ~VoxelPeeker() { clear(); }

  // The voxel alone, as a volume of its own. Null until it has come, and where it cannot be read.
  std::shared_ptr<const VolumeSource> peek(const std::shared_ptr<const VolumeSource>& source,
                                           Selection selection, Index3 voxel);
  bool busy() const;
  void clear();

 private:
  struct Found {
    Index3 voxel;
    std::shared_ptr<const VolumeSource> alone;
  };

  std::deque<Found> found_;  // The latest few.
  std::stop_source stop_;
  std::future<Found> reading_;
};

}  // namespace pitchlight
