#pragma once

#include <gtest/gtest.h>

#include "app/capture/capture_folder.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace pitchlight::testing {

// `saving` is --save or --capture.
inline trace::Record traced(std::vector<std::string> command, const char* saving = "--save") {
  const Scratch scratch;
  command.insert(command.begin(), {"trace", saving, scratch / "run", "--"});
  const Outcome outcome = run_pitchlight(command);
  trace::Record record = open_trace(scratch / "run").capture.record;
  EXPECT_EQ(outcome.status, record.status);
  return record;
}

}  // namespace pitchlight::testing
