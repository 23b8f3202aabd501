#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>

#include "os/team/dispatcher.hpp"
#include "os/team/messenger.hpp"
#include "render/base/progress.hpp"

namespace pitchlight {

// The processes that share one job, called ranks. Each makes the same calls in the same order, from one
// thread. A call that waits throws Cancelled once its own stop is requested or any rank has failed.
class Team {
 public:
  using Work = std::function<void(std::uint64_t task, const Progress& progress)>;
  using Collect = std::function<void(std::uint64_t task)>;

  explicit Team(std::unique_ptr<Messenger> messenger);

  int rank() const { return rank_; }
  bool leads() const { return rank_ == 0; }
  std::stop_token failed() const { return failed_.get_token(); }

  // Waits for every rank, and returns what each gave, in their order. The text has no null.
  std::vector<std::string> exchange(const std::string& text, const std::stop_token& stop);
  bool all_give(const std::string& text, const std::stop_token& stop);

  // Each task below `count` goes to the first rank that is free, and this returns when all are done.
  // Meanwhile the leader tells `progress` how far the whole team is, and another of its threads calls
  // `collect` for each task in order, as soon as that task is done.
  void share(std::uint64_t count, const Work& work, const Progress& progress, const Collect& collect = {});

  // The last call, with a message if this rank has failed. Waits for every rank, and returns the first such.
  // A rank that ends without it counts as lost, and the launcher then ends the others.
  std::string leave(const std::string& failure);

 private:
  void work_on_tasks(std::uint64_t count, const Work& work, const std::stop_token& stop);
  void follow_tasks(std::uint64_t count, const Progress& progress, const Collect& collect,
                    const std::stop_token& stop);
  void tell(const TeamMessage& message);
  TeamMessage ask(const TeamMessage& message, const std::stop_token& stop);
  void deliver(int to, const TeamMessage& message);
  void accept(const TeamMessage& message);
  void poll(const std::stop_token& stop);
  bool receive_all();  // Returns whether a rank has failed.

  int rank_;
  std::stop_source failed_;
  std::mutex mutex_;  // Guards all below.
  std::condition_variable_any changed_;
  std::unique_ptr<Messenger> messenger_;
  std::optional<Dispatcher> dispatcher_;  // On the leader.
  std::deque<TeamMessage> answers_;
  bool told_to_stop_ = false;
  std::jthread poller_;  // Last, so that it ends before the rest goes.
};

}  // namespace pitchlight
