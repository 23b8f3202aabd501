#pragma once

#include "app/capture/saved_voxels.hpp"

namespace pitchlight {

// The raw guesser's best type among those in which the bytes look like a picture. Empty if there is none.
std::optional<io::VoxelCoding> likely_coding(const std::vector<io::SampleBlock>& blocks);

// Where the bytes make no sense in the array's format, and do in another.
std::optional<copy3d::Finding> type_mismatch(const std::vector<io::SampleBlock>& blocks,
                                             copy3d::Format format);

}  // namespace pitchlight
