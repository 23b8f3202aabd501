#include "render/bricks/brick_pool.hpp"
#include "render/cpu/cpu_device.hpp"
#include "render/cpu/host_texture.hpp"

namespace pitchlight::cpu {
namespace {

using kernel::brick_side;
using kernel::brick_voxels;

template <class Texel>
HostTexture<Texel> texture_of(std::span<const std::byte> brick) {
  return {{brick.data(), {brick_side, brick_side, brick_side}}, false};
}

class CpuBrickPool final : public BrickPool {
 public:
  // Pages cost nothing until a brick is put in them.
  CpuBrickPool(VoxelType texel, std::uint64_t slots)
      : texel_(texel),
        texels_(std::make_unique_for_overwrite<std::byte[]>(slots * brick_voxels * bytes_of(texel))),
        ranges_(std::make_unique_for_overwrite<std::byte[]>(slots * kernel::cells_per_brick * 2 *
                                                            bytes_of(texel))) {}

  TextureView texture(bool interpolate) const override {
    return {texels_.get(), 0, {brick_side, brick_side, brick_side}, texel_, interpolate};
  }
  const void* cell_ranges() const override { return ranges_.get(); }
  std::unique_ptr<BrickLane> make_lane(VoxelType stored, std::size_t bricks) override;

  double texel_at(std::uint32_t slot, kernel::Int3 local) const override {
    return visit_texel(texel_, [&]<class Texel>(Texel) -> double {
      return texture_of<Texel>(texels_in(slot)).texel(local.x, local.y, local.z);
    });
  }

  void put(const TexelFormat& format, std::span<const std::byte> stored, StagedBrick& brick) {
    convert_to_texels(format, stored, texels_in(brick.slot));
    visit_texel(texel_, [&]<class Texel>(Texel) {
      const HostTexture<Texel> texels = texture_of<Texel>(texels_in(brick.slot));
      auto* pairs = reinterpret_cast<kernel::RangesView::Pair<Texel>*>(ranges_.get()) +
                    std::size_t{brick.slot} * kernel::cells_per_brick;
      for (int i = 0; i < kernel::cells_per_brick; ++i) {
        pairs[i] = kernel::measure_brick_cell<Texel>(
            kernel::brick_cell(i), [&](int x, int y, int z) { return texels.texel(x, y, z); });
        brick.range = {std::min<float>(brick.range.low, pairs[i].low),
                       std::max<float>(brick.range.high, pairs[i].high)};
      }
    });
  }

 private:
  std::span<std::byte> texels_in(std::uint32_t slot) const {
    const std::uint64_t bytes = brick_voxels * bytes_of(texel_);
    return {texels_.get() + slot * bytes, bytes};
  }

  VoxelType texel_;
  std::unique_ptr<std::byte[]> texels_, ranges_;
};

class CpuBrickLane final : public BrickLane {
 public:
  CpuBrickLane(CpuBrickPool& pool, VoxelType stored, std::size_t bricks)
      : pool_(pool), brick_bytes_(brick_voxels * bytes_of(stored)), staged_(bricks * brick_bytes_) {}

  std::span<std::byte> staging(std::size_t brick) override {
    return std::span(staged_).subspan(brick * brick_bytes_, brick_bytes_);
  }

  void send(const TexelFormat& format, BatchRecord& batch) override {
    for (std::size_t i = 0; i < batch.bricks.size(); ++i) pool_.put(format, staging(i), batch.bricks[i]);
    const std::uint64_t row_bytes = brick_bytes_ / brick_side;
    const PitchedPointer rows{0, row_bytes, row_bytes, brick_side};
    batch.bus = {.source = {Stage::pinned, rows},
                 .destination = {Stage::pitched, rows},
                 .extent = {row_bytes, brick_side, batch.bricks.size()},
                 .kind = "cudaMemcpyHostToDevice",
                 .bytes = batch.bricks.size() * brick_bytes_};
  }

 private:
  CpuBrickPool& pool_;
  std::uint64_t brick_bytes_;
  std::vector<std::byte> staged_;
};

std::unique_ptr<BrickLane> CpuBrickPool::make_lane(VoxelType stored, std::size_t bricks) {
  return std::make_unique<CpuBrickLane>(*this, stored, bricks);
}

}  // namespace

std::unique_ptr<BrickPool> make_brick_pool(VoxelType texel, std::uint64_t slots) {
  return std::make_unique<CpuBrickPool>(texel, slots);
}

}  // namespace pitchlight::cpu
