#pragma once

#include <cstdint>
#include <type_traits>

#include "copy3d/call.hpp"
#include "copy3d/texture_rules.hpp"

// What the injected library appends to the journal. It only reports; all judging is done outside the traced
// process, where a crash cannot take it along. Both sides come from one build, so this is no stored format.
namespace pitchlight::trace {

inline constexpr const char* journal_variable = "PITCHLIGHT_TRACE_JOURNAL";
// "LIMIT FIRST LAST PATH": the most bytes to save, the numbers of the writes to save, and the file for them.
inline constexpr const char* capture_variable = "PITCHLIGHT_TRACE_CAPTURE";

enum class What {
  attached,  // `status` is CUPTI's, and the text its name.
  site,      // The text is a call stack, a line of "offset module" for each frame.
  allocate,
  release,
  allocate_array,
  describe_array,  // How arrays that were made elsewhere, such as in OpenGL, become known.
  array_level,     // `handle` is level `serial` of the mipmapped array `parent`.
  release_array,
  // Copies and fills are written on entry, since they may crash, and are followed by `returned`. A batch has
  // one event for each of its copies.
  copy,
  fill,
  returned,
  texture,  // `handle` is a view of the array `parent`, as for a surface.
  surface,
  release_surface,
  launch,  // The text is the kernel's symbol, and the data its arguments, each after its size in 4 bytes.
  make_stream,
  record_event,
  await_event,  // On a stream.
  // The host has learnt that work is finished.
  stream_done,
  event_done,
  all_done,
  opaque_work,  // Work whose order and effects cannot be followed, such as a graph or a host function.
  begin_graph,  // A stream starts to record a graph.
  end_graph,
  source_changed,  // The pinned source of the copy with this `serial` is no longer what it was.
  snapshot,        // Precedes the `returned` or `launch` that it belongs to. The data is a list of Runs.
  unjudged,
  lost_error,  // cudaGetLastError was called twice, and the second result was turned into text.
  reset
};

enum class Shape { flat, rows, volume };

// The families of calls that differ in more than their shape.
enum class Family {
  plain,
  peer,
  batch,  // A pitch counts the same units as the width, and 0 means tightly packed.
  symbol  // One side is a __device__ variable.
};

// As CUDA numbers them. A stream of 0 is replaced by the one that it stands for.
inline constexpr std::uint64_t legacy_stream = 1, per_thread_stream = 2;

struct Place {
  std::uint64_t pointer = 0, array = 0;
  std::uint64_t pitch = 0, ysize = 0;
  copy3d::Triple position;
  bool on_stack = false;
  bool holds_address = false;  // The first word at `pointer` is the address of mapped memory.
  std::uint64_t xsize = 0;
  std::uint64_t heap_bytes = 0;  // From `pointer` to the end of its block from malloc, or 0 if not known.
};

enum class Role { before, source, after };
enum class Omission { none, not_chosen, over_limit, recorded_in_graph, stream_busy, unreadable, unwritable };

// Bytes in the file of voxels.
struct Run {
  std::uint64_t offset = 0, size = 0;

  bool operator==(const Run&) const = default;
};

// Followed in the journal by its text, which unless noted above is the function's name, and then its data.
struct Event {
  What what = What::attached;
  std::uint32_t text_size = 0, data_size = 0;
  std::int32_t process = 0, thread = 0;
  std::uint64_t site = 0;
  std::int32_t status = 0;

  std::uint64_t handle = 0;  // What is made, freed, described, recorded or waited for.
  std::uint64_t parent = 0, serial = 0;
  copy3d::Space space = copy3d::Space::device;
  std::uint64_t size = 0, pitch = 0;  // Bytes. The pitch is 0 unless the allocation is pitched.
  bool mapped = false;                // Virtual memory, which joins the mappings beside it.
  copy3d::Triple extent;
  copy3d::Format format;  // Of 0 bits for one that the rules do not cover, such as a compressed one.
  bool layered = false;
  copy3d::Sampling sampling;

  Shape shape = Shape::volume;
  Family family = Family::plain;
  Place src, dst;
  copy3d::Kind kind = copy3d::Kind::inferred;
  copy3d::Api units = copy3d::Api::driver;
  std::uint32_t part = 0;  // Its place in a batch.

  std::uint64_t stream = legacy_stream;
  bool asynchronous = false;  // The call names a stream. For make_stream: it does not block.
  bool in_graph = false;      // The work is only recorded, to run later.

  // A snapshot's `serial` numbers the write, and its `handle` is the array or allocation. A source was saved
  // with `pitch` between rows and `size` between slices.
  Role role = Role::after;
  Omission omission = Omission::none;
};

static_assert(std::is_trivially_copyable_v<Event>);

}  // namespace pitchlight::trace
