#pragma once

#include <memory>

#include "render/backend.hpp"

namespace pitchlight::cuda {

class Device;

// Allocates the volume's array and skipping grid. Throws OutOfMemory, or InputError past the device's limits.
std::unique_ptr<Backend> make_backend(std::shared_ptr<Device> device,
                                      std::shared_ptr<const VolumeSource> source, Selection selection);

}  // namespace pitchlight::cuda
