#pragma once

#include <memory>
#include <span>

#include "io/dicom/planes.hpp"
#include "render/progress.hpp"

namespace pitchlight::io::dicom {

// Decodes the compressed frame of each plane, and returns them end to end in the host's byte order. They must
// all be of one size. Throws InputError for the first that is corrupt or in an unknown encoding.
std::shared_ptr<const Bytes> decode_frames(std::span<const Plane> planes, const Progress& progress);

}  // namespace pitchlight::io::dicom
