#pragma once

#include "render/kernel/strided.hpp"
#include "render/kernel/survey_picks.hpp"
#include "render/volume/volume_source.hpp"

// Volumes that lie in the memory of a program that uses the library.
namespace pitchlight {

struct ArrayLayout {
  kernel::StridedVoxels voxels{};
  std::int64_t channel = 0, step = 0;  // Strides in bytes.

  kernel::StridedVoxels from(Index3 origin, Selection selection) const;
};

// Tightly packed: x, then y, z, channel and step.
ArrayLayout packed_layout(const std::byte* first, const VolumeInfo& info);

// A source's voxels in GPU memory. It is surveyed there, so that only the survey's results come to the host.
struct DeviceVoxels {
  DeviceVoxels(const ArrayLayout& where, int gpu) : layout(where), ordinal(gpu) {}
  virtual ~DeviceVoxels() = default;

  virtual std::vector<kernel::PickedValues> values_at(const Region& block, Selection selection,
                                                      std::span<const kernel::SurveyPick> picks) const = 0;
  // For the first so many of the block's rows.
  virtual std::vector<kernel::RareColumns> rare_columns(const Region& block, Selection selection,
                                                        std::uint64_t rows,
                                                        kernel::Ordinary ordinary) const = 0;

  ArrayLayout layout;
  int ordinal;
};

// In host memory, which must outlive it.
class ArraySource final : public VolumeSource {
 public:
  ArraySource(VolumeInfo info, const ArrayLayout& layout) : info_(std::move(info)), layout_(layout) {}

  const VolumeInfo& info() const override { return info_; }

 private:
  void read_voxels(const Region& region, Selection selection, std::span<std::byte> out,
                   const std::stop_token& stop) const override;

  VolumeInfo info_;
  ArrayLayout layout_;
};

// With its voxels as they are now, in host memory of its own.
SharedSource snapshot_of(const VolumeSource& source);

}  // namespace pitchlight
