#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace pitchlight::trace {

struct CallStack {
  std::string frames;  // The text of a What::site event.
  bool runtime_call = false;
};

// The program's own innermost frames for each site, leaving out CUDA's and ours. Names and lines come from
// binutils' addr2line; without it, or without symbols, a frame is "module+0x1a2b".
std::map<std::uint64_t, std::vector<std::string>> name_sites(
    const std::map<std::uint64_t, CallStack>& stacks);

}  // namespace pitchlight::trace
