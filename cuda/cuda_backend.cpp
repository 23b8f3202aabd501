#include "cuda/cuda_backend.hpp"

#include "cuda/frame_drawer.hpp"
#include "cuda/march_kernels.hpp"
#include "cuda/ring.hpp"
#include "cuda/uploader.hpp"
#include "cuda/verification.hpp"
#include "cuda/volume_tables.hpp"

namespace pitchlight::cuda {
namespace {

class CudaBackend final : public Resident {
 public:
  CudaBackend(std::shared_ptr<Device> device, std::shared_ptr<const VolumeSource> source, Selection selection)
      : Resident(std::move(source), selection),
        device_(std::move(device)),
        volume_(*device_, *source_),
        tables_(*device_, volume_, *source_),
        drawer_(*device_, volume_.size()) {}

  void upload(UploadMonitor& monitor) override {
    {
      const std::scoped_lock lock(mutex_);
      plan_ = plan_upload(*source_, selection_, monitor.tuning());
    }
    try {
      upload_slabs(*device_, *source_, selection_, volume_, monitor, landed_slices_);
      if (monitor.tuning().verify) verify_upload(*source_, selection_, volume_, monitor);
      const std::scoped_lock lock(mutex_);
      contents_ = tables_.survey();
    } catch (const std::exception& error) {
      monitor.fail(error);
      throw;
    }
  }

  kernel::FrameParams prepare(const Scene& scene, const FrameRequest& request) override {
    device_->bind();
    return tables_.prepare(scene, request, landed_slices_, contents_);
  }

  void sample_plane(const SamplePlane& plane, std::span<float> values) override {
    const std::scoped_lock lock(mutex_);
    device_->bind();
    tables_.sample_plane(plane, landed_slices_, values);
  }

  // The ring's slabs are overwritten many times in an upload, so the voxel's slab is sent through a lane
  // again.
  VoxelTrail follow_voxel(Index3 voxel) override {
    const std::scoped_lock lock(mutex_);
    device_->bind();
    VoxelTrail trail = locate_voxel(plan_, *source_, selection_, voxel);
    const TexelFormat& format = volume_.format();
    SlabRecord& slab = plan_.slabs[trail.slab];
    Ring ring(format, plan_.slabs.front().region.size, 1);
    Lane lane(*device_, ring, 0);
    const std::span<std::byte> pinned = lane.pinned(slab.region.size);
    source_->read(slab.region, selection_, pinned);
    const copy3d::Copy copy = lane.bus_copy(slab.region.size);
    check(copy.submit(lane.stream().get()), "cudaMemcpy3DAsync");

    // The plan only assumed a pitch.
    slab.bus = lane.record_of(copy);
    trail = locate_voxel(plan_, *source_, selection_, voxel);
    record_found(trail.pinned, pinned.subspan(trail.pinned.offset, bytes_of(format.stored)), format.stored,
                 source_->byte_order());
    record_found(trail.pitched, lane.peek_pitched(trail.pitched.offset), format.stored,
                 source_->byte_order());
    if (voxel.z < landed_slices_) read_array(trail, lane.stream());
    return trail;
  }

 private:
  static cudaTextureObject_t texture_of(const Resident& resident, bool interpolate) {
    return static_cast<const CudaBackend&>(resident).volume_.values(interpolate);
  }

  FrameTimes draw(StackPlan& plan, PixelTarget target) override {
    StackHandles textures{};
    for (int i = 0; i < plan.params.count; ++i)
      textures.channels[i] = texture_of(*plan.channels[i], plan.params.frame.interpolate);
    if (plan.labels != nullptr) textures.labels = texture_of(*plan.labels, false);
    return drawer_.draw(plan, textures, target);
  }

  void read_array(VoxelTrail& trail, const Stream& stream) const {
    trail.texel = read_texels(volume_, {trail.voxel, {1, 1, 1}}, stream).front();
    trail.physical = *trail.texel * volume_.format().slope + volume_.format().intercept;
    // Through the marcher's own texture, at the voxel's centre.
    const auto centre = [](std::uint64_t index) { return static_cast<float>(index) + 0.5f; };
    const kernel::PlaneParams point{
        .origin = {centre(trail.voxel.x), centre(trail.voxel.y), centre(trail.voxel.z)},
        .extent = {INFINITY, INFINITY, INFINITY},
        .width = 1,
        .height = 1,
        .scale = 1};
    const DeviceBuffer<float> value(1);
    launch_sample_plane(point, volume_.values(true), value.data(), stream.get());
    trail.texture_value = value.read(stream).front();
  }

  std::shared_ptr<Device> device_;
  VolumeTexture volume_;

  // Under the mutex.
  UploadReport plan_;
  VolumeTables tables_;
  FrameDrawer drawer_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(std::shared_ptr<Device> device,
                                      std::shared_ptr<const VolumeSource> source, Selection selection) {
  return std::make_unique<CudaBackend>(std::move(device), std::move(source), selection);
}

}  // namespace pitchlight::cuda
