#include "io/limits.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <fstream>

#include "io/text.hpp"
#include "render/errors.hpp"
#include "render/quantities.hpp"

namespace pitchlight::io {
namespace {

std::uint64_t available_memory() {
  std::ifstream table("/proc/meminfo");
  std::uint64_t kibibytes = 0;
  for (std::string word; table >> word;) {
    if (word == "MemAvailable:" && table >> kibibytes) return kibibytes << 10;
  }
  return max_stored_bytes;
}

}  // namespace

std::uint64_t memory_allowance() {
  rlimit cap{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &cap);
  return std::min<std::uint64_t>(available_memory(), cap.rlim_cur) / 4 * 3;
}

void require_memory(std::uint64_t bytes, const std::filesystem::path& origin) {
  const std::uint64_t allowance = memory_allowance();
  if (bytes <= allowance) return;
  throw OutOfMemory(
      fmt::format("{}: Decoding needs at least {} of memory, and may take {}, which is three quarters of "
                  "what is free. An "
                  "uncompressed copy would be read from disk instead.",
                  printable(origin.string()), binary_size(bytes), binary_size(allowance)));
}

}  // namespace pitchlight::io
