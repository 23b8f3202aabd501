#pragma once

#include <deque>

#include "cuda/trace/injection/allocations.hpp"
#include "cuda/trace/injection/journal.hpp"

namespace pitchlight::trace {

// Notices when the pinned source of an asynchronous copy changes, from a sample of its bytes. Whether the
// program had waited for the copy by then is for the analyser to say. Any thread may call.
class PinnedWatch {
 public:
  void watch(Event& copy, const Allocations& allocations);  // Gives it a serial if it is watched.
  void report_changes(const Journal& journal);
  void take(const Event& event);  // Forgets the sources that have been read, or are about to be freed.

 private:
  struct Source {
    std::uint64_t serial = 0, stream = 0, allocation = 0;
    Rows rows;
    std::uint64_t fingerprint = 0;
  };

  std::mutex mutex_;
  std::deque<Source> sources_;
  std::uint64_t serial_ = 0;
};

}  // namespace pitchlight::trace
