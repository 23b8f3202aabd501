#pragma once

#include <atomic>
#include <memory>

#include "render/cache/upload_monitor.hpp"
#include "render/kernel/skip_grid.hpp"

namespace pitchlight {

class BrickField;

// What is known of a field's values once all of it has landed.
struct Contents {
  TexelRange range;
  bool has_gaps = false;  // Some voxels are NaN.
  Statistics statistics;
  ValueRange bulk;  // Physical values, less the wild ones.
};

// An Extra, as a texture on a GPU.
struct ExtraView {
  std::uint64_t object = 0;  // 0 for none.
  float unit = 0;            // For gradients: the difference of texture values that it stores as 1.
};

// How a renderer of the same device reads a field.
struct TextureView {
  const std::byte* texels = nullptr;  // On the CPU.
  std::uint64_t object = 0;           // On a GPU.
  kernel::Int3 size{};
  VoxelType texel = VoxelType::uint8;
  bool interpolate = false;
  ExtraView gradients;
};

// One scalar volume in a device's memory, with the range of values in each of its cells. It does not draw.
// Any thread may read it, during upload() too, but not during assign().
class Field {
 public:
  virtual ~Field() = default;

  // Says which voxels it is to hold, and forgets any that it held. They must have the size and type that it
  // was made for. `sample` is of the same voxels, and says which values matter.
  void assign(std::shared_ptr<const VolumeSource> source, Selection selection, ValueSample sample);
  // Brings them in. Throws Cancelled, InputError, OutOfMemory or DeviceError.
  void upload(UploadMonitor& monitor);

  std::uint64_t serial() const { return serial_; }  // No two assignments share one.
  const VolumeSource& source() const { return *source_; }
  Selection selection() const { return selection_; }
  const TexelFormat& format() const { return format_; }
  std::span<const double> sampled_values() const { return sampled_values_; }  // Distinct texture values.
  std::uint64_t landed_slices() const { return landed_slices_; }
  const Contents* contents() const { return complete_ ? &contents_ : nullptr; }  // Null until all has landed.

  virtual TextureView texture(bool interpolate) const = 0;
  virtual const void* cell_ranges() const = 0;  // For kernel::RangesView, once all has landed.

  virtual BrickField* bricks() const { return nullptr; }  // Itself, unless it is a DenseField.

 protected:
  struct Survey {
    TexelRange range;
    std::vector<std::uint64_t> histogram;  // In the bins that choose_binning() gives for the range.
  };

  const ValueSample& sample() const { return sample_; }

  // Copies the voxels, counting the slices that can be drawn, and measures the cells.
  virtual Survey fill(UploadMonitor& monitor, std::atomic<std::uint64_t>& landed_slices) = 0;

 private:
  std::uint64_t serial_ = 0;
  std::shared_ptr<const VolumeSource> source_;
  Selection selection_;
  TexelFormat format_;
  ValueSample sample_;
  std::vector<double> sampled_values_;
  std::atomic<std::uint64_t> landed_slices_ = 0;
  std::atomic<bool> complete_ = false;
  Contents contents_;
};

// One array that holds every voxel.
class DenseField : public Field {
 public:
  // What is found for one voxel at each stage of the upload that `report` is of.
  virtual VoxelTrail follow_voxel(UploadReport report, Index3 voxel) const = 0;
};

kernel::Int3 to_int3(Size3 size);
Size3 grid_size(Size3 voxels);  // In cells.

}  // namespace pitchlight
