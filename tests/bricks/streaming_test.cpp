#include <gmock/gmock.h>

#include <algorithm>
#include <condition_variable>

#include <glm/trigonometric.hpp>
#include "app/engine/measure/probing.hpp"
#include "app/engine/measure/slice_image.hpp"
#include "tests/bricks/streamed.hpp"
#include "tests/support/background.hpp"
#include "tests/support/pictures.hpp"

namespace pitchlight::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr Size3 terabyte{16381, 8191, 8209};

// A terabyte of bytes with its own levels. Every voxel of level n holds 100 + 10 n.
std::shared_ptr<const VolumeSource> pyramid(
    const std::function<void(const Region&, const std::stop_token&)>& on_finest_read = {}) {
  const auto level = [&](int index, std::vector<Level> coarser) {
    const std::uint64_t factor = 1 << index;
    const Size3 size{divide_up(terabyte.x, factor), divide_up(terabyte.y, factor),
                     divide_up(terabyte.z, factor)};
    return std::make_shared<Scripted>(
        VolumeInfo{.name = "pyramid", .size = size},
        [index, on_finest_read](const Region& region, Selection, std::span<std::byte> out,
                                const std::stop_token& stop) {
          if (index == 0 && on_finest_read) on_finest_read(region, stop);
          std::ranges::fill(out, static_cast<std::byte>(100 + 10 * index));
        },
        std::move(coarser));
  };
  std::vector<Level> levels;
  for (int index = 1; index <= 8; ++index)
    levels.push_back({level(index, {}), glm::dvec3(1 << index), glm::dvec3(((1 << index) - 1) / 2.0)});
  return level(0, levels);
}

// Looks along y at the middle of the near face, which is opaque and as bright as its value.
Scene facing(double voxels_a_pixel, ImageSize image) {
  const double distance = voxels_a_pixel * image.height / (2 * std::tan(glm::radians(15.0)));
  return {.camera = {.eye = {8000, -distance, 4000}, .target = {8000, 0, 4000}, .fov_degrees = 30},
          .layers = {{.transfer = {.colours = {{0, glm::dvec3(0.0)}, {255, glm::dvec3(1.0)}},
                                   .opacities = {{0, 1}},
                                   .lighting = {.shade = false}}}}};
}

Rgba8 middle_of(const Image& image) {
  return image.pixels[image.pixels.size() / 2 + image.size.width / 2];
}

class Streaming : public Streamed {};

TEST_P(Streaming, EachSampleTakesTheCoarsestLevelThatIsNoLargerThanItsPixel) {
  constexpr ImageSize image{96, 64};
  const Lease lease = stream(facing(1, image), {pyramid()}, 64);
  for (const auto& [voxels, level] : {std::pair(0.5, 0), {1.9, 0}, {2.9, 1}, {3.9, 1}, {7.0, 2}, {60.0, 5}}) {
    EXPECT_NEAR(middle_of(finished(facing(voxels, image), lease, image)).r, 100 + 10 * level, 1) << voxels;
    EXPECT_EQ(renderer->detail().finest_level, level);
  }
}

TEST_P(Streaming, AThumbnailCanUseTheFinerBricksOfALargerPicture) {
  constexpr ImageSize large{192, 128}, small{24, 16};
  const Scene scene = facing(2.9, large);
  const Lease lease = stream(scene, {pyramid()}, 200, true);
  ASSERT_NEAR(middle_of(watched(scene, lease, {large})).r, 110, 1);
  EXPECT_GE(middle_of(renderer->render(scene, lease, {small})).r, 139);
  EXPECT_NEAR(middle_of(renderer->render(scene, lease, {.image = small, .detail_height = large.height})).r,
              110, 1);
}

TEST_P(Streaming, BricksBehindOpaqueOnesAreNotRead) {
  constexpr ImageSize image{160, 120};
  std::atomic<std::uint64_t> deepest = 0;
  const auto source = pyramid([&](const Region& region, const std::stop_token&) {
    if (region.origin.y > 300) deepest = region.origin.y;
  });
  const Lease lease = stream(facing(1, image), {source}, 200);
  finished(facing(1, image), lease, image);
  EXPECT_EQ(deepest, 0);
  EXPECT_LE(counts_of(lease).loads, 4 * 3 * 4);
}

TEST_P(Streaming, TheWindowHasACoarsePictureAtOnceAndCancelsReadsThatItNoLongerWants) {
  constexpr ImageSize image{48, 32};
  std::atomic<int> waiting = 0, cancelled = 0;
  const auto source = pyramid([&](const Region&, const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    ++waiting;
    std::condition_variable_any().wait(lock, stop, [] { return false; });
    ++cancelled;
    throw Cancelled();
  });
  const Lease lease = stream(facing(1, image), {source}, 64, true);
  const FrameRequest request{.image = image, .fetching = Fetching::watching};
  EXPECT_NEAR(middle_of(renderer->render(facing(1, image), lease, request)).r, 180, 1);
  EXPECT_FALSE(renderer->detail().complete());
  wait_until("a read", [&] { return waiting > 0; });
  wait_until("the far view",
             [&] { return renderer->render(facing(60, image), lease, request), !lease.is_reading(); });
  EXPECT_EQ(cancelled, waiting);
  EXPECT_NEAR(middle_of(watched(facing(60, image), lease, request)).r, 150, 1);
}

