#include <gmock/gmock.h>

#include <future>
#include <numeric>

#include "render/cache/upload_monitor.hpp"
#include "tests/support/each_device.hpp"
#include "tests/support/fields.hpp"
#include "tests/support/pictures.hpp"

namespace pitchlight {
namespace {

using testing::field_volume;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr Size3 size{67, 31, 23};

std::vector<double> slice_of(Renderer& renderer, const Lease& lease, std::uint64_t z) {
  const Size3 extent = lease.info().size;
  return renderer.sample(
      lease, lease.fields().front(),
      {{0, 0, z}, {1, 0, 0}, {0, 1, 0}, {static_cast<int>(extent.x), static_cast<int>(extent.y)}});
}

void expect_every_voxel(testing::Loaded& volume, const VolumeSource& source) {
  const VolumeInfo& info = source.info();
  // A normalised read of 16 bits is rounded to a float; anything wider is only narrowed to one.
  const double tolerance = bytes_of(info.type) <= 2 ? 0.02 : 0;
  for (std::uint64_t z = 0; z < info.size.z; ++z) {
    const std::vector<double> found = slice_of(*volume.renderer, volume.lease, z);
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
  void read_voxels(const Region& region, Selection, std::span<std::byte> out,
                   const std::stop_token& /*stop*/) const override {
    if (region.origin.z + region.size.z > 40) throw InputError("the file has shrunk");
    std::ranges::fill(out, std::byte{1});
  }

  VolumeInfo info_{.name = "shrunk", .size = {301, 203, 71}};
};

class Upload : public testing::EachDevice {
 protected:
  std::unique_ptr<Field> upload(const std::shared_ptr<const VolumeSource>& source,
                                UploadMonitor& monitor) const {
    std::unique_ptr<Field> field = device->make_field(source->info());
    field->assign(source, {}, {});
    field->upload(monitor);
    return field;
  }
};

TEST_P(Upload, EveryTypeArrivesInBothByteOrders) {
  for (const VoxelType type : all_voxel_types) {
    for (const std::endian order : {std::endian::little, std::endian::big}) {
      SCOPED_TRACE(std::string(name_of(type)) + (order == std::endian::big ? " big" : " little"));
      const auto source =
          field_volume({.size = {131, 67, 29}, .type = type}, testing::scattered_values(type), order);
      const auto volume = load(source);
      const UploadReport report = volume->lease.first().monitor->report();
      EXPECT_GT(report.slabs.size(), 3U);
      EXPECT_EQ(report.state, device->is_gpu() ? StepState::verified : StepState::done);
      EXPECT_EQ(report.executed, device->is_gpu());
      expect_every_voxel(*volume, *source);
    }
  }
}

TEST_P(Upload, OddShapesArrive) {
  for (const Size3 shape :
       {Size3{1, 1, 1}, Size3{1, 37, 5}, Size3{2053, 53, 3}, Size3{37, 2057, 3}, Size3{3, 5, 4099}}) {
    SCOPED_TRACE(to_string(shape));
    const auto source =
        field_volume({.size = shape, .type = VoxelType::int16}, testing::scattered_values(VoxelType::int16));
    expect_every_voxel(*load(source), *source);
  }
}

TEST_P(Upload, StatisticsArePhysicalAndExact) {
  const auto volume = load(field_volume(
      {.size = size, .type = VoxelType::int16, .slope = -0.5, .intercept = 10}, [](glm::dvec3 index) {
        return index.z == 22 ? -32768 : index.x == 3 ? 400 : 0;
      }));
  const Statistics& statistics = volume->statistics();
  EXPECT_EQ(statistics.min, -190);
  EXPECT_EQ(statistics.max, 16394);
  EXPECT_EQ(statistics.histogram.front(), 31U * 22);
  EXPECT_EQ(statistics.histogram.back(), 67U * 31);
  EXPECT_EQ(std::reduce(statistics.histogram.begin(), statistics.histogram.end()), size.voxels());
}

TEST_P(Upload, StatisticsLeaveOutNanAndInfinity) {
  const auto volume = load(field_volume({.size = size, .type = VoxelType::float64}, [](glm::dvec3 index) {
    return index.y == 0 ? std::nan("") : index.y == 1 ? -HUGE_VAL : index.y == 2 ? 1e-42 : index.x - 7.5;
  }));
  const Statistics& statistics = volume->statistics();
  EXPECT_EQ(statistics.min, -7.5);
  EXPECT_EQ(statistics.max, 58.5);
  EXPECT_EQ(std::reduce(statistics.histogram.begin(), statistics.histogram.end()), 67U * 29 * 23);
}

TEST_P(Upload, AVoxelCanBeFollowedThroughEveryStage) {
  const auto source = field_volume(
      {.size = size, .type = VoxelType::int16, .slope = 2},
      [](glm::dvec3 i) { return i.x - 100 * i.y + 3 * i.z; }, std::endian::big);
  UploadMonitor monitor({}, Pace::full, {.slab_bytes = 32 << 10});
  const auto field = upload(source, monitor);
  const VoxelTrail trail =
      dynamic_cast<const DenseField&>(*field).follow_voxel(monitor.report(), {60, 9, 22});
  const SlabRecord slab = monitor.report().slabs.at(trail.slab);
  const std::uint64_t rows_before = (22 - slab.region.origin.z) * 31 + 9;
  EXPECT_EQ(trail.file.offset, ((22U * 31 + 9) * 67 + 60) * 2);
  EXPECT_EQ(trail.pinned.offset, rows_before * 134 + 120);
  EXPECT_EQ(trail.pitched.offset, rows_before * slab.bus.destination.pointer.pitch + 120);
  EXPECT_EQ(trail.file.value, -774);
  EXPECT_EQ(trail.pitched.bytes, device->is_gpu() ? trail.file.bytes : std::vector<std::byte>());
  EXPECT_EQ(trail.pinned.bytes, trail.pitched.bytes);
  EXPECT_EQ(trail.texel, 32768 - 774);
  EXPECT_NEAR(trail.texture_value.value_or(0), (32768 - 774) / 65535.0, 1e-6);
  EXPECT_EQ(trail.physical, -1548);
}

TEST_P(Upload, ThePictureFillsInStepByStepAndCanBeCancelled) {
  // Slabs of four slices.
  const auto source =
      field_volume({.size = {131, 67, 23}, .type = VoxelType::uint16}, [](glm::dvec3) { return 5; });
  std::stop_source stop;
  std::promise<Lease> drawable;
  auto loading = std::async(std::launch::async, [&] {
    std::make_shared<VoxelCache>(device)->load(
        {{source}}, nullptr,
        {.pace = Pace::stepped, .progress = {stop.get_token()}, .on_drawable = [&](const Lease& lease) {
           drawable.set_value(lease);
         }});
  });
  const Lease lease = drawable.get_future().get();
  UploadMonitor& monitor = *lease.first().monitor;
  const Field& field = *lease.field(lease.fields().front());
  const auto renderer = device->make_renderer();
  const Scene scene{.camera = default_camera(source->info()),
                    .layers = {{.transfer = {.opacities = {{0, 0.5}}}}}};
  EXPECT_EQ(testing::coverage(renderer->render(scene, lease, {{40, 40}})), 0);

  // The GPU takes three steps a slab.
  for (int step = 0; step < (device->is_gpu() ? 6 : 2); ++step) monitor.step();
  while (field.landed_slices() < 8) std::this_thread::yield();
  EXPECT_EQ(field.landed_slices(), 8U);
  EXPECT_NEAR(slice_of(*renderer, lease, 7).back(), 5, 0.02);
  EXPECT_TRUE(std::isnan(slice_of(*renderer, lease, 8).front()));
  EXPECT_GT(testing::coverage(renderer->render(scene, lease, {{40, 40}})), 0.05);

  stop.request_stop();
  EXPECT_THROW(loading.get(), Cancelled);
}

TEST_P(Upload, AFailedReadStopsEveryLaneAndIsReported) {
  UploadMonitor monitor({}, Pace::full, {.lanes = 4});
  EXPECT_THAT([&] { upload(std::make_shared<ShrunkSource>(), monitor); },
              ThrowsMessage<InputError>("the file has shrunk"));
  EXPECT_EQ(monitor.report().state, StepState::failed);
  EXPECT_EQ(monitor.report().resident_ms, 0);
}

TEST_P(Upload, TooLargeAVolumeIsRefusedWithItsNumbersAndTheNextOneLoads) {
  const auto huge = std::make_shared<ShrunkSource>();
  huge->info_ = {.name = "huge", .size = {16000, 16000, 16000}, .type = VoxelType::float32};
  EXPECT_THAT([&] { device->make_field(huge->info()); },
              ThrowsMessage<OutOfMemory>(HasSubstr("huge (16000x16000x16000 voxels) needs 14.9 TiB")));
  huge->info_.size = {70000, 3, 5};
  EXPECT_THAT([&] { device->make_field(huge->info()); }, ThrowsMessage<InputError>(HasSubstr("70000x3x5")));
  EXPECT_EQ(load(field_volume({.size = size}, [](glm::dvec3) { return 9; }))->statistics().max, 9);
}

PITCHLIGHT_ON_EACH_DEVICE(Upload);

}  // namespace
}  // namespace pitchlight
