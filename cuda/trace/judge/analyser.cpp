#include "cuda/trace/judge/analyser.hpp"

#include <csignal>

#include "cuda/trace/judge/copy_effects.hpp"
#include "cuda/trace/judge/launch_judge.hpp"
#include "cuda/trace/judge/resources.hpp"

namespace pitchlight::trace {
namespace {

// Such work may order anything and write anything, so no race is claimed across it.
void allow_for_opaque_work(ProcessState& process) {
  process.order.finish_all();
  process.pinned_reads.clear();
  process.opaque_work_pending = true;
  for (auto& entry : process.memory.linear)
    entry.second.writers.add({.kind = Writer::Kind::kernel}, process.order);
  for (auto& entry : process.memory.arrays) entry.second.gap_at_launch.reset();
}

}  // namespace

void Analyser::take(const Event& event, const std::string& text, std::string_view data) {
  ProcessState& process = processes_[event.process];
  switch (event.what) {
    case What::attached:
      retire(process);  // The number may be that of an earlier process.
      ++ledger_.record().totals.processes;
      if (event.status == 0) return;
      ledger_.record().notes.push_back(
          "A process was not traced, because CUPTI refused with " + text +
          ". It cannot be shared with Nsight, compute-sanitizer or another profiler.");
      return;
    case What::site:
      return ledger_.add_stack(event.site, text);
    case What::copy:
      ++ledger_.record().totals.copies;
      [[fallthrough]];
    case What::fill:
      return under_way_[event.thread].push_back({event, text});
    case What::returned:
      return end_call(event.thread, event.status, Fate::returned);
    case What::launch:
      return take_launch(event, text, data, process);
    case What::snapshot:
      if (timeline_) timeline_->take_snapshot(event, data);
      return;
    case What::source_changed:
      return judge_changed_source(event.serial, process, ledger_);
    case What::unjudged:
      ledger_.count_unjudged(text);
      for (auto& entry : process.memory.arrays) {
        entry.second.coverage.lose_track();
        entry.second.written_unseen = true;
      }
      return allow_for_opaque_work(process);
    case What::opaque_work:
      return allow_for_opaque_work(process);
    case What::all_done:
      process.opaque_work_pending = false;
      return process.order.finish_all();
    case What::lost_error:
      return ledger_.report(
          {event.site, text, {}, "no error"},
          {"error-read-twice", "",
           "cudaGetLastError returned " + result_name(text, event.status) +
               " and cleared it. It was then called again, and the second result, cudaSuccess, "
               "was turned into text.",
           "Call cudaGetLastError once, and keep its result in a variable."});
    case What::reset:
      return retire(process);
    default:
      process.order.take(event);
      take_memory_event(event, text, process);
  }
}

void Analyser::take_memory_event(const Event& event, const std::string& text, ProcessState& process) {
  MemoryMap& memory = process.memory;
  std::optional<SeenCall> call;
  switch (event.what) {
    case What::allocate:
      if (event.handle != 0) call = allocate(event, text, memory, ledger_);
      break;
    case What::allocate_array:
      call = allocate_array(event, text, memory, ledger_);
      break;
    case What::texture:
      call = create_texture(event, text, memory, ledger_);
      break;
    case What::describe_array:
    case What::array_level:
    case What::surface:
      learn_of_array(event, memory);
      break;
    case What::release_surface:
      memory.surfaces.erase(event.handle);
      break;
    case What::release:
    case What::release_array:
      if (timeline_) timeline_->learn_from(memory);
      // Freeing waits for the device, unless it is done on a stream.
      if (event.handle != 0 && !event.asynchronous) process.order.finish_all();
      if (event.what == What::release) memory.release(event.handle, event.size, ledger_);
      if (event.what == What::release_array) memory.release_array(event.handle, ledger_);
      break;
    default:
      break;
  }
  if (call && timeline_) timeline_->add(*call, ledger_);
}

void Analyser::take_launch(const Event& event, const std::string& symbol, std::string_view arguments,
                           ProcessState& process) {
  const Kernel& kernel = kernels_.try_emplace(symbol, symbol).first->second;
  const std::optional<SeenCall> call = judge_launch(event, kernel, arguments, process, ledger_);
  if (timeline_ && (call || timeline_->has_snapshots(event.thread)))
    timeline_->add_launch(event, call.value_or(SeenCall{event.site, kernel.name, {}, "launched"}),
                          process.memory, ledger_);
}

// The copies are described only now, since CUDA describes their arrays during the call.
void Analyser::end_call(int thread, int status, Fate fate) {
  auto entry = under_way_.extract(thread);
  if (!entry) return;
  ProcessState& process = processes_[entry.mapped().front().first.process];
  std::vector<Transfer> transfers;
  for (auto& [event, function] : entry.mapped()) {
    event.status = status;
    transfers.emplace_back(event, function, process.memory);
  }
  judge_copies(transfers, fate, process.memory, ledger_);
  follow_copies(transfers, process, ledger_);
  if (timeline_) timeline_->add_copies(transfers, process.memory, ledger_);
}

void Analyser::retire(ProcessState& process) {
  if (timeline_) timeline_->learn_from(process.memory);
  process.memory.release_all(ledger_);
  process = {};
}

Capture Analyser::finish(const std::vector<std::string>& command, Ending ending) {
  // By status, not by signal, so that a crash under a shell script counts too.
  const bool crashed = ending.status == 128 + SIGSEGV || ending.status == 128 + SIGBUS;
  while (!under_way_.empty()) {
    const Event copy = under_way_.begin()->second.front().first;
    // The address of a pointer explains itself, whoever hid the status.
    const bool explained = copy.src.on_stack && copy.src.holds_address;
    end_call(copy.thread, 0, crashed || explained ? Fate::crashed : Fate::cut_off);
  }
  for (auto& entry : processes_) retire(entry.second);
  Record& record = ledger_.record();
  record.command = command;
  record.status = ending.status;
  if (record.totals.processes == 0)
    record.notes.emplace_back("Nothing was traced: the program never started the CUDA driver.");
  if (ending.signal != 0)
    record.notes.push_back("The program was killed by " + signal_name(ending.signal) + ".");
  return timeline_ ? timeline_->finish(ledger_.finish()) : Capture{ledger_.finish()};
}

}  // namespace pitchlight::trace
