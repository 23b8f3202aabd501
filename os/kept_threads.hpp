#pragma once

#include <functional>
#include <future>
#include <list>

namespace pitchlight {

// Runs each task at once, on the oldest thread that is free or else on a new one. For use from one thread.
//
// malloc keeps what a thread has freed in that thread's heap, and a new thread takes over any heap that is
// left. So if each task had a new thread, a task's worth of memory would in time lie idle in every heap.
class KeptThreads {
 public:
  KeptThreads();
  ~KeptThreads();  // Waits for the tasks.
  KeptThreads(const KeptThreads&) = delete;
  KeptThreads& operator=(const KeptThreads&) = delete;

  // `task` must not throw. The future is ready once it has ended and let go of what it holds.
  std::shared_future<void> start(std::function<void()> task);

 private:
  class Thread;
  std::list<Thread> threads_;
};

}  // namespace pitchlight
