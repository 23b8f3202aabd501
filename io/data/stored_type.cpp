#include "io/data/stored_type.hpp"

#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <cstring>
#include <type_traits>

namespace pitchlight::io {
namespace {

template <class Stored, class Convert>
void convert_each(std::span<const std::byte> stored, std::endian order, std::byte* out, Convert convert) {
  for (std::size_t at = 0; at < stored.size(); at += sizeof(Stored)) {
    std::array<std::byte, sizeof(Stored)> bytes;
    std::memcpy(bytes.data(), &stored[at], sizeof(Stored));
    if (order != std::endian::native) std::ranges::reverse(bytes);
    const auto value = convert(std::bit_cast<Stored>(bytes));
    std::memcpy(out, &value, sizeof value);
    out += sizeof value;
  }
}

}  // namespace

StoredType stored_type(VoxelType type) {
  return visit_type(type, []<class Voxel>(Voxel) {
    const NumberKind whole =
        std::is_signed_v<Voxel> ? NumberKind::signed_integer : NumberKind::unsigned_integer;
    return StoredType{std::is_floating_point_v<Voxel> ? NumberKind::floating : whole, sizeof(Voxel)};
  });
}

std::optional<VoxelType> delivered_type(StoredType type) {
  for (const VoxelType exact : all_voxel_types) {
    if (stored_type(exact) == type) return exact;
  }
  if (type == StoredType{NumberKind::floating, 2}) return VoxelType::float32;
  if (type.bytes == 8) return VoxelType::float64;
  return std::nullopt;
}

void widen(std::span<const std::byte> stored, StoredType type, std::endian order, std::span<std::byte> out) {
  const auto to_double = [](auto whole) { return static_cast<double>(whole); };
  switch (type.kind) {
    case NumberKind::floating:
      return convert_each<std::uint16_t>(stored, order, out.data(), glm::unpackHalf1x16);
    case NumberKind::signed_integer:
      return convert_each<std::int64_t>(stored, order, out.data(), to_double);
    case NumberKind::unsigned_integer:
      return convert_each<std::uint64_t>(stored, order, out.data(), to_double);
  }
}

}  // namespace pitchlight::io
