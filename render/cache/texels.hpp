#pragma once

#include <span>
#include <vector>

#include "render/kernel/texel.hpp"
#include "render/survey/statistics.hpp"

// The host's side of the form in which both devices hold voxels.
namespace pitchlight {

struct TexelFormat {
  VoxelType stored = VoxelType::uint8;
  bool swap = false;                   // The stored bytes are in the other order.
  VoxelType texel = VoxelType::uint8;  // uint8, uint16 or float32.
  double full_scale = 255;             // The texel that a texture read returns as 1.
  double slope = 1, intercept = 0;     // physical = texel * slope + intercept
  kernel::TexelRule rule;

  TexelFormat() = default;
  // Wide voxels are shifted and scaled so that floats tell the values of `sample` apart, and padding takes
  // the value of its background.
  explicit TexelFormat(const VolumeSource& source, const ValueSample& sample = {});

  bool follows_rule() const { return !rule.plain() || bytes_of(stored) > sizeof(float); }
  bool needs_conversion() const {
    return swap || stored != texel || texel == VoxelType::float32 || follows_rule();
  }
  double value_to_physical(double value) const { return value * full_scale * slope + intercept; }
  double physical_to_value(double physical) const { return (physical - intercept) / (slope * full_scale); }
};

void convert_to_texels(const TexelFormat& format, std::span<const std::byte> stored,
                       std::span<std::byte> texels);

// The checksum that kernel/texel.hpp defines, of the texels that tightly packed rows of stored voxels become.
// Sums of a slab's pieces add up, where each gives the number of its first row.
std::uint64_t texel_checksum(const TexelFormat& format, std::span<const std::byte> stored,
                             std::uint64_t row_voxels, std::uint64_t first_row = 0);

// The least and the greatest finite texel; low > high where there is none.
struct TexelRange {
  float low = INFINITY, high = -INFINITY;
};

kernel::Binning choose_binning(const TexelFormat& format, TexelRange range);
Statistics to_statistics(const TexelFormat& format, TexelRange range, std::vector<std::uint64_t> histogram);

}  // namespace pitchlight
