#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "render/bricks/brick_table.hpp"

namespace pitchlight {

// The threads that bring one field's bricks into its pool, and the table that they share with frames. Any
// thread may call.
class BrickLoader {
 public:
  struct Job {
    const BrickLayout& layout;
    Selection selection;
    TexelFormat format;
    BrickPool& pool;
    std::size_t slots;
    std::size_t batch;  // The most bricks in one copy.
  };

  // `lanes` has a place for each thread, which makes its lane there when it first needs one. They, the layout
  // and the pool must outlive the loader.
  BrickLoader(const Job& job, std::span<std::unique_ptr<BrickLane>> lanes);
  ~BrickLoader();  // Cancels what is being read.
  BrickLoader(const BrickLoader&) = delete;
  BrickLoader& operator=(const BrickLoader&) = delete;

  // These two throw what the device threw on a loading thread.
  Detail ask(const Feedback& feedback, Fetching fetching);
  void load_last_level(const std::stop_token& stop);

  // Returns once nothing is on its way, or else after `patience`.
  void wait(std::chrono::duration<double, std::milli> patience, const std::stop_token& stop = {}) const;

  template <class Reader>
  auto read_table(const Reader& reader) const {
    const std::scoped_lock lock(mutex_);
    return reader(table_);
  }

  BrickReport report() const;

 private:
  struct Worker {
    std::vector<StagedBrick> bricks;  // That it has taken and not yet settled.
    std::stop_source cancel;
  };

  void run(int number, std::unique_ptr<BrickLane>& lane, const std::stop_token& stop);
  void load(Worker& worker, BrickLane& lane, int number);
  template <class Settle>
  void settle(Worker& worker, std::size_t index, const Settle& how);

  Job job_;
  mutable std::mutex mutex_;  // Guards all below.
  mutable std::condition_variable_any work_, progress_;
  BrickTable table_;
  std::vector<Worker> workers_;
  std::deque<BatchRecord> batches_;
  std::uint64_t batch_count_ = 0;
  std::exception_ptr error_;
  std::vector<std::jthread> threads_;  // Last, so that they are joined before the rest goes.
};

}  // namespace pitchlight
