#pragma once

#include "cuda/trace/judge/kernel.hpp"
#include "cuda/trace/judge/memory_map.hpp"

namespace pitchlight::trace {

// Notes what a kernel may write, and reports what its arguments show to be wrong. A launch that is given an
// array or a pitched allocation is listed in the ledger, and returned.
std::optional<SeenCall> judge_launch(const Event& launch, const Kernel& kernel, std::string_view arguments,
                                     ProcessState& process, Ledger& ledger);

}  // namespace pitchlight::trace
