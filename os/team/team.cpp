#include "os/team/team.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <sstream>

namespace pitchlight {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Kind = TeamMessage::Kind;

// MPI waits by spinning, which would take a core from the work.
constexpr auto time_between_polls = 1ms;
constexpr auto time_between_reports = 200ms;

}  // namespace

Team::Team(std::unique_ptr<Messenger> messenger)
    : rank_(messenger->rank()), messenger_(std::move(messenger)) {
  if (leads()) dispatcher_.emplace(messenger_->size(), std::bind_front(&Team::deliver, this));
  poller_ = std::jthread(std::bind_front(&Team::poll, this));
}

std::vector<std::string> Team::exchange(const std::string& text, const std::stop_token& stop) {
  std::istringstream all(ask({Kind::offer, 0, text}, stop).text);
  std::vector<std::string> texts;
  for (std::string one; std::getline(all, one, '\0');) texts.push_back(one);
  return texts;
}

bool Team::all_give(const std::string& text, const std::stop_token& stop) {
  return std::ranges::all_of(exchange(text, stop), [&](const std::string& other) { return other == text; });
}

void Team::share(std::uint64_t count, const Work& work, const Progress& progress, const Collect& collect) {
  // An exchange also makes the dispatcher forget the tasks before these.
  if (!all_give(std::to_string(count), progress.stop))
    throw InputError("The ranks do not agree on the size of the job. Each must see the same input.");
  std::stop_source stopping;
  const auto request_stop = [&] { stopping.request_stop(); };
  const std::stop_callback on_cancel(progress.stop, request_stop), on_failure(failed(), request_stop);
  std::exception_ptr first_error;
  const auto guarded = [&](const auto& part) {
    try {
      part();
    } catch (...) {
      if (stopping.request_stop()) first_error = std::current_exception();
    }
  };
  {
    std::jthread follower;
    if (leads())
      follower = std::jthread(guarded, [&] { follow_tasks(count, progress, collect, stopping.get_token()); });
    guarded([&] { work_on_tasks(count, work, stopping.get_token()); });
  }
  if (first_error) std::rethrow_exception(first_error);
  if (stopping.stop_requested()) throw Cancelled();
}

void Team::work_on_tasks(std::uint64_t count, const Work& work, const std::stop_token& stop) {
  std::atomic<Clock::time_point> reported_at = Clock::now();
  const auto report = [&](double fraction) {
    if (Clock::now() - reported_at.load() < time_between_reports) return;
    reported_at = Clock::now();
    tell({Kind::advance, static_cast<std::uint64_t>(1000 * fraction)});
  };
  for (TeamMessage answer; (answer = ask({Kind::ask, count}, stop)).kind == Kind::task;)
    work(answer.number, {stop, report});
}

void Team::follow_tasks(std::uint64_t count, const Progress& progress, const Collect& collect,
                        const std::stop_token& stop) {
  for (std::uint64_t task = 0; task < count;) {
    std::unique_lock lock(mutex_);
    const bool done =
        changed_.wait_for(lock, stop, time_between_reports, [&] { return dispatcher_->is_done(task); });
    const double fraction = dispatcher_->fraction();
    lock.unlock();
    Progress{stop, progress.on_advance}.advance(fraction);
    if (done && collect) collect(task);
    if (done) ++task;
  }
}

std::string Team::leave(const std::string& failure) {
  tell({Kind::leave, 0, failure});
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return !answers_.empty() && answers_.back().kind == Kind::end; });
  std::string first_failure = answers_.back().text;
  lock.unlock();
  poller_ = {};
  messenger_->finish();
  return first_failure;
}

void Team::tell(const TeamMessage& message) {
  const std::scoped_lock lock(mutex_);
  if (!dispatcher_) return messenger_->send(0, message.encoded());
  dispatcher_->take(0, message);
  changed_.notify_all();
}

TeamMessage Team::ask(const TeamMessage& message, const std::stop_token& stop) {
  tell(message);
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop, [&] { return !answers_.empty() || failed_.stop_requested(); });
  if (stop.stop_requested() || failed_.stop_requested()) throw Cancelled();
  TeamMessage answer = std::move(answers_.front());
  answers_.pop_front();
  return answer;
}

void Team::deliver(int to, const TeamMessage& message) {
  if (to == rank_) return accept(message);
  messenger_->send(to, message.encoded());
}

void Team::accept(const TeamMessage& message) {
  if (message.kind == Kind::stop) {
    told_to_stop_ = true;
  } else {
    answers_.push_back(message);
  }
}

void Team::poll(const std::stop_token& stop) {
  for (; !stop.stop_requested(); std::this_thread::sleep_for(time_between_polls)) {
    // The callbacks of a stop take locks of their own, so they run without ours.
    if (receive_all() && failed_.request_stop()) {
      const std::scoped_lock lock(mutex_);
      changed_.notify_all();
    }
  }
}

bool Team::receive_all() {
  const std::scoped_lock lock(mutex_);
  while (const std::optional<Messenger::Received> received = messenger_->receive()) {
    const TeamMessage message = TeamMessage::decoded(received->bytes);
    if (dispatcher_) {
      dispatcher_->take(received->from, message);
    } else {
      accept(message);
    }
    changed_.notify_all();
  }
  return told_to_stop_;
}

}  // namespace pitchlight
