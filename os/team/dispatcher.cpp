#include "os/team/dispatcher.hpp"

#include <fmt/core.h>

#include <utility>

namespace pitchlight {

using Kind = TeamMessage::Kind;

std::string TeamMessage::encoded() const {
  return fmt::format("{}{} {}", static_cast<char>(kind), number, text);
}

TeamMessage TeamMessage::decoded(const std::string& bytes) {
  return {static_cast<Kind>(bytes.at(0)), std::stoull(bytes.substr(1)), bytes.substr(bytes.find(' ') + 1)};
}

void Dispatcher::take(int from, const TeamMessage& message) {
  if (message.kind == Kind::leave) return take_leave(message.text);
  if (!failure_.empty()) return;
  if (message.kind == Kind::offer) return take_offer(from, message.text);
  if (message.kind == Kind::ask) return take_ask(from, message.number);
  thousandths_ += message.number - std::exchange(ranks_.at(from).thousandths, message.number);
}

void Dispatcher::take_offer(int from, const std::string& text) {
  ranks_.at(from).offer = text;
  if (++waiting_ < ranks_.size()) return;
  waiting_ = 0;
  next_ = count_ = 0;
  TeamMessage all{Kind::offers};
  for (const Rank& rank : ranks_) all.text += rank.offer + '\0';
  send_to_all(all);
}

void Dispatcher::take_ask(int from, std::uint64_t count) {
  Rank& rank = ranks_.at(from);
  if (rank.task) under_way_.erase(*std::exchange(rank.task, std::nullopt));
  thousandths_ -= std::exchange(rank.thousandths, 0);
  count_ = count;
  if (next_ < count_) {
    under_way_.insert(rank.task.emplace(next_++));
    send_(from, {Kind::task, *rank.task});
  } else if (++waiting_ == ranks_.size()) {
    waiting_ = 0;
    send_to_all({Kind::all_done});
  }
}

void Dispatcher::take_leave(const std::string& failure) {
  if (!failure.empty() && failure_.empty()) {
    failure_ = failure;
    send_to_all({Kind::stop});
  }
  if (++left_ == ranks_.size()) send_to_all({Kind::end, 0, failure_});
}

void Dispatcher::send_to_all(const TeamMessage& message) {
  for (int rank = 0; rank < std::ssize(ranks_); ++rank) send_(rank, message);
}

double Dispatcher::fraction() const {
  const double done =
      static_cast<double>(next_ - under_way_.size()) + static_cast<double>(thousandths_) / 1000;
  return count_ == 0 ? 0 : done / static_cast<double>(count_);
}

bool Dispatcher::is_done(std::uint64_t task) const {
  return task < next_ && !under_way_.contains(task);
}

}  // namespace pitchlight
