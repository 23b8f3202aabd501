#include <gmock/gmock.h>

#include <cstring>

#include "copy3d/copy.hpp"
#include "cuda/cuda_device.hpp"
#include "cuda/upload/uploader.hpp"
#include "cuda/upload/verification.hpp"
#include "tests/support/each_device.hpp"
#include "tests/support/fields.hpp"

namespace pitchlight::cuda {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr Size3 size{67, 31, 23};

class Uploader : public testing::OnGpu {
 protected:
  void upload(VoxelType type) {
    source = testing::field_volume({.size = size, .type = type},
                                   [](glm::dvec3 index) { return index.x + index.y + index.z; });
    field = device->make_field(source->info());
    field->assign(source, {}, {});
    // A texture of its own, which the test can reach into.
    volume.emplace(context_of(*device), source->info());
    std::atomic<std::uint64_t> landed_slices = 0;
    upload_slabs(context_of(*device), *field, *volume, monitor, landed_slices);
  }

  template <class Texel>
  void overwrite(Index3 voxel, Texel texel) {
    const copy3d::Extent one = to_extent({1, 1, 1});
    copy3d::copy(copy3d::host(&texel, one), volume->array().region(to_position(voxel), one));
  }

  std::shared_ptr<MemorySource> source;
  std::unique_ptr<Field> field;
  std::optional<VolumeTexture> volume;
  UploadMonitor monitor{{}, Pace::full, {.lanes = 2, .slab_bytes = 32 << 10}};
};

TEST_F(Uploader, ReportsWhatWasPassedToCuda) {
  upload(VoxelType::uint16);
  verify_upload(*field, *volume, monitor);
  const UploadReport report = monitor.report();
  ASSERT_EQ(report.allocations.size(), 4U);
  EXPECT_EQ(report.allocations[0].extent, size);
  EXPECT_EQ(report.allocations[0].unit, WidthUnit::elements);
  for (const SlabRecord& slab : report.slabs) {
    EXPECT_EQ(slab.bus.extent, (Size3{134, 31, slab.region.size.z}));
    EXPECT_EQ(slab.bus.unit, WidthUnit::bytes);
    EXPECT_EQ(slab.bus.kind, "cudaMemcpyHostToDevice");
    EXPECT_EQ(slab.bus.source.pointer.pitch, 134U);
    EXPECT_GT(slab.bus.destination.pointer.pitch, 134U);
    EXPECT_EQ(slab.array.source.pointer.address, slab.bus.destination.pointer.address);
    EXPECT_EQ(slab.array.extent, slab.region.size);
    EXPECT_EQ(slab.array.unit, WidthUnit::elements);
    EXPECT_EQ(slab.array.destination.position, slab.region.origin);
    EXPECT_EQ(slab.array.result.name, "cudaSuccess");
    EXPECT_EQ(slab.array.state, StepState::verified);
    EXPECT_LE(slab.bus.time.end_ms, slab.array.time.start_ms);
    EXPECT_NE(slab.host_checksum, 0U);
  }
}

TEST_F(Uploader, AMismatchNamesTheFirstWrongVoxel) {
  upload(VoxelType::uint8);
  overwrite<std::uint8_t>({66, 30, 17}, 200);
  overwrite<std::uint8_t>({2, 3, 21}, 0);
  EXPECT_THAT([&] { verify_upload(*field, *volume, monitor); },
              ThrowsMessage<DeviceError>(
                  HasSubstr("first wrong voxel is (66, 30, 17): the texture holds 200 where 113 was sent")));
  EXPECT_EQ(monitor.report().slabs.front().array.state, StepState::verified);
  EXPECT_EQ(monitor.report().slabs.back().array.state, StepState::failed);
}

TEST_F(Uploader, TwoSwappedVoxelsAreCaught) {
  upload(VoxelType::float32);
  overwrite({4, 5, 6}, 16.0f);
  overwrite({5, 5, 6}, 15.0f);
  EXPECT_THAT([&] { verify_upload(*field, *volume, monitor); },
              ThrowsMessage<DeviceError>(HasSubstr("(4, 5, 6)")));
}

// Each row starts with its own number, and is otherwise zero.
class NumberedRows final : public VolumeSource {
 public:
  const VolumeInfo& info() const override { return info_; }

  void read_voxels(const Region& region, Selection, std::span<std::byte> out,
                   const std::stop_token& /*stop*/) const override {
    std::ranges::fill(out, std::byte{0});
    for (std::uint64_t row = 0; region.origin.x == 0 && row < region.size.y * region.size.z; ++row) {
      const std::uint64_t number =
          (region.origin.z + row / region.size.y) * info_.size.y + region.origin.y + row % region.size.y;
      const auto value = static_cast<float>(number);
      std::memcpy(&out[row * region.size.x * sizeof value], &value, sizeof value);
    }
  }

 private:
  VolumeInfo info_{.name = "rows", .size = {2051, 259, 2053}, .type = VoxelType::float32};
};

TEST_F(Uploader, AVolumePast4GibArrives) {
  const auto rows = std::make_shared<NumberedRows>();
  ASSERT_GT(rows->info().stored_bytes(), std::uint64_t{4} << 30);
  if (cuda::context_of(*device).memory().free < std::uint64_t{6} << 30)
    GTEST_SKIP() << "The GPU has under 6 GiB free.";
  const auto loaded = load(rows);
  const Lease& lease = loaded->lease;
  EXPECT_EQ(loaded->statistics().max, 259 * 2053 - 1);
  EXPECT_EQ(dynamic_cast<const DenseField&>(*lease.field(lease.fields().front()))
                .follow_voxel(lease.first().monitor->report(), {0, 200, 2050})
                .physical,
            2050 * 259 + 200);
}

}  // namespace
}  // namespace pitchlight::cuda
