#pragma once

#include <memory>

#include "render/backend.hpp"

namespace pitchlight::cpu {

// Holds the volume in host memory and marches it on all cores. Throws OutOfMemory where it cannot fit.
std::unique_ptr<Backend> make_backend(std::shared_ptr<const VolumeSource> source, Selection selection);

}  // namespace pitchlight::cpu
