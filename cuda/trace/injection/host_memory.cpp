#include "cuda/trace/injection/host_memory.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

#include "cuda/trace/injection/driver.hpp"

namespace pitchlight::trace {
namespace {

struct Range {
  std::uint64_t low = 0, size = 0;

  bool holds(std::uint64_t address) const { return address - low < size; }
};

Range own_stack() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
  void* low = nullptr;
  std::size_t size = 0;
  pthread_attr_getstack(&attributes, &low, &size);
  pthread_attr_destroy(&attributes);
  return {reinterpret_cast<std::uintptr_t>(low), size};
}

// The two words that glibc keeps before each block.
struct BlockHeader {
  std::uint64_t before = 0, size_and_flags = 0;

  std::uint64_t size() const { return size_and_flags & ~std::uint64_t{7}; }  // With the header.
  // In a heap, a block may also use the first word of the next one's header.
  std::uint64_t usable() const { return size() - (has_own_mapping() ? sizeof(BlockHeader) : sizeof before); }
  bool has_own_mapping() const { return (size_and_flags & 2U) != 0; }
  bool fits_a_heap() const {
    return !has_own_mapping() && size() >= 2 * sizeof(BlockHeader) && size() % sizeof(BlockHeader) == 0 &&
           size() >> 40U == 0;
  }
};

std::optional<BlockHeader> header_at(std::uint64_t address) {
  BlockHeader header;
  return read_host(address, std::as_writable_bytes(std::span(&header, 1))) ? std::optional(header)
                                                                           : std::nullopt;
}

// A large block is whole pages, and its header says how far into the first of them it lies.
bool is_mapped_block(std::uint64_t address, const BlockHeader& header) {
  const std::uint64_t page = getpagesize();
  const bool plausible = (header.size_and_flags & 7U) == 2 && header.size() >= page &&
                         header.before <= address && (address - header.before) % page == 0 &&
                         (address + header.size()) % page == 0;
  return plausible && is_mapped(address - header.before, header.before + header.size());
}

std::uint64_t heap_start() {
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    if (line.ends_with("[heap]")) return std::stoull(line, nullptr, 16);
  }
  return 0;
}

// Data can look like a header, so one is believed only if the blocks from the start of the heap lead to it.
bool begins_heap_block(std::uint64_t address) {
  constexpr std::uint64_t most_blocks = 200'000, window_headers = 4096;
  static const std::uint64_t start = heap_start();
  if (start == 0 || address >= reinterpret_cast<std::uintptr_t>(sbrk(0))) return false;
  std::vector<BlockHeader> window;
  std::uint64_t at = start, window_start = start;
  for (std::uint64_t i = 0; i < most_blocks && at < address; ++i) {
    if (at - window_start >= window.size() * sizeof(BlockHeader)) {
      window_start = at;
      window.resize(std::min(window_headers, (address - at) / sizeof(BlockHeader)));
      if (!read_host(at, std::as_writable_bytes(std::span(window)))) return false;
    }
    const BlockHeader& header = window[(at - window_start) / sizeof(BlockHeader)];
    if (!header.fits_a_heap()) return false;
    at += header.size();
  }
  return at == address;
}

}  // namespace

bool read_host(std::uint64_t address, std::span<std::byte> out) {
  // The kernel reads, so that a wild or a device pointer cannot crash us before the call does.
  const iovec to{out.data(), out.size()}, from{as_pointer(address), out.size()};
  return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == static_cast<ssize_t>(out.size());
}

bool is_mapped(std::uint64_t address, std::uint64_t size) {
  const std::uint64_t into_page = address % getpagesize();
  return msync(as_pointer(address - into_page), size + into_page, MS_ASYNC) == 0;
}

void inspect_host_pointer(Place& place) {
  if (place.pointer == 0) return;
  thread_local const Range stack = own_stack();
  place.on_stack = stack.holds(place.pointer);
  std::uint64_t word = 0;
  place.holds_address = read_host(place.pointer, std::as_writable_bytes(std::span(&word, 1))) && word != 0 &&
                        is_mapped(word, 1);
}

std::uint64_t heap_bytes_at(std::uint64_t pointer, std::uint64_t enough) {
  thread_local std::array<Range, 8> known_blocks;  // The latest first.
  for (const Range& block : known_blocks) {
    if (!block.holds(pointer)) continue;
    const std::uint64_t address = block.low - sizeof(BlockHeader);
    const std::optional<BlockHeader> header = header_at(address);
    // A heap keeps the header of a freed block, so that says nothing of a pointer further in.
    const bool current =
        header && header->usable() == block.size && (header->has_own_mapping() || pointer == block.low);
    if (current) return block.low + block.size - pointer;
  }
  if (pointer == 0 || pointer % sizeof(BlockHeader) != 0) return 0;
  const std::uint64_t address = pointer - sizeof(BlockHeader);
  const std::optional<BlockHeader> header = header_at(address);
  if (!header) return 0;
  const bool believed = header->has_own_mapping() ? is_mapped_block(address, *header)
                                                  : header->fits_a_heap() && header->usable() < enough &&
                                                        begins_heap_block(address);
  if (!believed) return 0;
  std::shift_right(known_blocks.begin(), known_blocks.end(), 1);
  known_blocks.front() = {pointer, header->usable()};
  return header->usable();
}

}  // namespace pitchlight::trace
