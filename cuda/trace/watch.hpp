#pragma once

#include "cuda/trace/record.hpp"

namespace pitchlight::trace {

// The library that is injected, beside the program or in ../lib/pitchlight. Throws Error, with the remedy,
// where this build has none or CUPTI cannot be loaded.
std::filesystem::path find_injection_library();

// Runs the command to its end under the tracer. It shares our input and output, and is passed SIGTERM and
// SIGHUP.
Record watch(const std::vector<std::string>& command, const std::filesystem::path& library);

}  // namespace pitchlight::trace
