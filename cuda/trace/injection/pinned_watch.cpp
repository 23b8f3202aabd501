#include "cuda/trace/injection/pinned_watch.hpp"

#include <bit>

#include "cuda/trace/injection/driver.hpp"
#include "cuda/trace/injection/host_memory.hpp"

namespace pitchlight::trace {
namespace {

constexpr std::size_t most_sources = 8;
constexpr std::uint64_t samples = 128, sample_bytes = 8;

// Empty if the program has unmapped memory that it had registered.
std::optional<std::uint64_t> fingerprint_of(const Rows& rows) {
  if (!is_mapped(rows.start, rows.end() - rows.start)) return std::nullopt;
  constexpr std::uint64_t scatter = 0x9e3779b97f4a7c15;
  std::uint64_t fingerprint = 0;
  for (std::uint64_t i = 0; i < samples; ++i) {
    const std::uint64_t index = (i * scatter >> 16U) % rows.bytes(), x = index % rows.size.x,
                        row = index / rows.size.x;
    std::uint64_t word = 0;
    std::memcpy(&word, as_pointer(rows.at(row % rows.size.y, row / rows.size.y) + x),
                std::min(sample_bytes, rows.size.x - x));
    fingerprint = std::rotl(fingerprint ^ word, 29) * scatter;
  }
  return fingerprint;
}

}  // namespace

void PinnedWatch::watch(Event& copy, const Allocations& allocations) {
  if (copy.what != What::copy || !copy.asynchronous || copy.in_graph) return;
  const auto allocation = allocations.holding(copy.src.pointer);
  if (!allocation || allocation->memory.space != copy3d::Space::pinned) return;
  const auto call = allocations.call_of(copy);
  if (!call || call->empty()) return;
  const Rows rows = rows_of(*call, copy3d::End::src, copy.src.pointer);
  if (rows.end() - allocation->start > allocation->memory.capacity->value()) return;
  const std::lock_guard lock(mutex_);
  const auto fingerprint = fingerprint_of(rows);
  if (!fingerprint) return;
  copy.serial = ++serial_;
  sources_.push_back({copy.serial, copy.stream, allocation->start, rows, *fingerprint});
  if (sources_.size() > most_sources) sources_.pop_front();
}

void PinnedWatch::report_changes(const Journal& journal) {
  const std::lock_guard lock(mutex_);
  std::erase_if(sources_, [&](const Source& source) {
    if (fingerprint_of(source.rows) == source.fingerprint) return false;
    journal.write({.what = What::source_changed, .serial = source.serial}, {});
    return true;
  });
}

void PinnedWatch::take(const Event& event) {
  const std::lock_guard lock(mutex_);
  std::erase_if(sources_, [&](const Source& source) {
    return event.what == What::all_done || event.what == What::reset || event.what == What::opaque_work ||
           (event.what == What::stream_done && event.stream == source.stream) ||
           (event.what == What::release && event.handle == source.allocation);
  });
}

}  // namespace pitchlight::trace
