#include <bit>
#include <utility>

#include "cuda/arrays/device_upload.hpp"
#include "cuda/arrays/gather_kernels.hpp"
#include "cuda/bricks/pool_kernels.hpp"
#include "cuda/cuda_device.hpp"
#include "cuda/upload/ring.hpp"
#include "render/base/stopwatch.hpp"
#include "render/bricks/brick_pool.hpp"
#include "render/volume/boxes.hpp"
#include "render/volume/device_voxels.hpp"

namespace pitchlight::cuda {
namespace {

using kernel::brick_side;

VolumeInfo array_for(VoxelType texel, std::uint64_t slots) {
  const kernel::SlotStack stack = stack_for(slots);
  constexpr std::uint64_t side = brick_side;
  return {
      .name = "The pool of bricks",
      .size = {side << stack.x_bits, side << stack.y_bits, side * divide_up(slots, slots_in_a_layer(stack))},
      .type = texel};
}

class CudaBrickPool final : public BrickPool {
 public:
  CudaBrickPool(std::shared_ptr<Context> context, VoxelType texel, std::uint64_t slots)
      : context_(std::move(context)),
        stack_(stack_for(slots)),
        volume_(*context_, array_for(texel, slots), cudaArraySurfaceLoadStore),
        surface_(volume_.array().handle()),
        ranges_(slots * kernel::cells_per_brick * 2 * bytes_of(texel)) {}

  TextureView texture(bool interpolate) const override {
    return {nullptr, volume_.values(interpolate), to_int3(volume_.size()), volume_.texel(), interpolate};
  }
  const void* cell_ranges() const override { return ranges_.data(); }
  std::unique_ptr<BrickLane> make_lane(VoxelType stored, std::size_t bricks) override;

  double texel_at(std::uint32_t slot, kernel::Int3 local) const override {
    context_->bind();
    const kernel::Int3 corner = stack_.corner_of(slot);
    launch_read_texels(volume_.texels(), {corner.x + local.x, corner.y + local.y, corner.z + local.z},
                       {1, 1, 1}, peeked_.data(), context_->stream().get());
    return peeked_.read(context_->stream()).front();
  }

  void store(const SlabConversion& conversion, const BatchRecord& batch, BrickResult* results,
             const Stream& stream) const {
    BatchSlots slots{stack_, static_cast<int>(batch.bricks.size())};
    std::ranges::transform(batch.bricks, slots.slots, &StagedBrick::slot);
    launch_store_bricks(conversion, slots, surface_.get(), results, stream.get());
    launch_measure_bricks(volume_.texels(), slots, ranges_.data(), results, stream.get());
  }

 private:
  std::shared_ptr<Context> context_;
  kernel::SlotStack stack_;
  VolumeTexture volume_;
  SurfaceObject surface_;
  DeviceBuffer<std::byte> ranges_;
  DeviceBuffer<float> peeked_{1};
};

// One copy takes a batch from pinned to pitched memory, and a kernel writes it on into the array. That is
// more than twice as fast as a copy for each brick, whose rows are short.
class CudaBrickLane final : public BrickLane {
 public:
  CudaBrickLane(Context& context, const CudaBrickPool& pool, VoxelType stored, std::size_t bricks)
      : context_(context),
        pool_(pool),
        voxel_bytes_(bytes_of(stored)),
        brick_bytes_(kernel::brick_voxels * voxel_bytes_),
        pinned_(bricks * brick_bytes_),
        pitched_(
            translated([&] { return copy3d::AnyPitched(copy3d::Bytes{voxel_bytes_}, extent_of(bricks)); })) {}

  // After a failure, a copy may still be reading the buffers.
  ~CudaBrickLane() override { static_cast<void>(cudaStreamSynchronize(stream_.get())); }
  CudaBrickLane(const CudaBrickLane&) = delete;
  CudaBrickLane& operator=(const CudaBrickLane&) = delete;

  std::span<std::byte> staging(std::size_t brick) override {
    return pinned_.bytes().subspan(brick * brick_bytes_, brick_bytes_);
  }

