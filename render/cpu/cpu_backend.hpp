#pragma once

#include <memory>

#include "render/backend.hpp"

namespace pitchlight::cpu {

// Packets use vector instructions where the scene allows it. One by one is the source that the GPU runs too.
enum class Rays { in_packets, one_by_one };

// Holds the volume in host memory and marches it on all cores. Throws OutOfMemory where it cannot fit.
std::unique_ptr<Backend> make_backend(std::shared_ptr<const VolumeSource> source, Selection selection,
                                      Rays rays = Rays::in_packets);

}  // namespace pitchlight::cpu
