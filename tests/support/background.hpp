#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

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

  pid_t pid() const { return pid_; }
  bool running();
  Outcome finish();  // Waits for it.
  std::string out() const { return read_file(scratch_ / "out"); }
  std::string err() const { return read_file(scratch_ / "err"); }

 private:
  Scratch scratch_;
  pid_t pid_ = 0;
  std::optional<int> status_;
};

// Throws after two minutes: a limit for a hang, not a measure of speed.
void wait_until(const std::string& what, const std::function<bool()>& condition);

}  // namespace pitchlight::testing