  void stage_from_device(std::size_t brick, const BrickLayout& layout, PageNumber page,
                         Selection selection) override {
    const VolumeSource& level = *layout.levels()[layout.name_of(page).level].source;
    check_same_gpu(*level.on_device(), context_);
    const glm::i64vec3 corner = layout.corner_of(page);
    const Region held = clamped_region(corner, corner + std::int64_t{brick_side - 1}, level.info().size);
    const DeviceBox box = level.on_device()->box(held, selection);
    const glm::ivec3 before(glm::i64vec3(counts_of(held.origin)) - corner);
    if (!gathered_) gathered_.emplace(pinned_.bytes().size());
    launch_gather_brick(box.voxels, held.size, {before.x, before.y, before.z},
                        gathered_->data() + brick * brick_bytes_, stream_.get());
    stream_.wait();
    from_device_ = true;
  }

  void send(const TexelFormat& format, BatchRecord& batch) override {
    context_.bind();
    const Stopwatch stopwatch;
    const copy3d::Extent extent = extent_of(batch.bricks.size());
    const bool from_device = std::exchange(from_device_, false);
    const copy3d::Bytes element{voxel_bytes_};
    const copy3d::Copy copy(from_device ? copy3d::device<void>(gathered_->data(), element, extent)
                                        : copy3d::host<void>(staging(0).data(), element, extent),
                            pitched_.region({}, extent));
    batch.bus = copy_record(copy, from_device ? Stage::pitched : Stage::pinned, Stage::pitched, stream_);
    const cudaError_t code = copy.submit(stream_.get());
    batch.bus.result = {code, cudaGetErrorName(code)};
    check(code, "cudaMemcpy3DAsync");
    pool_.store({.stored = copy.parameters().dstPtr,
                 .type = format.stored,
                 .swap = format.swap,
                 .follows_rule = format.follows_rule(),
                 .rule = format.rule},
                batch, results_.data(), stream_);
    // While the GPU works.
    for (std::size_t i = 0; i < batch.bricks.size() && !from_device; ++i)
      batch.bricks[i].host_checksum = texel_checksum(format, staging(i), staged_row_voxels);

    std::vector<BrickResult> results(batch.bricks.size());
    results_.read(results, stream_);
    batch.bus.time = {0, stopwatch.ms()};
    batch.bus.state = from_device ? StepState::done : StepState::verified;
    const auto plain = [](int key) { return std::bit_cast<float>(flip_negative(key)); };
    for (std::size_t i = 0; i < results.size(); ++i) {
      StagedBrick& brick = batch.bricks[i];
      brick.range = {plain(results[i].range.low), plain(results[i].range.high)};
      if (from_device) continue;
      brick.texture_checksum = results[i].checksum;
      if (brick.texture_checksum != brick.host_checksum) batch.bus.state = StepState::failed;
    }
  }

 private:
  static copy3d::Extent extent_of(std::size_t bricks) {
    return to_extent({staged_row_voxels, brick_side, bricks});
  }

  Context& context_;
  const CudaBrickPool& pool_;
  std::uint64_t voxel_bytes_, brick_bytes_;
  Stream stream_{Stream::Urgent()};
  PinnedSlab pinned_;
  std::optional<DeviceBuffer<std::byte>> gathered_;  // Takes its place for voxels that are on the device.
  bool from_device_ = false;
  copy3d::AnyPitched pitched_;
  DeviceBuffer<BrickResult> results_{kernel::longest_batch};
};

std::unique_ptr<BrickLane> CudaBrickPool::make_lane(VoxelType stored, std::size_t bricks) {
  context_->bind();
  return std::make_unique<CudaBrickLane>(*context_, *this, stored, bricks);
}

}  // namespace

std::unique_ptr<BrickPool> make_brick_pool(std::shared_ptr<Context> context, VoxelType texel,
                                           std::uint64_t slots) {
  return std::make_unique<CudaBrickPool>(std::move(context), texel, slots);
}

}  // namespace pitchlight::cuda
