#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "cuda/trace/rows.hpp"

namespace pitchlight::trace {

// The little that the traced process must itself know of its memory, in order to read it. Any thread may
// call.
class Allocations {
 public:
  struct Linear {
    std::uint64_t start = 0;
    copy3d::Memory memory;
  };

  void take(const Event& event);

  std::optional<Linear> holding(std::uint64_t pointer) const;
  std::uint64_t array_of_surface(std::uint64_t surface) const;  // 0 if it is none.

  // The copy or fill, with what lies on each side. Empty if an array cannot be described.
  std::optional<copy3d::Call> call_of(const Event& event) const;

 private:
  mutable std::mutex mutex_;
  std::map<std::uint64_t, Linear> linear_;
  // By handle. Only arrays that the program allocated are followed, since others can vanish unseen.
  std::map<std::uint64_t, std::vector<std::uint64_t>> surfaces_of_arrays_;
};

std::optional<copy3d::Memory> describe_array(std::uint64_t handle);

}  // namespace pitchlight::trace
