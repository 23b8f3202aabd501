#pragma once

#include "render/kernel/block_pooling.hpp"
#include "render/kernel/survey_picks.hpp"
#include "render/kernel/tally.hpp"
#include "render/volume/array_source.hpp"

namespace pitchlight {

struct TexelFormat;

// Some voxels in GPU memory, ready to be read for as long as this is kept.
struct DeviceBox {
  kernel::StridedVoxels voxels;
  std::shared_ptr<const void> owner;
};

// What voxels are tallied by: the groups that their runs name, or else the nearest of some labels.
struct DeviceGroups {
  std::size_t count = 0;
  std::shared_ptr<const DeviceVoxels> numbers;  // From numbered().
  Region box;                                   // These say which of them `grid` finds.
  Selection selection;
  kernel::OtherGrid grid{};
};

// A caller's array in GPU memory, or voxels that the GPU works out from one. All that drawing and measuring
// need of them is done there, and only the results come to the host. Any thread may call.
struct DeviceVoxels {
  using Shared = std::shared_ptr<const DeviceVoxels>;
  // 1 for each voxel of a region that is left, and 0 for the others.
  using MaskOf = std::function<std::vector<std::uint8_t>(const Region& region)>;

  DeviceVoxels(const ArrayLayout& where, int gpu) : layout(where), ordinal(gpu) {}
  virtual ~DeviceVoxels() = default;

  virtual bool is_the_array() const { return false; }  // As it lies.
  virtual DeviceBox box(const Region& region, Selection selection) const = 0;
  virtual void read(const Region& region, Selection selection, std::span<std::byte> out) const = 0;

  virtual std::vector<kernel::PickedValues> values_at(const Region& block, Selection selection,
                                                      std::span<const kernel::SurveyPick> picks) const = 0;
  // For the first so many of the block's rows.
  virtual std::vector<kernel::RareColumns> rare_columns(const Region& block, Selection selection,
                                                        std::uint64_t rows,
                                                        kernel::Ordinary ordinary) const = 0;
  // Each stored value once, packed as voxels are. Where there are more than `enough`, some may be left out.
  virtual std::vector<std::byte> distinct_values(const Region& region, Selection selection,
                                                 std::uint64_t enough) const = 0;
  // Fills `ranges` with those of a region's first `cells`. Returns whether it holds NaN.
  virtual bool measure_cells(const Region& region, Selection selection, const TexelFormat& format,
                             Size3 cells, std::span<std::byte> ranges) const = 0;

  // Fills the words of a region's BoxBits.
  virtual void mark_within(const Region& region, Selection selection, ValueRange range,
                           std::span<std::uint64_t> words) const = 0;
  virtual std::vector<kernel::Tally> tallies(const Region& region, Selection selection,
                                             std::span<const kernel::GroupRun> runs,
                                             const DeviceGroups& groups) const = 0;
  virtual std::vector<float> crossings(const Region& region, Selection selection,
                                       std::span<const kernel::LatticeEdge> edges, double level) const = 0;
  virtual std::vector<double> values_near(const Region& region, Selection selection,
                                          std::span<const kernel::BoxPoint> points,
                                          bool interpolate) const = 0;

  // These hold one channel and step, in memory of their own on the same GPU.
  virtual Shared copy(Selection selection) const = 0;
  virtual Shared beside(Size3 size, std::span<const double> values) const = 0;

  // These work out their voxels whenever they are asked for them.
  virtual Shared numbered(std::span<const std::uint64_t> ids) const = 0;  // From 1, as uint32. The ids rise.
  virtual Shared masked(VoxelType type, bool labels, MaskOf mask) const = 0;  // With NaN, or 0 for labels.
  virtual Shared magnitude() const = 0;
  virtual Shared pooled(Size3 factor, kernel::Pooling pooling) const = 0;

  ArrayLayout layout;  // Of the caller's array.
  int ordinal;
};

SharedSource source_on_device(VolumeInfo info, DeviceVoxels::Shared voxels);

}  // namespace pitchlight
