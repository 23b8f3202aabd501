#pragma once

#include "cuda/arrays/device_rows.hpp"
#include "render/volume/device_voxels.hpp"

namespace pitchlight::cuda {

// All of DeviceVoxels that follows from box(). It must be owned by a shared pointer.
class CudaVoxels : public DeviceVoxels, public std::enable_shared_from_this<CudaVoxels> {
 public:
  CudaVoxels(VolumeInfo info, const ArrayLayout& where);

  const VolumeInfo& info() const { return info_; }
  // Calls `use` with the region, and waits for what that queues on this thread's stream.
  void with_box(const Region& region, Selection selection,
                const std::function<void(const DeviceRows&)>& use) const;

  void read(const Region& region, Selection selection, std::span<std::byte> out) const override;
  std::vector<kernel::PickedValues> values_at(const Region& block, Selection selection,
                                              std::span<const kernel::SurveyPick> picks) const override;
  std::vector<kernel::RareColumns> rare_columns(const Region& block, Selection selection, std::uint64_t rows,
                                                kernel::Ordinary ordinary) const override;
  std::vector<std::byte> distinct_values(const Region& region, Selection selection,
                                         std::uint64_t enough) const override;
  bool measure_cells(const Region& region, Selection selection, const TexelFormat& format, Size3 cells,
                     std::span<std::byte> ranges) const override;

  // In measured_voxels.cpp.
  void mark_within(const Region& region, Selection selection, ValueRange range,
                   std::span<std::uint64_t> words) const override;
  std::vector<kernel::Tally> tallies(const Region& region, Selection selection,
                                     std::span<const kernel::GroupRun> runs,
                                     const DeviceGroups& groups) const override;
  std::vector<float> crossings(const Region& region, Selection selection,
                               std::span<const kernel::LatticeEdge> edges, double level) const override;
  std::vector<double> values_near(const Region& region, Selection selection,
                                  std::span<const kernel::BoxPoint> points, bool interpolate) const override;

  // In derived_voxels.cpp.
  Shared copy(Selection selection) const override;
  Shared beside(Size3 size, std::span<const double> values) const override;
  Shared numbered(std::span<const std::uint64_t> ids) const override;
  Shared masked(VoxelType type, bool labels, MaskOf mask) const override;
  Shared magnitude() const override;
  Shared pooled(Size3 factor, kernel::Pooling pooling) const override;

 private:
  VolumeInfo info_;
};

}  // namespace pitchlight::cuda
