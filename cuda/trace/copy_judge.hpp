#pragma once

#include "cuda/trace/memory_map.hpp"

namespace pitchlight::trace {

enum class Fate { returned, crashed, cut_off };

// Lists one copy in the ledger with what is wrong with it, and notes in `memory` what it wrote.
void judge_copy(const Event& copy, const std::string& function, Fate fate, MemoryMap& memory, Ledger& ledger);

}  // namespace pitchlight::trace
