#include "cuda/trace/judge/stream_order.hpp"

#include <algorithm>

namespace pitchlight::trace {
namespace {

template <class Clock>
void join(Clock& clock, const Clock& earlier) {
  for (const auto& [stream, count] : earlier) clock[stream] = std::max(clock[stream], count);
}

bool includes(const auto& clock, Moment work) {
  const auto found = clock.find(work.stream);
  return (found != clock.end() ? found->second : 0) >= work.count;
}

}  // namespace

void StreamOrder::take(const Event& event) {
  if (event.what == What::make_stream) streams_[event.stream].blocks = !event.asynchronous;
  if (event.what == What::record_event) events_[event.handle] = streams_[enqueue(event).stream].clock;
  if (event.what == What::await_event) join(streams_[enqueue(event).stream].clock, events_[event.handle]);
  if (event.what == What::stream_done) finish(enqueue(event));
  if (event.what == What::event_done) join(host_, events_[event.handle]);
}

Moment StreamOrder::enqueue(const Event& work) {
  // Handles are aligned addresses, so an odd number above 1 is free to stand for a thread's own stream.
  const std::uint64_t id =
      work.stream == per_thread_stream ? 2 * static_cast<std::uint64_t>(work.thread) + 3 : work.stream;
  Stream& stream = streams_[id];
  // What the host knows is left out, since precedes() looks there too.
  for (const auto& [other_id, other] : streams_) {
    if (stream.blocks && other.blocks && (id == legacy_stream) != (other_id == legacy_stream))
      join(stream.clock, other.clock);
  }
  return {id, ++stream.clock[id]};
}

void StreamOrder::finish(Moment latest) {
  join(host_, streams_[latest.stream].clock);
}

void StreamOrder::finish_all() {
  for (auto& [id, stream] : streams_) host_[id] = stream.clock[id];
}

bool StreamOrder::precedes(Moment earlier, Moment latest) const {
  return is_done(earlier) || includes(streams_.at(latest.stream).clock, earlier);
}

bool StreamOrder::is_done(Moment work) const {
  return includes(host_, work);
}

}  // namespace pitchlight::trace
