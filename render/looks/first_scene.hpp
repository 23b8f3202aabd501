#pragma once

#include "render/scene/scene.hpp"
#include "render/survey/statistics.hpp"

namespace pitchlight {

// The scene in which one channel of a volume is first shown, with the whole box in view.
Scene first_scene(const VolumeInfo& volume, const ValueSample& values, std::uint64_t channel = 0);

}  // namespace pitchlight
