#pragma once

#include <atomic>
#include <memory>

#include "cuda/trace/injection/allocations.hpp"
#include "cuda/trace/injection/journal.hpp"
#include "cuda/trace/injection/voxel_file.hpp"

namespace pitchlight::trace {

// Saves arrays and pitched allocations around the calls that write them. It only waits and reads, so all that
// it changes for the program is timing. Any thread may call.
class Capturer {
 public:
  // An array or allocation that a call writes, from before the call to after it.
  struct Target {
    Event snapshot;
    std::uint64_t array = 0, stream = 0;
    Rows rows;
  };

  static std::unique_ptr<Capturer> from_environment(
      const Journal& journal);  // Null if no capture was asked for.
  Capturer(const Journal& journal, int descriptor, std::uint64_t limit, std::uint64_t first,
           std::uint64_t last)
      : journal_(journal), file_(descriptor, limit), first_(first), last_(last) {}

  // `recording` says that some stream is recording a graph, during which CUDA forbids waiting.
  std::optional<Target> before_write(const Event& write, const Allocations& allocations, bool recording);
  void after_write(Target target);
  void after_launch(const Event& launch, std::span<const std::string_view> arguments,
                    const Allocations& allocations, bool recording);

 private:
  Target number(const Event& write, std::uint64_t handle, const copy3d::Memory& memory, bool recording);
  void await_stream(Target& target);
  Omission save(Event snapshot, std::uint64_t array, const Rows& rows);
  void save_source(Event snapshot, const Event& copy, const copy3d::Call& call);

  const Journal& journal_;
  VoxelFile file_;
  std::uint64_t first_, last_;
  std::atomic<std::uint64_t> writes_ = 0;
  std::atomic<bool> stalled_ = false;  // The last wait ran out, so the next is short.
};

}  // namespace pitchlight::trace
