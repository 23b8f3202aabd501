#include "os/heap_trimmer.hpp"

#include <malloc.h>

namespace pitchlight {

void HeapTrimmer::trim_if_due() {
  constexpr std::chrono::seconds interval(2);
  const auto now = std::chrono::steady_clock::now();
  if (now < due_) return;
  due_ = now + interval;
  malloc_trim(0);
}

}  // namespace pitchlight
