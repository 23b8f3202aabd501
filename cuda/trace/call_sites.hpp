#pragma once

#include <map>
#include <string>
#include <vector>

namespace pitchlight::trace {

// Turns the text of What::site events into the program's own innermost frames, leaving out CUDA's and ours.
// Names and lines come from binutils' addr2line; without it, or without symbols, a frame is "module+0x1a2b".
std::map<std::uint64_t, std::vector<std::string>> name_sites(
    const std::map<std::uint64_t, std::string>& stacks);

}  // namespace pitchlight::trace
