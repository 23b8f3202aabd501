#pragma once

#include "cuda/trace/judge/copy_judge.hpp"
#include "cuda/trace/judge/kernel.hpp"
#include "cuda/trace/judge/timeline.hpp"
#include "os/process.hpp"

namespace pitchlight::trace {

// Turns the journal's events into a record, and a timeline if it is asked to. It needs no GPU.
class Analyser {
 public:
  explicit Analyser(bool with_timeline = false) {
    if (with_timeline) timeline_.emplace();
  }

  void take(const Event& event, const std::string& text, std::string_view data = {});
  Capture finish(const std::vector<std::string>& command, Ending ending);

 private:
  void take_memory_event(const Event& event, const std::string& text, ProcessState& process);
  void take_launch(const Event& event, const std::string& symbol, std::string_view arguments,
                   ProcessState& process);
  void end_call(int thread, int status, Fate fate);
  void retire(ProcessState& process);

  Ledger ledger_;
  std::optional<Timeline> timeline_;
  std::map<int, ProcessState> processes_;
  std::map<int, std::vector<std::pair<Event, std::string>>>
      under_way_;                          // The copies that each thread is inside.
  std::map<std::string, Kernel> kernels_;  // By symbol.
};

}  // namespace pitchlight::trace
