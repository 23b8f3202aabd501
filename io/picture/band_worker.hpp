#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "render/base/image.hpp"

namespace pitchlight {

// Hands bands to a writer on a thread of its own, so that the next ones can be drawn meanwhile. If it is
// destroyed before it is done, the rest are dropped and `finish` is not called.
class BandWorker {
 public:
  BandWorker(std::function<void(const Image&)> take, std::function<void()> finish);

  // Each throws what the writer has thrown.
  void push(Image band);  // Waits while too many are queued.
  void close();           // No more will come.
  void wait();            // Closes it, and returns when it has finished.

 private:
  void run(const std::stop_token& stop);

  std::function<void(const Image&)> take_;
  std::function<void()> finish_;
  std::mutex mutex_;  // Guards all below.
  std::condition_variable_any changed_;
  std::deque<Image> bands_;
  std::size_t pixels_ = 0;
  bool closed_ = false, ended_ = false;
  std::exception_ptr error_;
  std::jthread thread_;  // Last, so that it ends before the rest goes.
};

}  // namespace pitchlight
