#pragma once

#include "cuda/trace/capture.hpp"
#include "cuda/trace/judge/coverage.hpp"
#include "cuda/trace/judge/ledger.hpp"
#include "cuda/trace/judge/writers.hpp"

namespace pitchlight::trace {

// What linear allocations and arrays have in common.
struct Allocation {
  copy3d::Memory memory;
  copy3d::Format format{.bits = 0};  // Of linear memory, as far as calls have shown it.
  Writers writers;
  bool written_unseen = false;        // A kernel or a graph may have written it.
  std::optional<std::size_t> volume;  // In a capture.
};

struct LinearAllocation : Allocation {
  std::uint64_t start = 0;
  bool mapped = false;
  std::uint64_t element_size = 0;  // Bytes, where calls show that much but not the format.

  // The pitch at which a copy last wrote it. If that is not the real one, `odd_write` waits for a read to
  // settle it.
  copy3d::Bytes written_pitch;
  std::optional<Doubt> odd_write;
  std::optional<Doubt> narrow_fill;  // Dispelled if something writes further along the rows.
  // Reported if some copy steps by the real pitch, unless the pitch may have been uploaded for kernels to
  // read.
  std::optional<Doubt> launch_without_pitch;
  bool real_pitch_used = false, pitch_may_be_uploaded = false;

  bool is_pitched() const { return memory.pitch != copy3d::Bytes{}; }
};

struct ArrayAllocation : Allocation {
  copy3d::Triple extent;  // As CUDA was given it.
  bool layered = false;
  std::uint64_t parent = 0;  // The mipmapped array that it is a level of.
  std::optional<SeenCall> made_by, last_copy;
  Coverage coverage;
  Filter filter = Filter::no_texture;
  std::optional<Doubt> gap_at_launch;  // Dispelled by a launch after the gap is filled, as in streaming.
};

// What one process has allocated. Each function that removes an allocation reports the doubts that remain.
class MemoryMap {
 public:
  void add(const LinearAllocation& allocation, Ledger& ledger);
  void release(std::uint64_t start, std::uint64_t size, Ledger& ledger);
  void release_array(std::uint64_t handle, Ledger& ledger);
  void release_all(Ledger& ledger);

  // Null where the tracer has not seen it made.
  LinearAllocation* holding(std::uint64_t pointer) { return entry_holding(linear, pointer); }
  ArrayAllocation* array(std::uint64_t handle);
  Allocation* behind(const Place& place);
  copy3d::Bytes capacity_from(std::uint64_t pointer);  // Of a pointer that is held.

  std::map<std::uint64_t, LinearAllocation> linear;
  std::map<std::uint64_t, ArrayAllocation> arrays;
  std::map<std::uint64_t, std::uint64_t> textures, surfaces;  // The array of each.
};

ArrayAllocation array_of(copy3d::Format format, copy3d::Triple extent, bool layered);
std::string describe(copy3d::Format format);

// An asynchronous copy from pinned memory, which only the host could change meanwhile.
struct PinnedRead {
  SeenCall call;
  Moment moment;
  std::uint64_t allocation = 0;
};

struct ProcessState {
  MemoryMap memory;
  StreamOrder order;
  std::map<std::uint64_t, PinnedRead> pinned_reads;  // By serial.
  bool opaque_work_pending = false;

  void add_writer(Allocation& allocation, const Writer& writer);
};

}  // namespace pitchlight::trace
