#pragma once

#include <string>
#include <vector>

namespace pitchlight::testing {

// A command line, or a part of one.
using Words = std::vector<std::string>;

inline Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace pitchlight::testing
