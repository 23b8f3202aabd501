#pragma once

#include <span>

#include "cuda/trace/event.hpp"

// What can be learnt of the traced program's own memory without any risk of crashing it.
namespace pitchlight::trace {

// False unless all of it could be read.
bool read_host(std::uint64_t address, std::span<std::byte> out);
bool is_mapped(std::uint64_t address, std::uint64_t size);

// Notes whether the place looks like the address of a pointer.
void inspect_host_pointer(Place& place);

// From `pointer` to the end of the block that glibc's malloc gave out, or 0 if that is not certain. The block
// is recognised by its header, so `pointer` must be its start, or lie in a large block whose start was seen
// before.
// Making sure of a small block takes time, so it is not done for one that seems to have `enough` bytes.
std::uint64_t heap_bytes_at(std::uint64_t pointer, std::uint64_t enough);

}  // namespace pitchlight::trace
