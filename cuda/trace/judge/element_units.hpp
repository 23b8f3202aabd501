#pragma once

#include "cuda/trace/judge/transfer.hpp"

// Linear memory has no element type, so mistakes in units there need evidence of one.
namespace pitchlight::trace {

// Notes on pitched allocations what the copy shows of their elements.
void learn_elements(const Transfer& transfer, MemoryMap& memory);

// For a copy in which x counts bytes.
std::optional<copy3d::Finding> position_in_elements(const Transfer& transfer, copy3d::End end,
                                                    MemoryMap& memory);

// For a copy of a batch to or from an array, whose rowLength counts elements.
std::optional<copy3d::Finding> row_length_in_bytes(const Transfer& transfer, copy3d::End end);

}  // namespace pitchlight::trace
