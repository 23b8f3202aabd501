#pragma once

#include <chrono>

namespace pitchlight {

// Hands freed memory back to the system. malloc keeps whatever lies below a block in use, so a program that
// lives long and allocates in ever new sizes, as a resized window does, would grow without leaking.
class HeapTrimmer {
 public:
  // Call it when nobody waits. It acts only now and then, since pages are slow to touch again.
  void trim_if_due();

 private:
  std::chrono::steady_clock::time_point due_;
};

}  // namespace pitchlight
