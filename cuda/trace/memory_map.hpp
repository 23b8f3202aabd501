#pragma once

#include "cuda/trace/ledger.hpp"

namespace pitchlight::trace {

struct LinearAllocation {
  std::uint64_t start = 0;
  copy3d::Memory memory;  // Its "elements" are bytes. It has a pitch only if CUDA chose one.

  // The pitch at which a copy last wrote it. If that is not the real one, `doubt` waits for a read to settle
  // it.
  copy3d::Bytes written_pitch;
  std::optional<std::pair<SeenCall, copy3d::Finding>> doubt;
};

struct ArrayAllocation {
  copy3d::Format format;
  copy3d::Memory memory;
  std::size_t axes = 3;
  std::optional<SeenCall> made_by;
  copy3d::Triple written;  // The furthest byte, row and slice that copies have reached.
};

// What one process has allocated.
struct MemoryMap {
  std::map<std::uint64_t, LinearAllocation> linear;
  std::map<std::uint64_t, ArrayAllocation> arrays;

  // Null where the tracer has not seen it made.
  LinearAllocation* holding(std::uint64_t pointer) {
    auto after = linear.upper_bound(pointer);
    if (after == linear.begin()) return nullptr;
    LinearAllocation& allocation = (--after)->second;
    return pointer - allocation.start < allocation.memory.capacity->value() ? &allocation : nullptr;
  }
  ArrayAllocation* array(std::uint64_t handle) {
    const auto found = arrays.find(handle);
    return found == arrays.end() || found->second.format.bits == 0 ? nullptr : &found->second;
  }
};

}  // namespace pitchlight::trace
