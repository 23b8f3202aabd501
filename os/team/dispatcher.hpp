#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace pitchlight {

struct TeamMessage {
  enum class Kind : char {
    // To the dispatcher:
    offer = 'o',    // `text` is for every rank.
    ask = 'a',      // For one of `number` tasks. The rank's last one is done.
    advance = 'p',  // The rank has done `number` thousandths of its task.
    leave = 'l',    // `text` is why the rank failed, if it did.
    // From it:
    offers = 'O',  // `text` has each rank's offer, ended by a null.
    task = 'T',    // `number`
    all_done = 'D',
    stop = 'S',  // A rank has failed.
    end = 'E',   // Every rank has left. `text` is the first failure, if there was one.
  };

  Kind kind = Kind::stop;
  std::uint64_t number = 0;
  std::string text;

  std::string encoded() const;
  static TeamMessage decoded(const std::string& bytes);
};

// The part of rank 0 that answers every rank, its own included.
class Dispatcher {
 public:
  using Send = std::function<void(int to, const TeamMessage&)>;

  Dispatcher(int ranks, Send send) : ranks_(ranks), send_(std::move(send)) {}

  void take(int from, const TeamMessage& message);

  // Of the tasks that are being shared now, or were last.
  double fraction() const;
  bool is_done(std::uint64_t task) const;

 private:
  struct Rank {
    std::string offer;
    std::optional<std::uint64_t> task;
    std::uint64_t thousandths = 0;
  };

  void take_offer(int from, const std::string& text);
  void take_ask(int from, std::uint64_t count);
  void take_leave(const std::string& failure);
  void send_to_all(const TeamMessage& message);

  std::vector<Rank> ranks_;
  Send send_;
  std::size_t waiting_ = 0, left_ = 0;  // Ranks.
  std::uint64_t count_ = 0, next_ = 0, thousandths_ = 0;
  std::set<std::uint64_t> under_way_;
  std::string failure_;
};

}  // namespace pitchlight
