#include <gmock/gmock.h>

#include <future>
#include <numeric>

#include "render/upload_monitor.hpp"
#include "tests/support/each_backend.hpp"
#include "tests/support/fields.hpp"
#include "tests/support/pictures.hpp"

namespace pitchlight {
namespace {

using testing::field_volume;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr Size3 size{67, 31, 23};

std::vector<float> slice_of(Backend& backend, Size3 extent, std::uint64_t z) {
  std::vector<float> values(extent.x * extent.y);
  backend.sample_plane(
      {{0, 0, z}, {1, 0, 0}, {0, 1, 0}, {static_cast<int>(extent.x), static_cast<int>(extent.y)}}, values);
  return values;
}

void expect_every_voxel(Backend& backend, const VolumeSource& source) {
  const VolumeInfo& info = source.info();
  // A normalised read of 16 bits is rounded to a float; anything wider is only narrowed to one.
  const double tolerance = bytes_of(info.type) <= 2 ? 0.02 : 0;
  for (std::uint64_t z = 0; z < info.size.z; ++z) {
    const std::vector<float> found = slice_of(backend, info.size, z);
    for (std::uint64_t i = 0; i < found.size(); ++i) {
      const Index3 voxel{i % info.size.x, i / info.size.x, z};
      ASSERT_NEAR(found[i], static_cast<float>(read_voxel(source, {}, voxel)), tolerance) << to_string(voxel);
    }
  }
}

// Stands in for a file that has shrunk to its first slices.
class ShrunkSource final : public VolumeSource {
 public:
  const VolumeInfo& info() const override { return info_; }
  void read(const Region& region, Selection, std::span<std::byte> out) const override {
    if (region.origin.z + region.size.z > 40) throw InputError("the file has shrunk");
    std::ranges::fill(out, std::byte{1});
  }

