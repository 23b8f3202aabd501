#pragma once

#include <string>

#include "render/backend.hpp"

namespace pitchlight {

// Why the scene shows nothing of the volume, and what to do about it. Empty where it shows something.
std::string why_invisible(Backend& backend, const VolumeInfo& volume, const Scene& scene, ImageSize image,
                          std::span<const std::int32_t> label_ids = {});

}  // namespace pitchlight
