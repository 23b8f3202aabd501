#include "render/volume/shared_work.hpp"

#include <tbb/info.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "render/base/errors.hpp"

namespace pitchlight {
namespace {

constexpr std::int64_t all_shares = 1 << 30;

// What the running helpers of the whole process hold. A helper holds its memory or one core's part of the
// whole, whichever is more.
std::atomic<std::int64_t> shares_taken = 0;  // NOLINT(*-non-const-global-variables)

std::int64_t share_of(std::uint64_t thread_bytes) {
  static const std::int64_t one_core = all_shares / tbb::info::default_concurrency();
  return static_cast<std::int64_t>(std::clamp<std::uint64_t>(thread_bytes, one_core, all_shares));
}

// It leaves as much again for the thread that asks.
bool take(std::int64_t share) {
  std::int64_t taken = shares_taken;
  while (taken + 2 * share <= all_shares) {
    if (shares_taken.compare_exchange_weak(taken, taken + share)) return true;
  }
  return false;
}

class Job {
 public:
  using Work = std::function<void(std::size_t, const std::stop_token&)>;

  Job(std::size_t count, std::int64_t share, const Work& work) : count_(count), share_(share), work_(work) {}

  void run(const std::stop_token& stop) {
    const std::stop_callback pass_on(stop, [this] { stopping_.request_stop(); });
    take_turns();
    wait_for_helpers();
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void take_turns() {
    try {
      for (std::size_t index = next_++; index < count_; index = next_++) {
        if (stopping_.stop_requested()) throw Cancelled();
        if (next_ < count_ && take(share_)) start_helper();
        work_(index, stopping_.get_token());
      }
    } catch (...) {
      if (!failed_.exchange(true)) failure_ = std::current_exception();
      stopping_.request_stop();
    }
  }

  void start_helper() {
    try {
      const std::scoped_lock lock(mutex_);
      helpers_.emplace_back([this] {
        take_turns();
        shares_taken -= share_;
      });
    } catch (const std::system_error&) {
      shares_taken -= share_;  // The host allows no more threads, so those that there are do the work.
    }
  }

  // Meanwhile this thread's core is free for the helpers' own helpers.
  void wait_for_helpers() {
    std::unique_lock lock(mutex_);
    if (helpers_.empty()) return;
    shares_taken -= share_;
    while (!helpers_.empty()) {
      std::thread helper = std::move(helpers_.back());
      helpers_.pop_back();
      lock.unlock();
      helper.join();
      lock.lock();
    }
    shares_taken += share_;
  }

  std::size_t count_;
  std::int64_t share_;
  const Work& work_;
  std::atomic<std::size_t> next_ = 0;
  std::stop_source stopping_;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
  std::mutex mutex_;
  std::vector<std::thread> helpers_;
};

}  // namespace

void share_work(std::size_t count, std::uint64_t thread_bytes, const std::stop_token& stop,
                const std::function<void(std::size_t, const std::stop_token&)>& work) {
  Job(count, share_of(thread_bytes), work).run(stop);
}

}  // namespace pitchlight
