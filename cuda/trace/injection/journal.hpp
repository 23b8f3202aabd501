#pragma once

#include <mutex>
#include <string_view>
#include <unordered_set>

#include "cuda/trace/event.hpp"

namespace pitchlight::trace {

// Appends events to the file that `pitchlight trace` is reading, from any thread of any process. Nothing is
// buffered, so nothing is lost in a crash.
class Journal {
 public:
  explicit Journal(int descriptor) : descriptor_(descriptor) {}

  void write(Event event, std::string_view text, std::string_view data = {}) const;

  // A number for the caller's stack. The stack itself is written the first time that it is seen.
  std::uint64_t current_site();

 private:
  int descriptor_;
  std::mutex mutex_;
  std::unordered_set<std::uint64_t> sites_;
};

}  // namespace pitchlight::trace
