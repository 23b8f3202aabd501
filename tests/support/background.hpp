#pragma once

#include <functional>
#include <string>
#include <vector>

#include "os/process.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace pitchlight::testing {

// A program that runs beside the test, and is ended with its owner.
class Background {
 public:
  explicit Background(std::vector<std::string> words);
  ~Background();
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;

  pid_t pid() const { return process_.id(); }
  bool running() { return !process_.poll(); }
  Outcome wait();
  Outcome finish();  // The same, but gives up as wait_until does.
  std::string out() const { return out_.read(); }
  std::string err() const { return err_.read(); }

 private:
  MemoryFile nothing_, out_, err_;
  Process process_;
};

// Throws after two minutes: a limit for a hang, not a measure of speed.
void wait_until(const std::string& what, const std::function<bool()>& condition);

}  // namespace pitchlight::testing
