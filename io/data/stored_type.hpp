#pragma once

#include <bit>
#include <cstddef>
#include <optional>
#include <span>

#include "render/voxel_type.hpp"

namespace pitchlight::io {

enum class NumberKind { unsigned_integer, signed_integer, floating };

// A number as a file holds it: a VoxelType, or float16, int64 or uint64, which are widened as they are read.
struct StoredType {
  NumberKind kind = NumberKind::unsigned_integer;
  std::uint64_t bytes = 1;

  bool operator==(const StoredType&) const = default;
};

StoredType stored_type(VoxelType type);

// The type that a source delivers. Empty where `type` cannot be read.
std::optional<VoxelType> delivered_type(StoredType type);

// Turns float16 into float32, or 64-bit integers into float64, in the host's byte order.
void widen(std::span<const std::byte> stored, StoredType type, std::endian order, std::span<std::byte> out);

}  // namespace pitchlight::io
