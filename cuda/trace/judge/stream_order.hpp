#pragma once

#include <map>

#include "cuda/trace/event.hpp"

namespace pitchlight::trace {

// A piece of work, as its place in its stream.
struct Moment {
  std::uint64_t stream = 0, count = 0;
};

// Which work of one process is certain to finish before which. In doubt it assumes an order: what one host
// thread has waited for counts for all, and so does a wait for one device.
class StreamOrder {
 public:
  void take(const Event& event);  // Those about streams, events and waiting.
  Moment enqueue(const Event& work);
  void finish(Moment latest);  // The host has waited for it.
  void finish_all();

  bool precedes(Moment earlier, Moment latest) const;  // `latest` is the last work on its stream.
  bool is_done(Moment work) const;

 private:
  using Clock = std::map<std::uint64_t, std::uint64_t>;  // How much of each stream's work comes first.
  struct Stream {
    Clock clock;
    bool blocks = true;  // It takes turns with the legacy default stream.
  };

  std::map<std::uint64_t, Stream> streams_;
  std::map<std::uint64_t, Clock> events_;
  Clock host_;
};

}  // namespace pitchlight::trace
