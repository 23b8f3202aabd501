#include "render/cache/upload_monitor.hpp"

#include <algorithm>
#include <thread>

namespace pitchlight {

UploadReport UploadMonitor::report() const {
  const std::scoped_lock lock(mutex_);
  return report_;
}

void UploadMonitor::set_pace(Pace pace) {
  const std::scoped_lock lock(mutex_);
  pace_ = pace;
  steps_ = 0;
  turn_.notify_all();
}

void UploadMonitor::step() {
  const std::scoped_lock lock(mutex_);
  pace_ = Pace::stepped;
  ++steps_;
  turn_.notify_all();
}

UploadReport UploadMonitor::begin(const VolumeSource& source, Selection selection,
                                  const TexelFormat& format) {
  start_ = std::chrono::steady_clock::now();
  UploadReport plan = plan_upload(source, selection, format, tuning_);
  // An audience can follow three lanes in slow motion, and one step by step.
  if (pace_ != Pace::full) plan.lanes = std::min(plan.lanes, pace_ == Pace::slow ? 3 : 1);
  plan.state = StepState::in_flight;
  landed_.assign(plan.slabs.size(), false);
  edit([&](UploadReport& report) { report = plan; });
  return plan;
}

double UploadMonitor::now_ms() const {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start_).count();
}

void UploadMonitor::edit(const std::function<void(UploadReport&)>& change) {
  {
    const std::scoped_lock lock(mutex_);
    change(report_);
    ++revision_;
  }
  if (progress_.on_advance) progress_.on_advance(fraction_);
}

void UploadMonitor::await_turn() {
  if (pace_ != Pace::full) {
    std::unique_lock lock(mutex_);
    // About ten seconds for the whole upload, at three stages a slab.
    const std::chrono::duration<double> delay(
        std::min(0.4, 10.0 * report_.lanes / (3.0 * static_cast<double>(report_.slabs.size()))));
    turn_.wait_for(lock, progress_.stop, delay, [&] { return pace_ != Pace::slow || abandoned_; });
    turn_.wait(lock, progress_.stop, [&] { return pace_ != Pace::stepped || steps_ > 0 || abandoned_; });
    steps_ = std::max(steps_ - 1, 0);
  }
  if (progress_.stop.stop_requested() || abandoned_) throw Cancelled();
}

std::optional<std::size_t> UploadMonitor::next_slab() {
  const std::size_t slab = next_slab_++;
  return slab < landed_.size() ? std::optional(slab) : std::nullopt;
}

void UploadMonitor::land(std::size_t slab, std::atomic<std::uint64_t>& slices) {
  edit([&](UploadReport& report) {
    landed_[slab] = true;
    while (first_missing_ < landed_.size() && landed_[first_missing_]) ++first_missing_;
    const bool all = first_missing_ == landed_.size();
    slices = all ? report.size.z : report.slabs[first_missing_].region.origin.z;
    fraction_ = static_cast<double>(first_missing_) / static_cast<double>(landed_.size());
    if (all) report.resident_ms = now_ms();
  });
}

void UploadMonitor::run_lanes(const std::function<void(int)>& work) {
  std::exception_ptr failure;
  const auto run_lane = [&](int lane) {
    try {
      // In slow motion the lanes start a stage apart, as they drift to be at full speed.
      for (int turn = 0; turn < lane && pace_ == Pace::slow; ++turn) await_turn();
      work(lane);
    } catch (const std::exception& error) {
      if (abandoned_.exchange(true)) return;
      failure = std::current_exception();
      fail(error);
      turn_.notify_all();
    }
  };
  {
    const int lanes = report_.lanes;  // Fixed by begin().
    std::vector<std::jthread> threads;
    threads.reserve(lanes);
    for (int lane = 0; lane < lanes; ++lane) threads.emplace_back(run_lane, lane);
  }
  if (failure) std::rethrow_exception(failure);
}

void UploadMonitor::fail(const std::exception& error) {
  edit([&](UploadReport& report) {
    report.state = StepState::failed;
    report.failure = error.what();
  });
}

}  // namespace pitchlight
