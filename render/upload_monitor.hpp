#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>

#include "render/progress.hpp"
#include "render/upload_plan.hpp"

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
  // Slices from z = 0 that have all landed.
  std::uint64_t landed_slices() const { return landed_slices_; }

  Pace pace() const { return pace_; }
  void set_pace(Pace pace);
  void step();  // Lets one more stage run.

  // The rest is for back ends.

  // Starts the clock and the report, and returns the plan.
  UploadReport begin(const VolumeSource& source, Selection selection);
  const UploadTuning& tuning() const { return tuning_; }
  double now_ms() const;
  void edit(const std::function<void(UploadReport&)>& change);
  // Called before each stage of each slab. Waits as the pace demands, and throws Cancelled.
  void await_turn();
  // Runs `work(lane, next_slab)` on one thread a lane; `next_slab()` hands out slabs in order, and is empty
  // when there are none left. The first failure stops all lanes, goes into the report and is thrown here.
  using NextSlab = std::function<std::optional<std::size_t>()>;
  void run_lanes(const std::function<void(int lane, const NextSlab& next_slab)>& work,
                 const std::function<void(std::uint64_t slices)>& on_landed);
  void fail(const std::exception& error);

 private:
  void land(std::size_t slab, const std::function<void(std::uint64_t slices)>& on_landed);

  Progress progress_;
  UploadTuning tuning_;
  std::chrono::steady_clock::time_point start_;
  std::atomic<Pace> pace_;
  std::atomic<std::uint64_t> revision_ = 0, landed_slices_ = 0;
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
