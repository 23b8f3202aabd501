#include "os/kept_threads.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace pitchlight {

class KeptThreads::Thread {
 public:
  bool is_free() const {
    return !ended_.valid() || ended_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }

  std::shared_future<void> start(std::function<void()> task) {
    const std::scoped_lock lock(mutex_);
    ending_ = {};
    ended_ = ending_.get_future();
    task_ = std::move(task);
    given_.notify_one();
    return ended_;
  }

 private:
  void serve(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (given_.wait(lock, stop, [this] { return task_ != nullptr; })) {
      std::exchange(task_, nullptr)();
      ending_.set_value();
    }
  }

  std::mutex mutex_;
  std::condition_variable_any given_;
  std::function<void()> task_;
  std::promise<void> ending_;
  std::shared_future<void> ended_;
  // Last, so that it is joined before the rest goes.
  std::jthread thread_{[this](const std::stop_token& stop) { serve(stop); }};
};

KeptThreads::KeptThreads() = default;

KeptThreads::~KeptThreads() = default;

std::shared_future<void> KeptThreads::start(std::function<void()> task) {
  const auto free = std::ranges::find_if(threads_, &Thread::is_free);
  return (free != threads_.end() ? *free : threads_.emplace_back()).start(std::move(task));
}

}  // namespace pitchlight
