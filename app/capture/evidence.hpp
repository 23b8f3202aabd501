#pragma once

#include "app/capture/saved_voxels.hpp"

namespace pitchlight {

// Looks at a capture's voxels. It adds findings to the record, and gives pitched buffers the type that their
// contents seem to have.
void add_evidence(trace::Capture& capture, const io::Bytes& voxels);

}  // namespace pitchlight
