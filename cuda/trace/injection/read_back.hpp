#pragma once

#include <chrono>
#include <functional>

#include "cuda/trace/rows.hpp"

namespace pitchlight::trace {

// Waits for the work that is on the stream now. The wait is bounded, since that work may be waiting for the
// very thread that we hold up.
Omission await(std::uint64_t stream, std::chrono::milliseconds patience);

// Hands `rows` to `take` in order, without their padding and a few MiB at a time, until it returns an
// omission. With an `array` they count as if that were tightly packed, and otherwise they are addresses.
Omission read_back(std::uint64_t array, const Rows& rows,
                   const std::function<Omission(std::span<const std::byte>)>& take);

}  // namespace pitchlight::trace
