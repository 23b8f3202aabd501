#pragma once

#include "cuda/trace/judge/transfer.hpp"

namespace pitchlight::trace {

// Notes what the accepted copies or fills of one call write and when, and reports reads that come too early.
void follow_copies(std::span<const Transfer> transfers, ProcessState& process, Ledger& ledger);

// The pinned source of the copy with this serial has changed.
void judge_changed_source(std::uint64_t serial, ProcessState& process, Ledger& ledger);

}  // namespace pitchlight::trace
