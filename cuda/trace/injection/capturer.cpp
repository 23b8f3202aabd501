#include "cuda/trace/injection/capturer.hpp"

#include <fcntl.h>

#include <cstdlib>
#include <sstream>

#include "copy3d/rules/refusals.hpp"
#include "cuda/trace/injection/read_back.hpp"

namespace pitchlight::trace {
namespace {

constexpr std::chrono::milliseconds long_wait{5000}, short_wait{20};
// What lies between a source's rows shows its real layout, so it is saved too, unless it is most of the
// bytes.
constexpr std::uint64_t most_padding_factor = 8;

}  // namespace

std::unique_ptr<Capturer> Capturer::from_environment(const Journal& journal) {
  const char* request = std::getenv(capture_variable);
  if (request == nullptr) return nullptr;
  std::istringstream words(request);
  std::uint64_t limit = 0, first = 0, last = 0;
  std::string path;
  if (!(words >> limit >> first >> last) || !std::getline(words.ignore(), path, '\0')) return nullptr;
  // If it cannot be opened, each write is reported as unwritable.
  return std::make_unique<Capturer>(journal, open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), limit,
                                    first, last);
}

Capturer::Target Capturer::number(const Event& write, std::uint64_t handle, const copy3d::Memory& memory,
                                  bool recording) {
  Target target{{.what = What::snapshot, .handle = handle, .serial = ++writes_, .part = write.part},
                memory.is_array() ? handle : 0,
                write.stream,
                rows_of(memory)};
  if (!memory.is_array()) target.rows.start = handle;
  Event& snapshot = target.snapshot;
  if (snapshot.serial < first_ || snapshot.serial > last_) {
    snapshot.omission = Omission::not_chosen;
  } else if (write.in_graph || recording) {
    snapshot.omission = Omission::recorded_in_graph;
  } else if (!file_.could_hold(target.rows.bytes())) {
    snapshot.omission = Omission::over_limit;
  }
  return target;
}

void Capturer::await_stream(Target& target) {
  if (target.snapshot.omission != Omission::none) return;
  target.snapshot.omission = await(target.stream, stalled_ ? short_wait : long_wait);
  stalled_ = target.snapshot.omission == Omission::stream_busy;
}

Omission Capturer::save(Event snapshot, std::uint64_t array, const Rows& rows) {
  std::vector<Run> runs;
  if (snapshot.omission == Omission::none)
    snapshot.omission =
        read_back(array, rows, [&](std::span<const std::byte> bytes) { return file_.append(bytes, runs); });
  if (snapshot.omission != Omission::none) runs.clear();
  journal_.write(snapshot, {}, {reinterpret_cast<const char*>(runs.data()), runs.size() * sizeof(Run)});
  return snapshot.omission;
}

void Capturer::save_source(Event snapshot, const Event& copy, const copy3d::Call& call) {
  Rows rows = rows_of(call, copy3d::End::src, copy.src.pointer);
  const std::uint64_t span = rows.end() - rows.start;
  const bool with_padding = copy.src.array == 0 && span / most_padding_factor <= rows.bytes();
  const Rows saved = with_padding ? rows : Rows::packed(rows.size);
  snapshot.role = Role::source;
  snapshot.pitch = saved.row_step;
  snapshot.size = saved.slice_step;
  if (with_padding) rows = {{span, 1, 1}, rows.start, span, span};
  save(snapshot, copy.src.array, rows);
}

std::optional<Capturer::Target> Capturer::before_write(const Event& write, const Allocations& allocations,
                                                       bool recording) {
  const auto allocation = allocations.holding(write.dst.pointer);
  if (write.dst.array == 0 && (!allocation || allocation->memory.pitch == copy3d::Bytes{}))
    return std::nullopt;
  const auto call = allocations.call_of(write);
  if (!call) return std::nullopt;
  Target target =
      number(write, write.dst.array != 0 ? write.dst.array : allocation->start, call->dst.memory, recording);
  await_stream(target);
  target.snapshot.role = Role::before;
  target.snapshot.omission = save(target.snapshot, target.array, target.rows);
  // A source is read only as far as CUDA will read it.
  if (write.what == What::copy && !call->empty() && !refusal_of(*call) &&
      target.snapshot.omission == Omission::none)
    save_source(target.snapshot, write, *call);
  return target;
}

void Capturer::after_write(Target target) {
  await_stream(target);
  target.snapshot.role = Role::after;
  save(target.snapshot, target.array, target.rows);
}

void Capturer::after_launch(const Event& launch, std::span<const std::string_view> arguments,
                            const Allocations& allocations, bool recording) {
  for (const std::string_view argument : arguments) {
    std::uint64_t surface = 0;
    if (argument.size() != sizeof surface) continue;
    std::memcpy(&surface, argument.data(), sizeof surface);
    const std::uint64_t array = allocations.array_of_surface(surface);
    if (array == 0) continue;
    if (const auto memory = describe_array(array)) after_write(number(launch, array, *memory, recording));
  }
}

}  // namespace pitchlight::trace
