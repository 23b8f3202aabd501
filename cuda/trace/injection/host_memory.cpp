#include "cuda/trace/injection/host_memory.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <optional>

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
  bool follows_used_block() const { return (size_and_flags & 1U) != 0; }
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
std::uint64_t mapped_block_bytes(std::uint64_t address, const BlockHeader& header) {
  const std::uint64_t page = getpagesize();
  const bool plausible = (header.size_and_flags & 7U) == 2 && header.size() >= page &&
                         header.before <= address && (address - header.before) % page == 0 &&
                         (address + header.size()) % page == 0;
  return plausible && is_mapped(address - header.before, header.before + header.size())
             ? header.size() - sizeof header
             : 0;
}

// Data can look like one header, so the blocks that follow must make sense too, and not be a repeated value.
std::uint64_t heap_block_bytes(std::uint64_t address, const BlockHeader& first) {
  constexpr int blocks_to_follow = 12;
  const auto heap_end = reinterpret_cast<std::uintptr_t>(sbrk(0));
  const std::uint64_t usable = first.size() - sizeof first.before;
  BlockHeader header = first;
  bool varied = false;
  for (int i = 0; i < blocks_to_follow && header.fits_a_heap(); ++i) {
    address += header.size();
    if (address == heap_end) return i > 0 ? usable : 0;
    const std::optional<BlockHeader> next = header_at(address);
    if (!next || (!next->follows_used_block() && (i == 0 || next->before != header.size()))) return 0;
    varied = varied || next->size() != header.size();
    header = *next;
  }
  return varied && header.fits_a_heap() ? usable : 0;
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

std::uint64_t heap_bytes_at(std::uint64_t pointer) {
  thread_local std::array<Range, 8> large_blocks;  // The latest first.
  for (const Range& block : large_blocks) {
    if (!block.holds(pointer)) continue;
    const std::uint64_t address = block.low - sizeof(BlockHeader);
    const std::optional<BlockHeader> header = header_at(address);
    if (header && mapped_block_bytes(address, *header) == block.size) return block.low + block.size - pointer;
  }
  if (pointer == 0 || pointer % sizeof(BlockHeader) != 0) return 0;
  const std::uint64_t address = pointer - sizeof(BlockHeader);
  const std::optional<BlockHeader> header = header_at(address);
  if (!header) return 0;
  if (!header->has_own_mapping()) return heap_block_bytes(address, *header);
  const std::uint64_t size = mapped_block_bytes(address, *header);
  if (size != 0) {
    std::shift_right(large_blocks.begin(), large_blocks.end(), 1);
    large_blocks.front() = {pointer, size};
  }
  return size;
}

}  // namespace pitchlight::trace
