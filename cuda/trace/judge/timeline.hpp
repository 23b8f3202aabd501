#pragma once

#include <set>

#include "cuda/trace/judge/transfer.hpp"

namespace pitchlight::trace {

// Puts the calls of a captured run in order, each with the snapshots that were taken for it.
class Timeline {
 public:
  void take_snapshot(const Event& snapshot, std::string_view runs);  // Kept for its thread's next call.
  void add(const SeenCall& call, Ledger& ledger);
  void add_copies(std::span<const Transfer> transfers, MemoryMap& memory, Ledger& ledger);
  void add_launch(const Event& launch, const SeenCall& call, MemoryMap& memory, Ledger& ledger);
  bool has_snapshots(int thread) const { return snapshots_.contains(thread); }
  void learn_from(const MemoryMap& memory);  // What later calls have shown of its volumes.

  Capture finish(Record record);

 private:
  struct Snapshot {
    Event event;
    Saved saved;
  };

  void add_step(const SeenCall& call, std::optional<Write> write, Ledger& ledger);
  std::size_t volume_of(Allocation& allocation);
  std::optional<Write> write_of(std::span<const Snapshot> snapshots, std::uint32_t part, Allocation* target);
  void learn_slice_height(const Transfer& transfer, MemoryMap& memory);

  Capture capture_;
  std::map<int, std::vector<Snapshot>> snapshots_;
  std::uint64_t calls_left_out_ = 0, runs_ = 0, writes_saved_ = 0;
  std::map<Omission, std::uint64_t> omissions_;
  std::uint64_t arrays_ = 0, buffers_ = 0;
  std::map<std::size_t, Saved> last_seen_;  // Each volume after its latest write, and so before a kernel.
  std::set<std::size_t> forgotten_;         // The volumes of writes that found no room.
};

}  // namespace pitchlight::trace
