#pragma once

#include "copy3d/finding.hpp"
#include "cuda/trace/judge/stream_order.hpp"
#include "cuda/trace/rows.hpp"

namespace pitchlight::trace {

struct Writer {
  enum class Kind { copy, fill, kernel };

  Kind kind = Kind::copy;
  std::string name;
  Moment moment;
  Rows rows;           // Of a copy or a fill. What a kernel writes is not known.
  bool whole = false;  // The rows are all of the memory.
  // Of a kernel: that it was plainly given the memory to write, and that it was given no other.
  bool likely = false, sole = false;
};

// The work that writes one allocation or array, for finding reads that do not wait for it.
class Writers {
 public:
  void add(const Writer& writer, const StreamOrder& order);
  bool any_unfinished(const StreamOrder& order) const;

  std::optional<copy3d::Finding> race_with_copy(const Rows& read, bool whole, Moment copy,
                                                const StreamOrder& order) const;
  std::optional<copy3d::Finding> race_with_kernel(Moment kernel, const StreamOrder& order) const;

 private:
  std::vector<Writer> unfinished_;
  std::uint64_t producers_ = 0, fills_ = 0;  // Ever. A producer is a copy or a kernel.
};

}  // namespace pitchlight::trace
