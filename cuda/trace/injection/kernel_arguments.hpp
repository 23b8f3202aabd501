#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "cuda/trace/injection/decoders.hpp"

namespace pitchlight::trace {

// The bytes of each argument of a launch that CUDA accepted. Empty where the driver cannot say how long they
// are, as before CUDA 12.4.
std::optional<std::vector<std::string_view>> arguments_of(const Launch& launch);

}  // namespace pitchlight::trace
