#pragma once

#include "render/bricks/brick_loader.hpp"
#include "render/bricks/survey.hpp"
#include "render/bricks/voxel_peeker.hpp"
#include "render/cache/memory_plan.hpp"

namespace pitchlight {

// A field that is too large for one array. It holds the bricks that rays have asked for, at any level. It is
// complete as soon as it can be asked, and its contents are then only those of a sample.
class BrickField final : public Field {
 public:
  BrickField(std::shared_ptr<const Device> device, VoxelType stored, const PoolShape& shape);

  void lay_out(BrickLayout layout);  // Before assign(), whose source is the layout's finest level.

  BrickField* bricks() const override { return self_; }
  const BrickLayout& layout() const { return layout_; }
  const PoolShape& shape() const { return shape_; }
  const BrickPool& pool() const { return *pool_; }
  BrickLoader& loader() const { return *loader_; }  // Once it is complete.
  VoxelPeeker& peeker() { return peeker_; }

  TextureView texture(bool interpolate) const override { return pool_->texture(interpolate); }
  const void* cell_ranges() const override { return ranges_.data(); }  // Once it has been surveyed.

  // What holds for every voxel, though few have been read.
  const Contents& bounds() const { return bounds_; }
  // Reads all of the finest level, the first time, so that it can be drawn just as a dense field would be.
  std::shared_ptr<const Contents> survey(const Progress& progress);

  // The last level in host memory. Null unless it is kept resident and could be read.
  const std::shared_ptr<const VolumeSource>& last_level() const { return last_level_; }
  BrickTrail follow(Index3 voxel) const;

 private:
  Survey fill(UploadMonitor& monitor, std::atomic<std::uint64_t>& landed_slices) override;

  BrickField* self_ = this;  // Frames ask for bricks through a lease, which gives its fields as const.
  std::shared_ptr<const Device> device_;
  PoolShape shape_;
  std::unique_ptr<BrickPool> pool_;
  std::vector<std::unique_ptr<BrickLane>> lanes_;
  BrickLayout layout_;
  Contents bounds_;
  std::shared_ptr<const VolumeSource> last_level_;

  std::mutex surveying_;
  std::shared_ptr<const Contents> surveyed_;
  DeviceArray<std::byte> ranges_;

  VoxelPeeker peeker_;
  std::unique_ptr<BrickLoader> loader_;  // Last, so that its threads end before the rest goes.
};

}  // namespace pitchlight
