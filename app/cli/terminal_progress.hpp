#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <thread>

#include "render/progress.hpp"

namespace pitchlight::cli {

// Shows progress on standard error, and turns Ctrl+C into a cancel, so that no partial file is left.
// Make it before any other thread: they inherit the blocked signals that it waits for.
class TerminalProgress {
 public:
  TerminalProgress();
  ~TerminalProgress();

  Progress stage(const std::string& name);

 private:
  void show(const std::string& name, double fraction);

  std::stop_source cancel_;
  std::mutex mutex_;
  std::chrono::steady_clock::time_point shown_at_ = std::chrono::steady_clock::now();
  bool line_open_ = false;
  std::jthread listener_;
};

}  // namespace pitchlight::cli
