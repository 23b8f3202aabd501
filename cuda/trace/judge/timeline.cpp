#include "cuda/trace/judge/timeline.hpp"

#include <fmt/core.h>

namespace pitchlight::trace {
namespace {

using copy3d::End;

constexpr std::uint64_t most_runs = 1'000'000;  // So that the timeline stays small enough to be read again.

void place_rows(const Transfer& transfer, const Event* source, MemoryMap& memory, Write& write) {
  const copy3d::Call& call = transfer.call;
  const LinearAllocation* linear = memory.holding(transfer.event.dst.pointer);
  const std::uint64_t origin = linear != nullptr ? transfer.event.dst.pointer - linear->start : 0;
  write.written = write.meant = rows_of(call, End::dst, origin);
  if (source != nullptr) write.source_rows = {write.written.size, 0, source->pitch, source->size};
  const copy3d::Memory &from = call.src.memory, &to = call.dst.memory;
  write.from_host = from.space == copy3d::Space::pageable || from.space == copy3d::Space::pinned;
  if (from.capacity && !overruns(call, End::src))
    write.source_capacity = from.capacity->value() - rows_of(call, End::src).start;
  if (!transfer.misplaces_rows) return;
  copy3d::Call right = call;
  right.dst.pitch = to.pitch;
  if (to.size.depth > 1) right.dst.ysize = to.size.height;
  if (transfer.is_flat()) {
    right.extent = {to.row().value(), call.extent.x / to.row().value(), 1};
    if (source != nullptr) write.source_rows = Rows::packed(right.extent);
  }
  if (right.extent.x <= to.pitch.value() && (right.extent.z == 1 || right.extent.y <= right.dst.ysize))
    write.meant = rows_of(right, End::dst, origin);
}

}  // namespace

void Timeline::take_snapshot(const Event& snapshot, std::string_view runs) {
  Saved saved(runs.size() / sizeof(Run));
  if (!saved.empty()) std::memcpy(saved.data(), runs.data(), saved.size() * sizeof(Run));
  snapshots_[snapshot.thread].push_back({snapshot, std::move(saved)});
}

void Timeline::add(const SeenCall& call, Ledger& ledger) {
  add_step(call, std::nullopt, ledger);
}

// Writes that were saved have room of their own, so that a choice of late ones is not crowded out.
void Timeline::add_step(const SeenCall& call, std::optional<Write> write, Ledger& ledger) {
  const bool saved = write && !(write->before.empty() && write->after.empty());
  if (write) last_seen_[write->volume] = write->after;
  if (write) runs_ += write->before.size() + write->source.size() + write->after.size();
  if (saved ? writes_saved_ >= most_steps / 2 || runs_ > most_runs
            : capture_.steps.size() - writes_saved_ >= most_steps / 2) {
    ++calls_left_out_;
    if (write) forgotten_.insert(write->volume);
    return;
  }
  writes_saved_ += saved ? 1 : 0;
  if (write && write->omission != Omission::none) ++omissions_[write->omission];
  if (write && forgotten_.contains(write->volume)) write->written_unseen = true;
  capture_.steps.push_back({ledger.index_of(call), std::move(write)});
}

std::size_t Timeline::volume_of(Allocation& allocation) {
  if (!allocation.volume) {
    const bool is_array = allocation.memory.is_array();
    allocation.volume = capture_.volumes.size();
    capture_.volumes.push_back(
        {fmt::format("{} {}", is_array ? "array" : "pitched buffer", ++(is_array ? arrays_ : buffers_)),
         is_array,
         {.bits = 0},
         rows_of(allocation.memory)});
  }
  return *allocation.volume;
}

std::optional<Write> Timeline::write_of(std::span<const Snapshot> snapshots, std::uint32_t part,
                                        Allocation* target) {
  std::optional<Write> write;
  if (target == nullptr || target->memory.pitch == copy3d::Bytes{}) return write;
  if (!target->volume && capture_.volumes.size() >= most_steps) return write;
  for (const auto& [event, saved] : snapshots) {
    if (event.part != part) continue;
    if (!write)
      write = {
          .volume = volume_of(*target), .number = event.serial, .written_unseen = target->written_unseen};
    (event.role == Role::before   ? write->before
     : event.role == Role::source ? write->source
                                  : write->after) = saved;
    write->omission = std::max(write->omission, event.omission);
  }
  return write;
}

// cudaMallocPitch knows nothing of slices, but a 3D copy says how many rows one has.
void Timeline::learn_slice_height(const Transfer& transfer, MemoryMap& memory) {
  for (const End end : transfer.ends()) {
    const LinearAllocation* linear = memory.holding(transfer.place(end).pointer);
    const std::uint64_t height = transfer.place(end).ysize;
    if (linear == nullptr || !linear->volume || transfer.call.extent.z < 2 || height == 0) continue;
    Rows& rows = capture_.volumes.at(*linear->volume).rows;
    if (rows.size.z == 1 && rows.size.y % height == 0)
      rows = {{rows.size.x, height, rows.size.y / height}, 0, rows.row_step, rows.row_step * height};
  }
}

void Timeline::add_copies(std::span<const Transfer> transfers, MemoryMap& memory, Ledger& ledger) {
  if (transfers.empty()) return;
  const std::vector<Snapshot> snapshots = std::move(snapshots_[transfers.front().event.thread]);
  snapshots_.erase(transfers.front().event.thread);
  for (const Transfer& transfer : transfers) {
    std::optional<Write> write = write_of(snapshots, transfer.event.part, memory.behind(transfer.event.dst));
    const auto source = std::ranges::find_if(snapshots, [&](const Snapshot& snapshot) {
      return snapshot.event.part == transfer.event.part && snapshot.event.role == Role::source &&
             !snapshot.saved.empty();
    });
    if (write && transfer.accepted && !transfer.call.empty() && !transfer.event.in_graph &&
        transfer.arrays_known)
      place_rows(transfer, source != snapshots.end() ? &source->event : nullptr, memory, *write);
    if (write && write->source_rows.size != write->meant.size) write->source_rows = {};
    if (write && write->source_rows.bytes() == 0) write->source.clear();
    add_step(transfer.seen, std::move(write), ledger);
    if (transfer.accepted) learn_slice_height(transfer, memory);
  }
}

void Timeline::add_launch(const Event& launch, const SeenCall& call, MemoryMap& memory, Ledger& ledger) {
  const auto snapshots = snapshots_.extract(launch.thread);
  if (!snapshots) return add(call, ledger);
  for (const Snapshot& snapshot : snapshots.mapped()) {
    std::optional<Write> write = write_of({&snapshot, 1}, 0, memory.array(snapshot.event.handle));
    if (write) {
      write->written_unseen = true;
      write->before = last_seen_[write->volume];
    }
    add_step(call, std::move(write), ledger);
  }
}

void Timeline::learn_from(const MemoryMap& memory) {
  const auto learn = [&](const Allocation& allocation, Filter filter) {
    if (!allocation.volume) return;
    CapturedVolume& volume = capture_.volumes.at(*allocation.volume);
    if (allocation.format.bits != 0 && volume.rows.size.x % allocation.format.size().value() == 0)
      volume.format = allocation.format;
    volume.filter = filter;
  };
  for (const auto& entry : memory.linear) learn(entry.second, Filter::no_texture);
  for (const auto& entry : memory.arrays) learn(entry.second, entry.second.filter);
}

Capture Timeline::finish(Record record) {
  for (const auto& [omission, count] : omissions_)
    record.notes.push_back(fmt::format("The capture lacks voxels of {}, because {}.",
                                       counted(count, "write", "writes"), reason_for(omission)));
  if (calls_left_out_ > 0) {
    record.notes.push_back(
        fmt::format("The timeline was full, so it lacks {}. Choose later writes with --capture-writes.",
                    counted(calls_left_out_, "call", "calls")));
  }
  capture_.record = std::move(record);
  return capture_;
}

}  // namespace pitchlight::trace
