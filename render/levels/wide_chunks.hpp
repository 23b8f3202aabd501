#pragma once

#include <memory>

#include "render/volume/volume_source.hpp"

namespace pitchlight {

// An unchunked file in chunks that are wide in x, so that the boxes along a row share their reads.
std::shared_ptr<const VolumeSource> in_wide_chunks(std::shared_ptr<const VolumeSource> source);

// The source behind in_wide_chunks, for a reader of whole rows. Any other source is returned as it is.
std::shared_ptr<const VolumeSource> without_wide_chunks(std::shared_ptr<const VolumeSource> source);

// The least box that is worth reading: a chunk, or a row of a source that has no chunks.
Size3 grain_of(const VolumeSource& source);

}  // namespace pitchlight
