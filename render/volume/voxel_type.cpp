#include "render/volume/voxel_type.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include "render/kernel/texel.hpp"

namespace pitchlight {

std::string_view name_of(VoxelType type) {
  constexpr std::array<std::string_view, all_voxel_types.size()> names{
      "uint8", "int8", "uint16", "int16", "uint32", "int32", "float32", "float64", "uint64", "int64"};
  return names.at(static_cast<std::size_t>(type));
}

std::optional<VoxelType> voxel_type_named(std::string_view name) {
  for (const VoxelType type : all_voxel_types) {
    if (name_of(type) == name) return type;
  }
  return std::nullopt;
}

void decode_voxels(std::span<const std::byte> stored, VoxelType type, std::endian order,
                   std::span<double> values) {
  if (stored.size() < values.size() * bytes_of(type)) throw std::logic_error("decode_voxels: too few bytes");
  visit_type(type, [&]<class Voxel>(Voxel) {
    // A loop for each order, so that the usual one is vectorised.
    const auto decode = [&](auto swaps) {
      for (std::size_t i = 0; i < values.size(); ++i) {
        kernel::BitsOf<Voxel> bits;
        std::memcpy(&bits, &stored[i * sizeof bits], sizeof bits);
        values[i] = static_cast<double>(std::bit_cast<Voxel>(swaps ? kernel::swap_bytes(bits) : bits));
      }
    };
    order == std::endian::native ? decode(std::false_type()) : decode(std::true_type());
  });
}

}  // namespace pitchlight
