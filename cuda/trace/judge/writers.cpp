#include "cuda/trace/judge/writers.hpp"

#include "copy3d/text.hpp"

namespace pitchlight::trace {
namespace {

using copy3d::detail::text;

constexpr std::size_t most_unfinished = 64;

copy3d::Finding race(const std::string& message, bool certain) {
  return {"stream-race", "stream", message + " Nothing makes this call wait for it.",
          "Put both on one stream, or record an event after the first and call cudaStreamWaitEvent before "
          "the second.",
          certain};
}

}  // namespace

void Writers::add(const Writer& writer, const StreamOrder& order) {
  std::erase_if(unfinished_, [&](const Writer& earlier) { return order.is_done(earlier.moment); });
  if (unfinished_.size() == most_unfinished) unfinished_.erase(unfinished_.begin());
  unfinished_.push_back(writer);
  ++(writer.kind == Writer::Kind::fill ? fills_ : producers_);
}

bool Writers::any_unfinished(const StreamOrder& order) const {
  return !std::ranges::all_of(unfinished_,
                              [&](const Writer& writer) { return order.is_done(writer.moment); });
}

std::optional<copy3d::Finding> Writers::race_with_copy(const Rows& read, bool whole, Moment copy,
                                                       const StreamOrder& order) const {
  for (const Writer& writer : unfinished_) {
    if (order.precedes(writer.moment, copy)) continue;
    if (writer.rows.overlaps(read))
      return race(text(writer.name, ", on another stream, writes bytes that this copy reads."), true);
    // A halo exchange rightly copies one part while a kernel writes another, and a kernel may only be
    // reading.
    const bool is_producer = whole ? writer.sole || producers_ == 1 : producers_ + fills_ == 1;
    if (writer.likely && is_producer)
      return race(
          text("The kernel ", writer.name, ", on another stream, seems to produce this copy's source."),
          false);
  }
  return std::nullopt;
}

std::optional<copy3d::Finding> Writers::race_with_kernel(Moment kernel, const StreamOrder& order) const {
  for (const Writer& writer : unfinished_) {
    if (writer.whole && !order.precedes(writer.moment, kernel))
      return race(text(writer.name, ", on another stream, writes all of a volume that this kernel is given."),
                  false);
  }
  return std::nullopt;
}

}  // namespace pitchlight::trace
