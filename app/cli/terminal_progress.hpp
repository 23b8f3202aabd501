#pragma once

#include <chrono>
#include <mutex>
#include <stop_token>
#include <string>

#include "os/signals.hpp"
#include "render/base/progress.hpp"

namespace pitchlight::cli {

// Gives the progress of each stage of a command, by its name.
using Stages = std::function<Progress(const std::string& name)>;

// Shows progress on standard error, and turns Ctrl+C and the other ending signals into a cancel.
class TerminalProgress {
 public:
  explicit TerminalProgress(bool shown = true) : shown_(shown) {}
  ~TerminalProgress();

  void cancel() { cancel_.request_stop(); }
  Progress stage(const std::string& name);
  Stages stages() { return std::bind_front(&TerminalProgress::stage, this); }

 private:
  void show(const std::string& name, double fraction);

  bool shown_;
  std::stop_source cancel_;
  std::mutex mutex_;
  std::chrono::steady_clock::time_point shown_at_ = std::chrono::steady_clock::now();
  bool line_open_ = false;
  SignalListener listener_{[this] { cancel(); }};
};

}  // namespace pitchlight::cli
