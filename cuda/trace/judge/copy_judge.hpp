#pragma once

#include "cuda/trace/judge/transfer.hpp"

namespace pitchlight::trace {

enum class Fate { returned, crashed, cut_off };

// Lists the copies or fills of one call in the ledger, with what is wrong with their numbers.
void judge_copies(std::span<Transfer> transfers, Fate fate, MemoryMap& memory, Ledger& ledger);

}  // namespace pitchlight::trace
