#include "cuda/trace/judge/copy_judge.hpp"

#include <algorithm>

#include "copy3d/rules.hpp"
#include "cuda/trace/judge/element_units.hpp"

namespace pitchlight::trace {
namespace {

using copy3d::both_ends;
using copy3d::Bytes;
using copy3d::End;
using copy3d::Finding;
using copy3d::Space;
using copy3d::detail::noun;
using copy3d::detail::text;

class CopyJudge {
 public:
  CopyJudge(Transfer& transfer, MemoryMap& memory, Ledger& ledger)
      : transfer_(transfer), call_(transfer.call), memory_(memory), ledger_(ledger) {}

  void judge_crash() {
    for (const End end : both_ends) {
      if (is_foreign(end) && place(end).holds_address) return report(address_of_pointer(end, true));
    }
    for (const End end : both_ends) {
      if (!is_foreign(end) || !overruns(call_, end)) continue;
      return report(row_length_in_bytes(transfer_, end).value_or(copy3d::detail::overrun_cause(call_, end)));
    }
    for (const End end : both_ends) {
      if (!is_foreign(end) || call_.side(end).memory.space != Space::pageable) continue;
      return report(
          {"crash", noun(end),
           text("The program crashed during this call, which ", end == End::src ? "reads " : "writes ",
                reach_of(call_, end), " of pageable host memory."),
           "See that the pointer is to the data, and that the buffer is at least that large."});
    }
    report({"crash", "", "The program crashed during this call.", "See that both sides are still allocated.",
            false});
  }

  // If nothing else explains it, memory that was said to be on the device, and was never allocated there, is
  // not.
  bool explain_refusal() {
    for (const End end : both_ends) {
      if (is_foreign(end) && !refusal_of(call_)) call_.side(end).memory.space = Space::pageable;
    }
    const auto status = static_cast<copy3d::Status>(transfer_.event.status);
    const bool about_arguments =
        status == copy3d::Status::invalid_value || status == copy3d::Status::invalid_pitch_value;
    if (!about_arguments || !transfer_.arrays_known || !refusal_of(call_)) return false;
    for (const Finding& finding : causes()) report(finding);
    return true;
  }

  void suspect_overrun() {
    for (const Finding& finding : causes()) report(copy3d::detail::suspected(finding));
  }

  void judge_accepted() {
    std::vector<Finding> findings = causes();
    const std::size_t found_at_first = findings.size();
    for (const End end : transfer_.ends()) {
      if (call_.empty()) break;
      const Place& at = place(end);
      if (is_foreign(end) && at.on_stack && at.holds_address &&
          reach_of(call_, end) > Bytes{sizeof at.pointer})
        findings.push_back(address_of_pointer(end, false));
      if (const auto position = position_in_elements(transfer_, end, memory_)) findings.push_back(*position);
      if (LinearAllocation* allocation = memory_.holding(at.pointer);
          allocation != nullptr && allocation->is_pitched())
        judge_pitched(end, *allocation, findings);
    }
    for (const Finding& finding : findings) report(finding);
    learn_elements(transfer_, memory_);
    // If the copy is to blame for the empty part of an array, nothing else is.
    ArrayAllocation* array = memory_.array(place(End::dst).array);
    if (array != nullptr && found_at_first > 0) array->coverage.lose_track();
  }

 private:
  const Place& place(End end) const { return transfer_.place(end); }
  bool is_flat() const { return transfer_.is_flat(); }
  bool is_foreign(End end) const {
    return place(end).pointer != 0 && memory_.holding(place(end).pointer) == nullptr;
  }
  void report(const Finding& finding) { ledger_.report(transfer_.seen, transfer_.renamed(finding)); }
  Doubt doubt(const Finding& finding) const { return {transfer_.seen, transfer_.renamed(finding)}; }

  std::vector<Finding> causes() const {
    for (const End end : both_ends) {
      if (const auto finding = row_length_in_bytes(transfer_, end)) return {*finding};
    }
    return copy3d::judge(call_).findings;
  }

  Finding address_of_pointer(End end, bool certain) const {
    return {"address-of-pointer", copy3d::detail::prefix(end) + "Ptr.ptr",
            text("The ", noun(end), " pointer leads to ",
                 place(end).on_stack ? "a variable on the stack" : "a word",
                 " that holds another address, not to ", reach_of(call_, end), " of data."),
            "Pass the pointer itself, not its address: remove the &.", certain};
  }