  VolumeInfo info_{.name = "shrunk", .size = {301, 203, 71}};
};

using Upload = testing::EachBackend;

TEST_P(Upload, EveryTypeArrivesInBothByteOrders) {
  for (const VoxelType type : all_voxel_types) {
    for (const std::endian order : {std::endian::little, std::endian::big}) {
      SCOPED_TRACE(std::string(name_of(type)) + (order == std::endian::big ? " big" : " little"));
      const auto source = field_volume({.size = size, .type = type}, testing::scattered_values(type), order);
      const auto backend = machine.make_backend(source);
      UploadMonitor monitor({}, Pace::full, {.lanes = 3, .slab_bytes = 24 << 10});
      backend->upload(monitor);
      EXPECT_GT(monitor.report().slabs.size(), 3U);
      EXPECT_EQ(monitor.report().state, machine.uses_cuda() ? StepState::verified : StepState::done);
      EXPECT_EQ(monitor.report().executed, machine.uses_cuda());
      expect_every_voxel(*backend, *source);
    }
  }
}

TEST_P(Upload, OddShapesArrive) {
  for (const Size3 shape :
       {Size3{1, 1, 1}, Size3{1, 37, 5}, Size3{2053, 13, 3}, Size3{5, 2057, 3}, Size3{3, 5, 4099}}) {
    SCOPED_TRACE(to_string(shape));
    const auto source =
        field_volume({.size = shape, .type = VoxelType::int16}, testing::scattered_values(VoxelType::int16));
    const auto backend = machine.make_backend(source);
    UploadMonitor monitor({}, Pace::full, {.lanes = 3, .slab_bytes = 16 << 10});
    backend->upload(monitor);
    expect_every_voxel(*backend, *source);
  }
}

TEST_P(Upload, StatisticsArePhysicalAndExact) {
  const auto backend = machine.load(field_volume(
      {.size = size, .type = VoxelType::int16, .slope = -0.5, .intercept = 10}, [](glm::dvec3 index) {
        return index.z == 22 ? -32768 : index.x == 3 ? 400 : 0;
      }));
  const Statistics& statistics = backend->statistics();
  EXPECT_EQ(statistics.min, -190);
  EXPECT_EQ(statistics.max, 16394);
  EXPECT_EQ(statistics.histogram.front(), 31U * 22);
  EXPECT_EQ(statistics.histogram.back(), 67U * 31);
  EXPECT_EQ(std::reduce(statistics.histogram.begin(), statistics.histogram.end()), size.voxels());
}

TEST_P(Upload, StatisticsLeaveOutNanAndInfinity) {
  const auto backend =
      machine.load(field_volume({.size = size, .type = VoxelType::float64}, [](glm::dvec3 index) {
        return index.y == 0 ? std::nan("") : index.y == 1 ? -HUGE_VAL : index.y == 2 ? 1e-42 : index.x - 7.5;
      }));
  const Statistics& statistics = backend->statistics();
  EXPECT_EQ(statistics.min, -7.5);
  EXPECT_EQ(statistics.max, 58.5);
  EXPECT_EQ(std::reduce(statistics.histogram.begin(), statistics.histogram.end()), 67U * 29 * 23);
}

TEST_P(Upload, AVoxelCanBeFollowedThroughEveryStage) {
  const auto source = field_volume(
      {.size = size, .type = VoxelType::int16, .slope = 2},
      [](glm::dvec3 i) { return i.x - 100 * i.y + 3 * i.z; }, std::endian::big);
  const auto backend = machine.make_backend(source);
  UploadMonitor monitor({}, Pace::full, {.slab_bytes = 32 << 10});
  backend->upload(monitor);
  const VoxelTrail trail = backend->follow_voxel({60, 9, 22});
  const SlabRecord slab = monitor.report().slabs.at(trail.slab);
  const std::uint64_t rows_before = (22 - slab.region.origin.z) * 31 + 9;
  EXPECT_EQ(trail.file.offset, ((22U * 31 + 9) * 67 + 60) * 2);
  EXPECT_EQ(trail.pinned.offset, rows_before * 134 + 120);
  EXPECT_EQ(trail.pitched.offset, rows_before * slab.bus.destination.pointer.pitch + 120);
  EXPECT_EQ(trail.file.value, -774);
  EXPECT_EQ(trail.pitched.bytes, machine.uses_cuda() ? trail.file.bytes : std::vector<std::byte>());
  EXPECT_EQ(trail.pinned.bytes, trail.pitched.bytes);
  EXPECT_EQ(trail.texel, 32768 - 774);
  EXPECT_NEAR(trail.texture_value.value_or(0), (32768 - 774) / 65535.0, 1e-6);
  EXPECT_EQ(trail.physical, -1548);
}

TEST_P(Upload, ThePictureFillsInStepByStepAndCanBeCancelled) {
  const auto source = field_volume({.size = size, .type = VoxelType::uint16}, [](glm::dvec3) { return 5; });
  const auto backend = machine.make_backend(source);
  std::stop_source stop;
  UploadMonitor monitor({stop.get_token()}, Pace::stepped, {.slab_bytes = 26 << 10});
  auto upload = std::async(std::launch::async, [&] { backend->upload(monitor); });
  const Scene scene{.camera = default_camera(source->info()), .transfer = {.opacities = {{0, 0.5}}}};
  EXPECT_EQ(testing::coverage(render_image(*backend, scene, {{40, 40}})), 0);

  // The GPU takes three steps a slab.
  for (int step = 0; step < (machine.uses_cuda() ? 6 : 2); ++step) monitor.step();
  while (monitor.landed_slices() < 6) std::this_thread::yield();
  EXPECT_EQ(monitor.landed_slices(), 6U);
  EXPECT_NEAR(slice_of(*backend, size, 5).back(), 5, 0.02);
  EXPECT_TRUE(std::isnan(slice_of(*backend, size, 6).front()));
  EXPECT_GT(testing::coverage(render_image(*backend, scene, {{40, 40}})), 0.05);

  stop.request_stop();
  EXPECT_THROW(upload.get(), Cancelled);
}

TEST_P(Upload, AFailedReadStopsEveryLaneAndIsReported) {
  const auto backend = machine.make_backend(std::make_shared<ShrunkSource>());
  UploadMonitor monitor({}, Pace::full, {.lanes = 4});
  EXPECT_THAT([&] { backend->upload(monitor); }, ThrowsMessage<InputError>("the file has shrunk"));
  EXPECT_EQ(monitor.report().state, StepState::failed);
  EXPECT_LE(monitor.landed_slices(), 40U);
}

TEST_P(Upload, TooLargeAVolumeIsRefusedWithItsNumbersAndTheNextOneLoads) {
  const auto huge = std::make_shared<ShrunkSource>();
  huge->info_ = {.name = "huge", .size = {16000, 16000, 16000}, .type = VoxelType::float32};
  EXPECT_THAT([&] { machine.make_backend(huge); },
              ThrowsMessage<OutOfMemory>(HasSubstr("huge (16000x16000x16000 voxels) needs 14.9 TiB")));
  huge->info_.size = {70000, 3, 5};
  EXPECT_THAT([&] { machine.make_backend(huge); }, ThrowsMessage<InputError>(HasSubstr("70000x3x5")));
  EXPECT_EQ(machine.load(field_volume({.size = size}, [](glm::dvec3) { return 9; }))->statistics().max, 9);
}

PITCHLIGHT_ON_EACH_BACKEND(Upload);

}  // namespace
}  // namespace pitchlight