TEST_P(Streaming, AnUnreadableBrickIsStripedInTheWindowAndFailsAnExport) {
  constexpr ImageSize image{160, 120};
  const auto source = pyramid([](const Region& region, const std::stop_token&) {
    if (region.origin.x < 7950) throw InputError("Chunk 3/0/5 is cut short.");
  });
  const Scene scene = facing(1, image);
  const Lease lease = stream(scene, {source}, 200, true);
  const Image shown = watched(scene, lease, {image});
  EXPECT_THAT(renderer->detail().failure, HasSubstr("3/0/5"));
  const auto stripes_in = [](const Image& picture, int column) {
    int count = 0;
    for (int row = 0; row < picture.size.height; ++row)
      count += picture.pixels[row * picture.size.width + column] == std::bit_cast<Rgba8>(kernel::hatch_colour)
                   ? 1
                   : 0;
    return count;
  };
  EXPECT_EQ(stripes_in(shown, 5), image.height / 3);
  EXPECT_EQ(stripes_in(shown, 150), 0);
  EXPECT_THAT([&] { finished(scene, lease, image); }, ThrowsMessage<InputError>(HasSubstr("3/0/5")));

  SliceShot across(Pane::axial, {}, lease.info(), image);
  across.camera = scene.camera;
  across.camera.orthographic = true;
  const Image slice = slice_image(*renderer, lease, scene, across);
  EXPECT_THAT([&] { slice_image(*renderer, lease, scene, across, {.strict = true}); },
              ThrowsMessage<InputError>(HasSubstr("3/0/5")));
  EXPECT_EQ(stripes_in(slice, 5), image.height / 3);
  EXPECT_EQ(stripes_in(slice, 150), 0);
}

TEST_P(Streaming, FinishingCanBeCancelledAndARayThatCannotFitSaysSo) {
  Scene scene = facing(1, {8, 8});
  scene.camera.orthographic = true;
  scene.mode = RenderMode::mean;
  const Lease lease = stream(scene, {pyramid()}, 16);
  std::stop_source stop;
  EXPECT_THROW(renderer->finish(scene, lease, {{8, 8}}, film,
                                {stop.get_token(), [&](double) { stop.request_stop(); }}),
               Cancelled);
  EXPECT_THAT([&] { finished(scene, lease, {8, 8}); }, ThrowsMessage<OutOfMemory>(HasSubstr("--gpu-memory")));
}

TEST_P(Streaming, AProjectionFromAfarKeepsLoneBrightVoxels) {
  const auto source = field_volume({.size = {251, 131, 243}, .type = VoxelType::uint16},
                                   [](glm::dvec3 at) { return at == glm::dvec3(125, 70, 121) ? 1000 : 0; });
  Scene scene{
      .camera = {.eye = {125, -900, 121}, .target = {125, 65, 121}, .fov_degrees = 30},
      .mode = RenderMode::mip,
      .layers = {{.transfer = {.colours = {{0, glm::dvec3(1.0)}}, .opacities = {{0, 0}, {1000, 1}}}}}};
  const Image image = watched(scene, stream(scene, {source}, 64, true), {{81, 81}});
  EXPECT_EQ(renderer->detail().finest_level, 2);
  EXPECT_GT(std::ranges::max(image.pixels, {}, &Rgba8::r).r, 100);  // A mean would leave 4.
}

TEST_P(Streaming, SlicesTheProbeAndTheInspectorFindTheStoredValues) {
  const auto source = shell(VoxelType::int16, std::endian::big);
  const Scene scene = shell_scene();
  const Lease lease = stream(scene, {source}, 72, true);
  for (const bool interpolate : {false, true}) {
    const SamplePlane plane{
        {-9.33, 20.14, 30.27}, {0.9, 0.3, 0.1}, {-0.1, 0.5, 0.7}, {230, 170}, interpolate};
    const std::vector<double> expected = load(source)->sample(plane);
    EXPECT_THAT(renderer->sample(lease, lease.fields().front(), plane),
                ::testing::Pointwise(::testing::NanSensitiveDoubleNear(interpolate ? 2 : 0.01), expected));
  }

  const glm::dvec3 place(120, 29, 61);
  ASSERT_GT(shell_at(place), 50);
  wait_until("the probe",
             [&] { return readings_at(lease, scene, place)->channels.front().stored.has_value(); });
  EXPECT_EQ(readings_at(lease, scene, place)->channels.front().stored, shell_at(place));

  watched(scene, lease, {{200, 200}});
  const BrickTrail trail = lease.brick_fields().front()->follow({120, 29, 61});
  EXPECT_EQ(trail.brick.place, (Index3{2, 0, 1}));
  EXPECT_EQ(trail.local, (Index3{2, 31, 3}));
  EXPECT_EQ(trail.physical, shell_at(place));
  const BatchRecord batch = lease.brick_fields().front()->loader().report().batches.back();
  EXPECT_EQ(batch.bus.extent, (Size3{8192, 64, batch.bricks.size()}));
  EXPECT_EQ(batch.bus.state, device->is_gpu() ? StepState::verified : StepState::planned);
}

PITCHLIGHT_ON_EACH_DEVICE(Streaming);

}  // namespace
}  // namespace pitchlight::testing
