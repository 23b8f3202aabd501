#include "cuda/trace/judge/launch_judge.hpp"

#include <set>

#include "copy3d/text.hpp"

namespace pitchlight::trace {
namespace {

using copy3d::Bytes;
using copy3d::detail::text;

// Memory that a kernel was given.
struct Use {
  std::size_t argument = 0;
  LinearAllocation* linear = nullptr;
  ArrayAllocation* array = nullptr;
  bool writable = false;
  bool plain = false;  // It is the argument itself, not a word in a structure that may be stale or unused.
  std::optional<copy3d::Format> element;

  Allocation& allocation() const { return array != nullptr ? static_cast<Allocation&>(*array) : *linear; }
};

struct Arguments {
  std::vector<Use> uses;
  std::set<std::uint64_t> numbers;  // Every word of 4 bytes.
  std::size_t outputs = 0;          // That may be written, known to the tracer or not.
};

template <class Word>
Word word_at(std::string_view bytes, std::size_t offset) {
  Word word = 0;
  std::memcpy(&word, bytes.data() + offset, sizeof word);
  return word;
}

void read_argument(std::size_t index, std::string_view bytes, const Kernel::Parameter& parameter,
                   MemoryMap& memory, Arguments& found) {
  for (std::size_t at = 0; at + 4 <= bytes.size(); at += 4)
    found.numbers.insert(word_at<std::uint32_t>(bytes, at));
  const bool alone = bytes.size() == 8;
  // Handles are small numbers, so only the type tells one from a size.
  const bool is_handle = alone && parameter.type == "unsigned long long";
  const bool may_be_handle = is_handle || !alone || parameter.type.empty();
  const std::size_t outputs_before = found.outputs;
  for (std::size_t at = 0; at + 8 <= bytes.size(); at += 8) {
    const auto word = word_at<std::uint64_t>(bytes, at);
    const auto viewed = [&](const auto& views) {
      const auto view = views.find(word);
      return may_be_handle && view != views.end() ? memory.array(view->second) : nullptr;
    };
    Use use{index, memory.holding(word)};
    if (use.linear != nullptr) {
      use.writable = !parameter.is_read_only();
      use.plain = alone || parameter.type == "cudaPitchedPtr";
      use.element = parameter.element();
    } else {
      ArrayAllocation *surface = viewed(memory.surfaces), *texture = viewed(memory.textures);
      if (surface == nullptr && texture == nullptr) continue;
      use = {index, nullptr, surface != nullptr ? surface : texture, surface != nullptr,
             is_handle && (surface == nullptr || texture == nullptr)};
    }
    found.outputs += use.writable ? 1 : 0;
    found.uses.push_back(use);
  }
  if (found.outputs == outputs_before && parameter.is_pointer() && !parameter.is_read_only()) ++found.outputs;
}

Arguments read_arguments(std::string_view data, const Kernel& kernel, MemoryMap& memory) {
  std::vector<std::string_view> each;
  while (data.size() >= 4) {
    each.push_back(data.substr(4, word_at<std::uint32_t>(data, 0)));
    data.remove_prefix(4 + each.back().size());
  }
  Arguments found;
  for (std::size_t i = 0; i < each.size(); ++i)
    read_argument(i, each[i],
                  each.size() == kernel.parameters.size() ? kernel.parameters[i] : Kernel::Parameter{},
                  memory, found);
  return found;
}

// The kernel is told the volume's size without its padding, and has no plain way to learn the pitch.
bool lacks_pitch(const Use& use, const Arguments& arguments, const Kernel& kernel) {
  const Rows rows = rows_of(use.linear->memory);
  if (!use.plain || rows.size.x == rows.row_step || use.linear->pitch_may_be_uploaded) return false;
  // A small buffer may be a structure that holds the pitch.
  for (const Use& other : arguments.uses) {
    if (other.linear != nullptr && !other.linear->is_pitched() &&
        *other.linear->memory.capacity <= Bytes{256})
      return false;
  }
  const std::uint64_t lines = rows.size.y * rows.size.z;
  bool sized = false;
  for (const std::uint64_t unit : {1, 2, 4, 8, 16}) {
    if (use.element && unit != 1 && unit != use.element->size().value() && unit != use.element->bits / 8)
      continue;
    const auto given = [&](std::uint64_t bytes) {
      return bytes % unit == 0 && arguments.numbers.contains(bytes / unit);
    };
    if (given(rows.row_step) || given(rows.slice_step) || given(rows.row_step * lines) ||
        kernel.name.find(std::to_string(rows.row_step / unit)) != std::string::npos) {
      return false;
    }
    // A kernel that is told only a width may work on one row.
    const bool told_height =
        std::ranges::any_of(arguments.numbers, [&](std::uint64_t n) { return n > 1 && lines % n == 0; });
    sized = sized || (lines > 1 && given(rows.bytes())) || (given(rows.size.x) && told_height);
  }
  return sized;
}

void judge_pitched(const Use& use, const Arguments& arguments, const Kernel& kernel, const SeenCall& call) {
  LinearAllocation& allocation = *use.linear;
  // Wide integers are often a way to move several bytes at once, so they say nothing of the elements.
  if (use.element && allocation.format.bits == 0 &&
      (use.element->number == copy3d::Number::floating || use.element->bits == 16))
    allocation.format = {use.element->number, use.element->bits};
  if (allocation.launch_without_pitch || !lacks_pitch(use, arguments, kernel)) return;
  const std::string field = text("argument ", use.argument + 1);
  allocation.launch_without_pitch = {
      call,
      {"kernel-without-pitch", field,
       text("The kernel's ", field, " has rows of ", allocation.memory.row(), " that lie ",
            allocation.memory.pitch, " apart. The kernel is given its size, but no argument is that pitch."),
       "Pass the pitch, and find each row at (char*)data + (z * height + y) * pitch.", false}};
}

std::string describe(const Use& use) {
  const copy3d::Memory& memory = use.allocation().memory;
  if (use.array != nullptr)
    return text(use.writable ? "surface of " : "texture of ", memory.size, " elements");
  return text("device, rows of ", memory.row(), " at a pitch of ", memory.pitch.value());
}

}  // namespace

std::optional<SeenCall> judge_launch(const Event& launch, const Kernel& kernel, std::string_view arguments,
                                     ProcessState& process, Ledger& ledger) {
  const Arguments found = read_arguments(arguments, kernel, process.memory);
  SeenCall call{launch.site, kernel.name, {}, "launched"};
  for (const Use& use : found.uses) {
    const std::string name = text("argument ", use.argument + 1);
    const bool is_volume = use.array != nullptr ? use.plain : use.linear->is_pitched();
    if (is_volume && std::ranges::count(call.fields, name, &Field::name) == 0)
      call.fields.push_back({name, describe(use)});
  }
  if (!call.fields.empty()) ledger.list(call);

  // A texture may reach the kernel in ways that cannot be seen, so any launch counts as a later use.
  for (auto& entry : process.memory.arrays) {
    if (entry.second.gap_at_launch && !entry.second.coverage.gap()) entry.second.gap_at_launch.reset();
  }
  const Moment moment = launch.in_graph ? Moment{} : process.order.enqueue(launch);
  for (const Use& use : found.uses) {
    Allocation& allocation = use.allocation();
    if (use.linear != nullptr && use.linear->is_pitched()) judge_pitched(use, found, kernel, call);
    allocation.written_unseen = allocation.written_unseen || use.writable;
    if (launch.in_graph) continue;
    if (const auto race =
            use.plain ? allocation.writers.race_with_kernel(moment, process.order) : std::nullopt)
      ledger.report(call, *race);
    if (const auto gap = use.plain && use.array != nullptr ? use.array->coverage.gap() : std::nullopt)
      use.array->gap_at_launch = {call, *gap};
    if (use.writable) {
      process.add_writer(allocation, {.kind = Writer::Kind::kernel,
                                      .name = kernel.name,
                                      .moment = moment,
                                      .likely = use.plain,
                                      .sole = found.outputs == 1});
    }
  }
  return call.fields.empty() ? std::nullopt : std::optional(call);
}

}  // namespace pitchlight::trace
