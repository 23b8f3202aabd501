#include "cuda/trace/judge/copy_effects.hpp"

#include "copy3d/rules/refusals.hpp"

namespace pitchlight::trace {
namespace {

using copy3d::End;
using copy3d::Space;

constexpr std::uint64_t most_parameter_bytes = 4096;  // An upload this small may hold a pitch.
constexpr std::size_t most_pinned_reads = 64;

Rows rows_in_allocation(const Transfer& transfer, End end, MemoryMap& memory) {
  const std::uint64_t pointer = transfer.place(end).pointer;
  const LinearAllocation* linear = memory.holding(pointer);
  return rows_of(transfer.call, end, linear != nullptr ? pointer - linear->start : 0);
}

bool is_whole(const Rows& rows, const copy3d::Memory& memory) {
  return rows.bytes() >=
         (memory.pitch != copy3d::Bytes{} ? rows_of(memory).bytes() : memory.capacity->value());
}

void note_contents(const Transfer& transfer, MemoryMap& memory) {
  const copy3d::Call& call = transfer.call;
  if (ArrayAllocation* array = memory.array(transfer.event.dst.array);
      array != nullptr && !refusal_of(call)) {
    const copy3d::Triple at = call.dst.position;
    array->coverage.add({(call.x_unit() * at.x).value(), at.y, at.z}, rows_of(call, End::dst).size);
    array->last_copy = transfer.seen;
  }
  const bool small_upload = !transfer.is_fill() && transfer.is_flat() &&
                            call.extent.x <= most_parameter_bytes &&
                            transfer.event.kind != copy3d::Kind::device_to_host;
  if (!small_upload) return;
  for (auto& entry : memory.linear) entry.second.pitch_may_be_uploaded = true;
}

void follow_read(const Transfer& transfer, Moment moment, ProcessState& process, Ledger& ledger) {
  const Allocation* source = process.memory.behind(transfer.event.src);
  if (source == nullptr) return;
  const Rows rows = rows_in_allocation(transfer, End::src, process.memory);
  if (const auto race =
          source->writers.race_with_copy(rows, is_whole(rows, source->memory), moment, process.order))
    ledger.report(transfer.seen, *race);
  if (transfer.event.serial == 0 || process.opaque_work_pending ||
      source->writers.any_unfinished(process.order))
    return;
  process.pinned_reads[transfer.event.serial] = {transfer.seen, moment, transfer.event.src.pointer};
  if (process.pinned_reads.size() > most_pinned_reads)
    process.pinned_reads.erase(process.pinned_reads.begin());
}

// CUDA may return from a blocking copy a little early. Taking it as done only hides races.
bool blocks_host(const Transfer& transfer) {
  return !transfer.is_fill() &&
         (!transfer.event.asynchronous || transfer.call.dst.memory.space == Space::pageable ||
          (transfer.call.dst.memory.space == Space::pinned &&
           transfer.call.src.memory.space != Space::device && !transfer.call.src.memory.is_array()));
}

}  // namespace

void follow_copies(std::span<const Transfer> transfers, ProcessState& process, Ledger& ledger) {
  for (const Transfer& transfer : transfers) {
    if (!transfer.accepted || transfer.call.empty()) continue;
    const Event& event = transfer.event;
    note_contents(transfer, process.memory);
    Allocation* target = process.memory.behind(event.dst);
    if (event.in_graph) {
      if (target != nullptr) target->written_unseen = true;
      continue;
    }
    if (event.family == Family::peer && !event.asynchronous) process.order.finish_all();
    const Moment moment = process.order.enqueue(event);
    follow_read(transfer, moment, process, ledger);
    if (target != nullptr) {
      const Rows rows = rows_in_allocation(transfer, End::dst, process.memory);
      process.add_writer(*target, {transfer.is_fill() ? Writer::Kind::fill : Writer::Kind::copy,
                                   transfer.seen.function, moment, rows, is_whole(rows, target->memory)});
    }
    if (blocks_host(transfer)) process.order.finish(moment);
  }
}

void judge_changed_source(std::uint64_t serial, ProcessState& process, Ledger& ledger) {
  const auto read = process.pinned_reads.extract(serial);
  if (!read || process.order.is_done(read.mapped().moment)) return;
  ledger.report(read.mapped().call, {"source-rewritten", "source",
                                     "The program changed this copy's pinned source without waiting for the "
                                     "copy, which may not have read it yet.",
                                     "Wait for the stream, or for an event recorded after the copy, before "
                                     "you refill the buffer. Use two buffers to keep the overlap.",
                                     false});
}

}  // namespace pitchlight::trace
