#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>

#include "render/base/progress.hpp"
#include "render/cache/upload_plan.hpp"

namespace pitchlight {

enum class Pace { full, slow, stepped };

// Stands between the threads that upload and the one that watches: holds the report, and paces and cancels
// the work.
class UploadMonitor {
 public:
  explicit UploadMonitor(Progress progress = {}, Pace pace = Pace::full, UploadTuning tuning = {})
      : progress_(std::move(progress)), tuning_(tuning), pace_(pace) {}

  UploadReport report() const;
  // Rises with every change to the report.
  std::uint64_t revision() const { return revision_; }

  Pace pace() const { return pace_; }
  void set_pace(Pace pace);
  void step();  // Lets one more stage run.

  // The rest is for back ends.

  // Starts the clock and the report, and returns the plan.
  UploadReport begin(const VolumeSource& source, Selection selection, const TexelFormat& format);
  const UploadTuning& tuning() const { return tuning_; }
  const std::stop_token& stop() const { return progress_.stop; }
  double now_ms() const;
  void edit(const std::function<void(UploadReport&)>& change);
  // Called before each stage of each slab. Waits as the pace demands, and throws Cancelled.
  void await_turn();
  // Runs `work` on one thread a lane. The first failure stops all lanes, goes into the report and is thrown
  // here.
  void run_lanes(const std::function<void(int lane)>& work);
  // Hands out the slabs in order. Empty when none is left.
  std::optional<std::size_t> next_slab();
  // Says that a slab can be drawn, and sets `slices` to the count from z = 0 that have all landed.
  void land(std::size_t slab, std::atomic<std::uint64_t>& slices);
  void fail(const std::exception& error);

 private:
  Progress progress_;
  UploadTuning tuning_;
  std::chrono::steady_clock::time_point start_;
  std::atomic<Pace> pace_;
  std::atomic<std::uint64_t> revision_ = 0;
  std::atomic<std::size_t> next_slab_ = 0;
  std::atomic<double> fraction_ = 0;
  std::atomic<bool> abandoned_ = false;

  mutable std::mutex mutex_;
  std::condition_variable_any turn_;
  UploadReport report_;
  std::vector<bool> landed_;
  std::size_t first_missing_ = 0;
  int steps_ = 0;
};

}  // namespace pitchlight