  // A flat copy of several rows' worth of data, which leaves no room for the padding between them.
  std::optional<Finding> flat_over_padding(End end, const LinearAllocation& allocation) const {
    const copy3d::Memory& memory = allocation.memory;
    const std::uint64_t count = call_.extent.x, row = memory.row().value(), pitch = memory.pitch.value();
    if (row == pitch || count <= row || count % row != 0) return std::nullopt;
    const bool whole_volume = count == memory.size.count() && place(end).pointer == allocation.start;
    if (!whole_volume && (count % pitch == 0 || count % pitch == row)) return std::nullopt;
    return Finding{"flat-copy-of-pitched", "WidthInBytes",
                   text("This copies ", count / row, " rows of ", memory.row(), " as one run, but the ",
                        noun(end), " was allocated with its rows ", memory.pitch, " apart."),
                   text("Use cudaMemcpy2D or cudaMemcpy3D, with a ", noun(end), " pitch of ", pitch, "."),
                   false};
  }

  // A pitch other than the allocation's does no harm if the same one is used for writing and for reading.
  void follow_layout(End end, LinearAllocation& allocation, std::optional<Finding> odd) {
    const Bytes real = allocation.memory.pitch;
    const Bytes used = !odd ? real : is_flat() ? allocation.memory.row() : call_.side(end).pitch;
    allocation.real_pitch_used = allocation.real_pitch_used || (!odd && !is_flat() && !transfer_.is_fill());
    if (end == End::dst) {
      transfer_.misplaces_rows = transfer_.misplaces_rows || odd;
      // A fill of everything suits any pitch.
      allocation.written_pitch = transfer_.is_fill() && !odd ? Bytes{} : used;
      allocation.odd_write = odd ? std::optional(doubt(*odd)) : std::nullopt;
      return;
    }
    if (odd && used != allocation.written_pitch) {
      odd->certain = allocation.written_pitch == real;
      report(*odd);
    } else if (allocation.odd_write && !odd) {
      auto& [write, finding] = *allocation.odd_write;
      finding.certain = true;
      finding.message += text(" A later ", transfer_.seen.function, " reads them at that distance.");
      ledger_.report(write, finding);
    }
    if (!odd || used == allocation.written_pitch) allocation.odd_write.reset();
  }

  // Takes from `findings` those that later calls may dispel.
  void judge_pitched(End end, LinearAllocation& allocation, std::vector<Finding>& findings) {
    const auto take = [&](const std::string& field) -> std::optional<Finding> {
      const auto found = std::ranges::find(findings, field, &Finding::field);
      if (found == findings.end()) return std::nullopt;
      Finding finding = std::move(*found);
      findings.erase(found);
      return finding;
    };
    const auto names = copy3d::detail::fields_of(call_, end);
    if (end == End::dst) {
      transfer_.misplaces_rows = std::ranges::count(findings, names.ysize, &Finding::field) > 0;
      const std::uint64_t start = rows_of(call_, end, place(end).pointer - allocation.start).start;
      if (start % allocation.memory.pitch.value() != 0) allocation.narrow_fill.reset();
      if (const auto narrow = transfer_.is_fill() && !call_.empty() ? take(names.width) : std::nullopt;
          narrow && start == 0) {
        allocation.narrow_fill = doubt(*narrow);
      }
    }
    const std::optional<Finding> odd = is_flat() ? flat_over_padding(end, allocation) : take(names.pitch);
    // What stays within one row says nothing of the distance between rows.
    if (reach_of(call_, end) > allocation.memory.row()) follow_layout(end, allocation, odd);
  }

  Transfer& transfer_;
  copy3d::Call& call_;
  MemoryMap& memory_;
  Ledger& ledger_;
};

}  // namespace

void judge_copies(std::span<Transfer> transfers, Fate fate, MemoryMap& memory, Ledger& ledger) {
  bool explained = false;
  for (Transfer& transfer : transfers) {
    const int status = transfer.event.status;
    transfer.seen.result =
        fate == Fate::returned ? result_name(transfer.seen.function, status) : "never returned";
    transfer.accepted = fate == Fate::returned && status == 0;
    ledger.list(transfer.seen);
    CopyJudge judge(transfer, memory, ledger);
    if (fate == Fate::crashed) {
      judge.judge_crash();
    } else if (fate == Fate::returned && status != 0) {
      explained = judge.explain_refusal() || explained;
    } else if (const auto refusal = refusal_of(transfer.call);
               transfer.accepted && transfer.arrays_known && !refusal) {
      judge.judge_accepted();
      continue;
    } else if (transfer.accepted && transfer.arrays_known && refusal->finding.rule == "outside-allocation") {
      // CUDA checks against the whole pool or reservation, if at all.
      judge.suspect_overrun();
    } else {
      ledger.count_unjudged(transfer.seen.function);
    }
    if (ArrayAllocation* array = memory.array(transfer.event.dst.array)) array->coverage.lose_track();
  }
  if (transfers.empty() || fate != Fate::returned || transfers.front().accepted || explained) return;
  const SeenCall& call = transfers.front().seen;
  ledger.report(call,
                {"failed-call", "",
                 text("The call failed with ", call.result, ", and the rules find no fault in its numbers."),
                 "Look for a freed pointer or array, or for an earlier kernel that failed."});
}

}  // namespace pitchlight::trace
