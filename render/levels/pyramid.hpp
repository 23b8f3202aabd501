#pragma once

#include "render/kernel/block_pooling.hpp"
#include "render/volume/volume_source.hpp"

namespace pitchlight {

using kernel::Pooling;

inline constexpr std::uint64_t coarsest_side = 118;  // So that two bricks a side hold it.

struct PyramidLevel : Level {
  bool built = false;  // It is worked out from a finer level as it is read, which can take long.
};

// Every level of a volume, the finest first: itself, the file's own levels, and built ones, down to one with
// no side over `coarsest_side`. Each is cheap to read in boxes of 64 voxels a side, in the byte order that it
// states. It reads no voxels.
std::vector<PyramidLevel> pyramid_of(const std::shared_ptr<const VolumeSource>& source, Pooling pooling);

// A quick likeness of the pyramid's last level, with its size and place, to show until that has been built.
// It picks voxels from the coarsest level that is not built, and reads a bounded amount however large that
// is.
std::shared_ptr<const VolumeSource> sketch_of(const std::vector<PyramidLevel>& pyramid);

}  // namespace pitchlight
