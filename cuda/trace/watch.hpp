#pragma once

#include "cuda/trace/capture.hpp"

namespace pitchlight::trace {

struct CaptureRequest {
  std::filesystem::path voxels;                  // An empty file, by its absolute path.
  std::uint64_t limit = std::uint64_t{2} << 30;  // Bytes in that file.
  std::uint64_t first = 1, last = std::numeric_limits<std::uint64_t>::max();  // The writes to save.
};

// The library that is injected, beside the program or in ../lib/pitchlight. Throws Error, with the remedy,
// where this build has none or CUPTI cannot be loaded.
std::filesystem::path find_injection_library();

// Runs the command to its end under the tracer. It shares our input and output, and is passed SIGTERM and
// SIGHUP. With no request, the result holds only its record.
Capture watch(const std::vector<std::string>& command, const std::filesystem::path& library,
              const std::optional<CaptureRequest>& request = {});

}  // namespace pitchlight::trace
