#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace pitchlight::testing {

struct Outcome {
  int status = 0;  // 128 plus the signal's number for a program that was killed.
  std::string out, err;
};

// Runs a program from PATH to its end, with no input.
Outcome run(const std::vector<std::string>& words);

// The program beside the test's own executable, as in a packed copy, or else in the folder above it.
std::filesystem::path pitchlight_path();
Outcome run_pitchlight(std::vector<std::string> arguments);

}  // namespace pitchlight::testing
