#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/scratch.hpp"

namespace pitchlight::testing {

// One parser, with the promises that it keeps for any input.
struct FuzzTarget {
  std::string name;
  std::vector<std::string> seeds;  // Sound inputs.
  // Throws Error for input that is refused. Any other exception is a fault.
  std::function<void(std::string_view input, const Scratch& scratch)> parse;
};

std::vector<FuzzTarget> volume_targets();
std::vector<FuzzTarget> view_targets();
std::vector<FuzzTarget> fuzz_targets();  // Both.

// Returns whether the input was accepted.
bool feed(const FuzzTarget& target, std::string_view input, const Scratch& scratch);

// Throws std::logic_error unless the promise is kept.
void require(bool kept, const char* promise);

}  // namespace pitchlight::testing
