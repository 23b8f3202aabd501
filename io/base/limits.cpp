#include "io/base/limits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "io/base/host_memory.hpp"
#include "io/base/text.hpp"
#include "render/base/errors.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::io {
namespace {

std::atomic<std::uint64_t> own_share = UINT64_MAX;  // NOLINT(*-non-const-global-variables): of the process.

std::uint64_t usable_memory() {
  return std::min<std::uint64_t>(available_memory(), own_share);
}

}  // namespace

void share_memory_among(std::uint64_t processes) {
  own_share = available_memory() / processes;
}

std::uint64_t free_memory() {
  return std::min(usable_memory(), available_address_space());
}

std::uint64_t memory_allowance() {
  // Enough to draw the decoded volume reduced. A thread's stack takes addresses, but next to no memory.
  constexpr std::uint64_t drawing_bytes = 48 << 20, stack_bytes = 8 << 20;
  const std::uint64_t stacks = stack_bytes * std::thread::hardware_concurrency();
  const auto leaving = [](std::uint64_t free, std::uint64_t spare) { return free - std::min(free, spare); };
  const std::uint64_t memory = usable_memory();
  return std::min({memory / 4 * 3, leaving(memory, drawing_bytes),
                   leaving(available_address_space(), drawing_bytes + stacks)});
}

void require_memory(std::uint64_t bytes, const std::filesystem::path& origin) {
  const std::uint64_t allowance = memory_allowance();
  if (bytes <= allowance) return;
  throw OutOfMemory(fmt::format(
      "{}: Decoding needs at least {} of memory, and may take {}: at most three quarters of what is "
      "free, with room left to draw. An uncompressed copy would be read from disk instead.",
      printable(origin.string()), binary_size(bytes), binary_size(allowance)));
}

}  // namespace pitchlight::io
