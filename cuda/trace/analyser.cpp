#include "cuda/trace/analyser.hpp"

#include <csignal>

#include "cuda/trace/copy_judge.hpp"

namespace pitchlight::trace {
namespace {

using copy3d::Bytes;
using copy3d::Elements;
using copy3d::detail::text;

ArrayAllocation array_of(const Event& event) {
  const auto [width, height, depth] = event.extent;
  const copy3d::Extent size{Elements{width}, std::max<std::uint64_t>(height, 1),
                            std::max<std::uint64_t>(depth, 1)};
  return {.format = event.format,
          .memory = copy3d::memory_of(copy3d::Space::array, event.format.size(), size),
          // An axis one element long reads the same whether it wraps or clamps.
          .axes = size.depth > 1    ? 3U
                  : size.height > 1 ? 2U
                                    : 1U};
}

std::string describe(copy3d::Format format) {
  constexpr std::array kinds{"int", "uint", "float"};
  if (format.bits == 0) return "other";
  return text(format.channels, " x ", kinds.at(static_cast<std::size_t>(format.number)), format.bits);
}

}  // namespace

void Analyser::take(const Event& event, const std::string& text) {
  MemoryMap& memory = processes_[event.process];
  switch (event.what) {
    case What::attached:
      retire(memory);  // The number may be that of an earlier process.
      ++ledger_.record().totals.processes;
      if (event.status != 0) {
        ledger_.record().notes.push_back(
            "A process was not traced, because CUPTI refused with " + text +
            ". It cannot be shared with Nsight, compute-sanitizer or another profiler.");
      }
      break;
    case What::site:
      ledger_.add_stack(event.site, text);
      break;
    case What::allocate:
      allocate(event, text);
      break;
    case What::allocate_array:
      allocate_array(event, text);
      break;
    case What::describe_array:
      if (const ArrayAllocation* known = memory.array(event.handle);
          event.status == 0 && (!known || !known->made_by)) {
        memory.arrays[event.handle] = array_of(event);
      }
      break;
    case What::release:
      if (const auto freed = memory.linear.extract(event.handle)) retire(freed.mapped());
      break;
    case What::release_array:
      if (const auto freed = memory.arrays.extract(event.handle)) retire(freed.mapped());
      break;
    case What::flat_copy:
    case What::copy_2d:
    case What::copy_3d:
      ++ledger_.record().totals.copies;
      under_way_[event.thread] = {event, text};
      break;
    case What::returned:
      if (auto entry = under_way_.extract(event.thread)) {
        auto& [copy, function] = entry.mapped();
        copy.status = event.status;
        judge_copy(copy, function, Fate::returned, memory, ledger_);
      }
      break;
    case What::texture:
      create_texture(event, text);
      break;
    case What::lost_error:
      ledger_.report({event.site, text, {}, "no error"},
                     {"error-read-twice", "",
                      "cudaGetLastError returned " + result_name(text, event.status) +
                          " and cleared it. It was then called again, and the second result, cudaSuccess, "
                          "was turned into text.",
                      "Call cudaGetLastError once, and keep its result in a variable."});
      break;
    case What::reset:
      retire(memory);
  }
}

void Analyser::allocate(const Event& event, const std::string& function) {
  if (event.handle == 0) return;
  ++ledger_.record().totals.allocations;
  SeenCall call{event.site, function, {{"size", text(Bytes{event.size})}}, result_name(function, 0)};
  copy3d::Memory memory{.space = event.space, .capacity = Bytes{event.size}};
  if (event.pitch != 0) {
    memory =
        copy3d::memory_of(event.space, Bytes{1}, {Elements{event.extent.x}, event.extent.y, event.extent.z},
                          Bytes{event.pitch});
    call.fields.insert(call.fields.end(), {{"width", text(memory.row())},
                                           {"height", text(event.extent.y)},
                                           {"depth", text(event.extent.z)},
                                           {"pitch", text(memory.pitch)}});
  }
  ledger_.list(call);
  processes_[event.process].linear[event.handle] = {.start = event.handle, .memory = memory};
}

void Analyser::allocate_array(const Event& event, const std::string& function) {
  ++ledger_.record().totals.allocations;
  const SeenCall call{
      event.site,
      function,
      {{"format", describe(event.format)},
       {"extent", text(event.extent.x, "x", event.extent.y, "x", event.extent.z, " elements")}},
      result_name(function, event.status)};
  ledger_.list(call);
  ArrayAllocation array = array_of(event);
  if (event.status == 0) {
    array.made_by = call;
    processes_[event.process].arrays[event.handle] = array;
    return;
  }
  // Running out of memory is no mistake, and arrays of fewer axes have other limits.
  const auto status = static_cast<copy3d::Status>(event.status);
  if (status != copy3d::Status::invalid_value && status != copy3d::Status::invalid_channel_descriptor) return;
  const copy3d::Judgement judgement =
      judge_array(event.format, event.extent.z == 0 ? copy3d::Extent{Elements{1}, 1, 1} : array.memory.size);
  ledger_.report(call, judgement.findings.empty()
                           ? copy3d::Finding{"failed-call", "", "The array was refused.",
                                             "Compare its extent and flags with the device's limits."}
                           : judgement.findings.front());
}

void Analyser::create_texture(const Event& event, const std::string& function) {
  ++ledger_.record().totals.textures;
  SeenCall call{event.site, function, {}, result_name(function, event.status)};
  const ArrayAllocation* array = processes_[event.process].array(event.handle);
  std::vector<copy3d::Finding> findings;
  if (array != nullptr) {
    copy3d::Sampling sampling = event.sampling;
    // The driver normalises whatever it can unless told not to, and refuses nothing on that account.
    const bool can_normalize = array->format.number != copy3d::Number::floating && array->format.bits <= 16;
    if (!function.starts_with("cuda")) sampling.normalized_read = sampling.normalized_read && can_normalize;
    call.fields = {{"array", text(array->memory.size, " of ", describe(array->format))},
                   {"filterMode", sampling.linear ? "linear" : "point"},
                   {"readMode", sampling.normalized_read ? "normalized float" : "element type"},
                   {"normalizedCoords", sampling.normalized_coordinates ? "1" : "0"}};
    constexpr std::array modes{"wrap", "clamp", "mirror", "border"};
    for (std::size_t axis = 0; axis < array->axes; ++axis) {
      call.fields.push_back({text("addressMode[", axis, "]"),
                             modes.at(static_cast<std::size_t>(sampling.address[axis]) % modes.size())});
    }
    const copy3d::Judgement judgement = judge_texture(array->format, sampling, array->axes);
    if ((judgement.verdict == copy3d::Verdict::refused) == (event.status != 0)) findings = judgement.findings;
  }
  if (event.status != 0 && findings.empty()) {
    findings.push_back({"failed-call", "", "The texture was refused with " + call.result + ".",
                        "Zero both descriptors before filling them, and see that the resource exists."});
  }
  ledger_.list(call);
  for (const copy3d::Finding& finding : findings) ledger_.report(call, finding);
}

void Analyser::retire(const LinearAllocation& allocation) {
  if (allocation.doubt) ledger_.report(allocation.doubt->first, allocation.doubt->second);
}

// Only at the end is it known that nothing else was going to fill the rest of the array.
void Analyser::retire(const ArrayAllocation& array) {
  const auto [width, height, depth] = array.memory.size;
  const std::uint64_t element = array.memory.element_size.value();
  if (!array.made_by || element < 2 || array.written != copy3d::Triple{width.value(), height, depth}) return;
  ledger_.report(
      *array.made_by,
      {"array-width-in-bytes", "extent",
       text("The array is ", width, " wide, but copies filled only the first ", width.value() / element, " (",
            Bytes{width.value()}, ") of every row. It takes ", element,
            " times the memory, and normalised coordinates are off."),
       text("An array's width counts elements: allocate it ", width.value() / element, " wide."), false});
}

void Analyser::retire(MemoryMap& memory) {
  for (const auto& entry : memory.linear) retire(entry.second);
  for (const auto& entry : memory.arrays) retire(entry.second);
  memory = {};
}

Record Analyser::finish(const std::vector<std::string>& command, Ending ending) {
  // By status, not by signal, so that a crash under a shell script counts too.
  const bool crashed = ending.status == 128 + SIGSEGV || ending.status == 128 + SIGBUS;
  for (const auto& [thread, entry] : under_way_) {
    const Event& copy = entry.first;
    // The address of a pointer explains itself, whoever hid the status.
    const bool explained = copy.src.on_stack && copy.src.holds_address;
    judge_copy(copy, entry.second, crashed || explained ? Fate::crashed : Fate::cut_off,
               processes_[copy.process], ledger_);
  }
  for (auto& entry : processes_) retire(entry.second);
  Record& record = ledger_.record();
  record.command = command;
  record.status = ending.status;
  if (record.totals.processes == 0)
    record.notes.emplace_back("Nothing was traced: the program never started the CUDA driver.");
  if (ending.signal != 0)
    record.notes.push_back("The program was killed by " + signal_name(ending.signal) + ".");
  return ledger_.finish();
}

}  // namespace pitchlight::trace
