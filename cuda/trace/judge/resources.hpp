#pragma once

#include "cuda/trace/judge/memory_map.hpp"

// The calls that make memory and views of it. Each function lists the call, judges it, and returns it.
namespace pitchlight::trace {

SeenCall allocate(const Event& event, const std::string& function, MemoryMap& memory, Ledger& ledger);
SeenCall allocate_array(const Event& event, const std::string& function, MemoryMap& memory, Ledger& ledger);
SeenCall create_texture(const Event& event, const std::string& function, MemoryMap& memory, Ledger& ledger);

// For describe_array, array_level and surface, which are not listed.
void learn_of_array(const Event& event, MemoryMap& memory);

}  // namespace pitchlight::trace
