#pragma once

#include <future>
#include <thread>

#include "app/engine/export/export.hpp"

namespace pitchlight {

// Long work in the background, such as an export. Destroying it cancels it, and waits.
class Job {
 public:
  using Work = std::function<void(const Progress&)>;

  // `wake` is called from the job's thread as it advances and when it ends.
  Job(Work work, std::function<void()> wake);

  double fraction() const { return fraction_; }
  void cancel() { thread_.request_stop(); }
  bool ended() const { return outcome_.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }
  void take_outcome() { outcome_.get(); }  // Throws what the work threw.

 private:
  std::atomic<double> fraction_ = 0;
  std::future<void> outcome_;
  std::jthread thread_;
};

Job::Work export_work(Lease lease, SceneFile file, ExportOptions options);

}  // namespace pitchlight
