#include "cuda/trace/copy_judge.hpp"

#include <algorithm>

#include "copy3d/rules.hpp"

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
  CopyJudge(const Event& event, const std::string& function, MemoryMap& memory, Ledger& ledger)
      : event_(event), memory_(memory), ledger_(ledger), seen_{event.site, function} {
    call_ = {side_of(End::src), side_of(End::dst), event.extent, event.kind, event.units};
  }

  void operator()(Fate fate) {
    seen_.fields = fields();
    seen_.result = fate == Fate::returned ? result_name(seen_.function, event_.status) : "never returned";
    ledger_.list(seen_);
    if (fate == Fate::crashed) {
      judge_crash();
    } else if (fate == Fate::returned && event_.status != 0) {
      judge_refusal();
    } else if (fate == Fate::returned && arrays_known_ && !refusal_of(call_)) {
      judge_accepted();
    }
  }

 private:
  const Place& place(End end) const { return end == End::src ? event_.src : event_.dst; }
  bool is_flat() const { return event_.what == What::flat_copy; }
  bool is_foreign(End end) const {
    return place(end).pointer != 0 && memory_.holding(place(end).pointer) == nullptr;
  }

  copy3d::Side side_of(End end) {
    const Place& at = place(end);
    copy3d::Side side{.pitch = Bytes{at.pitch}, .ysize = at.ysize, .position = at.position};
    if ((at.array != 0) == (at.pointer != 0))
      side.named = at.array != 0 ? copy3d::Named::both : copy3d::Named::neither;
    if (at.array != 0) {
      const ArrayAllocation* array = memory_.array(at.array);
      side.memory = array != nullptr ? array->memory : copy3d::Memory{.space = Space::array};
      arrays_known_ = arrays_known_ && array != nullptr;
    } else if (const LinearAllocation* allocation = memory_.holding(at.pointer)) {
      side.memory = allocation->memory;
      side.memory.capacity = Bytes{allocation->memory.capacity->value() - (at.pointer - allocation->start)};
    } else if (copy3d::detail::says_device(event_.kind, end)) {
      side.memory.space = Space::device;  // Such as a mapped graphics buffer, or a __device__ variable.
    }
    return side;
  }

  // The rules speak of the driver's 3D fields; the runtime's 2D and the flat copies have their own names.
  std::string renamed(std::string words) const {
    if (event_.units == copy3d::Api::runtime || (!is_flat() && !seen_.function.starts_with("cuda")))
      return words;
    const std::array<std::pair<std::string_view, std::string_view>, 8> names{
        {{"WidthInBytes", is_flat() ? "count" : "width"},
         {"Height", "height"},
         {"srcPitch", "spitch"},
         {"dstPitch", "dpitch"},
         {"srcXInBytes", "wOffset"},
         {"dstXInBytes", "wOffset"},
         {"srcY", "hOffset"},
         {"dstY", "hOffset"}}};
    for (const auto& [from, to] : names) {
      for (std::size_t at = 0; (at = words.find(from, at)) != std::string::npos;)
        words.replace(at, from.size(), to);
    }
    return words;
  }

  Finding renamed(Finding finding) const {
    for (std::string* words : {&finding.field, &finding.message, &finding.fix}) *words = renamed(*words);
    return finding;
  }

  void report(const Finding& finding) { ledger_.report(seen_, renamed(finding)); }

  std::string describe(End end) const {
    const copy3d::Memory& memory = call_.side(end).memory;
    if (memory.is_array())
      return arrays_known_ ? text("array of ", memory.size, " elements of ", memory.element_size) : "array";
    if (!memory.capacity)
      return memory.space == Space::device ? "memory that was not seen allocated"
                                           : "host memory of unknown size";
    return text(memory.space == Space::pinned ? "pinned, " : "device, ", *memory.capacity,
                memory.pitch == Bytes{}
                    ? ""
                    : text(", rows of ", memory.row(), " at a pitch of ", memory.pitch.value()));
  }

  std::vector<Field> fields() const {
    std::vector<Field> fields;
    const auto add = [&](const std::string& name, const auto& value) {
      fields.push_back({renamed(name), text(value)});
    };
    const bool three_d = event_.what == What::copy_3d;
    for (const End end : both_ends) {
      const copy3d::Side& side = call_.side(end);
      const auto names = copy3d::detail::fields_of(call_, end);
      add(noun(end), describe(end));
      if (!is_flat() && !side.memory.is_array()) add(names.pitch, side.pitch);
      if (three_d && !side.memory.is_array()) add(names.ysize, side.ysize);
      if (side.position.x != 0) add(names.x, side.position.x);
      if (side.position.y != 0) add(names.y, side.position.y);
      if (side.position.z != 0) add(names.z, side.position.z);
    }
    const auto names = copy3d::detail::fields_of(call_);
    add(names.width,
        call_.counts_elements() ? text(copy3d::Elements{call_.extent.x}) : text(Bytes{call_.extent.x}));
    if (!is_flat()) add(names.height, call_.extent.y);
    if (three_d) add(names.depth, call_.extent.z);
    if (seen_.function.starts_with("cuda")) add("kind", name_of(call_.kind));
    return fields;
  }

  Finding address_of_pointer(End end, bool certain) const {
    return {"address-of-pointer", copy3d::detail::prefix(end) + "Ptr.ptr",
            text("The ", noun(end), " pointer leads to ",
                 place(end).on_stack ? "a variable on the stack" : "a word",
                 " that holds another address, not to ", reach_of(call_, end), " of data."),
            "Pass the pointer itself, not its address: remove the &.", certain};
  }

  void judge_crash() {
    for (const End end : both_ends) {
      if (is_foreign(end) && place(end).holds_address) return report(address_of_pointer(end, true));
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

  void judge_refusal() {
    // If nothing else explains it, memory that was said to be on the device, and was never allocated there,
    // is not.
    for (const End end : both_ends) {
      if (is_foreign(end) && !refusal_of(call_)) call_.side(end).memory.space = Space::pageable;
    }
    const bool about_arguments = event_.status == static_cast<int>(copy3d::Status::invalid_value) ||
                                 event_.status == static_cast<int>(copy3d::Status::invalid_pitch_value);
    if (about_arguments && arrays_known_ && refusal_of(call_)) {
      for (const Finding& finding : copy3d::judge(call_).findings) report(finding);
    } else {
      report({"failed-call", "",
              text("The call failed with ", seen_.result, ", and the rules find no fault in its numbers."),
              "Look for a freed pointer or array, or for an earlier kernel that failed."});
    }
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
    if (end == End::dst) {
      allocation.written_pitch = used;
      allocation.doubt.reset();
      if (odd) allocation.doubt.emplace(seen_, renamed(*odd));
      return;
    }
    if (odd && used != allocation.written_pitch) {
      odd->certain = allocation.written_pitch == real;
      report(*odd);
    } else if (allocation.doubt && !odd) {
      auto& [write, finding] = *allocation.doubt;
      finding.certain = true;
      finding.message += text(" A later ", seen_.function, " reads them at that distance.");
      ledger_.report(write, finding);
    }
    if (!odd || used == allocation.written_pitch) allocation.doubt.reset();
  }

  void judge_accepted() {
    std::vector<Finding> findings = copy3d::judge(call_).findings;
    for (const End end : both_ends) {
      if (call_.empty()) break;
      const Place& at = place(end);
      if (is_foreign(end) && at.on_stack && at.holds_address &&
          reach_of(call_, end) > Bytes{sizeof at.pointer}) {
        findings.push_back(address_of_pointer(end, false));
      }
      LinearAllocation* allocation = memory_.holding(at.pointer);
      if (allocation == nullptr || allocation->memory.pitch == Bytes{}) continue;
      std::optional<Finding> odd = is_flat() ? flat_over_padding(end, *allocation) : std::nullopt;
      const auto about_pitch =
          std::ranges::find(findings, copy3d::detail::fields_of(call_, end).pitch, &Finding::field);
      if (about_pitch != findings.end()) {
        odd = *about_pitch;
        findings.erase(about_pitch);
      }
      // What stays within one row says nothing of the distance between rows.
      if (reach_of(call_, end) > allocation->memory.row()) follow_layout(end, *allocation, odd);
    }
    for (const Finding& finding : findings) report(finding);

    if (ArrayAllocation* array = memory_.array(event_.dst.array); array != nullptr && !call_.empty()) {
      // If the copy is to blame for the empty part of the array, the allocation is not.
      if (!findings.empty()) array->written.x = array->memory.row().value();
      const copy3d::Triple at = call_.dst.position;
      array->written = {std::max(array->written.x, (call_.x_unit() * at.x + call_.row()).value()),
                        std::max(array->written.y, at.y + call_.extent.y),
                        std::max(array->written.z, at.z + call_.extent.z)};
    }
  }

  const Event& event_;
  MemoryMap& memory_;
  Ledger& ledger_;
  SeenCall seen_;
  bool arrays_known_ = true;
  copy3d::Call call_;
};

}  // namespace

void judge_copy(const Event& copy, const std::string& function, Fate fate, MemoryMap& memory,
                Ledger& ledger) {
  CopyJudge(copy, function, memory, ledger)(fate);
}

}  // namespace pitchlight::trace
