#include <gmock/gmock.h>
#include <glm/exponential.hpp>

#include "render/volume/magnitude.hpp"
#include "tests/device/stack.hpp"
#include "tests/support/modes.hpp"
#include "tests/support/pictures.hpp"

namespace pitchlight::testing {
namespace {

using namespace layered;

// Mirrored, permuted and coarser: voxel (i, j, k) is at (70 - 4k, 10 + 2i, 18 + 3j). It reaches past the scan
// along x and z.
const VolumeInfo own_grid{.name = "map",
                          .size = {11, 13, 9},
                          .type = VoxelType::float32,
                          .index_to_world = {{0, 2, 0, 0}, {0, 0, 3, 0}, {-4, 0, 0, 0}, {70, 10, 18, 1}}};

class AddedVolumes : public EachDevice {
 protected:
  void add(const Field& field) { stack.sources.push_back(field_volume(own_grid, field)); }

  glm::dvec4 pixel_at(double x, double y) {
    scene.camera = from_above(x, y).camera;
    return stack.pixel(scene);
  }

  Stack stack{device, {.size = size, .type = VoxelType::uint16}, {constant(100)}};
  Scene scene{.layers = {channel(0, stain(red, 0.02)), {.source = 1, .transfer = stain(green, 0.03)}}};
};

TEST_P(AddedVolumes, MixAlongEachRayWhereTheirOwnMatrixPutsThem) {
  add(constant(100));
  const double of_scan = -std::log(0.98), of_map = -std::log(0.97);
  expect_near(pixel_at(30, 20), {red, 1 - std::exp(-36 * of_scan)});
  expect_near(pixel_at(50, 35), {red, 1 - std::exp(-36 * of_scan)});
  expect_near(pixel_at(66, 20), {green, 1 - std::exp(-36 * of_map)});

  // The ray crosses 18 units of the map alone, 18 of both, and 18 of the scan alone.
  glm::dvec4 expected(0.0);
  for (const glm::dvec2 matter : {glm::dvec2(0, of_map), {of_scan, of_map}, {of_scan, 0}}) {
    const double total = matter.x + matter.y;
    expected += glm::dvec4(matter / total, 0, 1) * (1 - expected.a) * (1 - std::exp(-18 * total));
  }
  expect_near(pixel_at(50, 20), {glm::dvec3(expected) / expected.a, expected.a}, 0.015);

  scene.mode = RenderMode::cinematic;
  scene.cinematic = {.samples = 20000, .bounces = 1};
  EXPECT_NEAR(pixel_at(50, 20).a, expected.a, 0.012);
}

TEST_P(AddedVolumes, HaveTheirOwnValuesInAProjectionAndMoveWithTheirPlacement) {
  add([](glm::dvec3 at) { return 10 * at.x; });  // 5 (y - 10) in the world.
  scene.mode = RenderMode::mip;
  scene.layers[0].visible = false;
  scene.layers[1].transfer = stain(green, 1);
  expect_near(pixel_at(50, 17), {green, 0.35});
  scene.layers[1].placement.shift = {0, -5, 0};
  expect_near(pixel_at(50, 17), {green, 0.6});
  scene.layers[1].placement = {.turn = {0, 0, 180}};
  expect_near(pixel_at(50, 17), {green, 0.65});
}

TEST_P(AddedVolumes, SkippingChangesNoPixel) {
  const Field lumps = blobs(size);
  stack.sources = {field_volume({.size = size, .type = VoxelType::int16}, lumps)};
  add([&](glm::dvec3 at) { return lumps(at * glm::dvec3(6, 4, 4.5)); });
  scene = blob_scene(stack.lease.info());
  // An opacity of 0.1 would be 25.5 levels, where the last bit of a sample decides the pixel.
  scene.layers.push_back({.source = 1, .placement = {.turn = {10, 20, 30}}, .transfer = stain(green, 0.12)});
  scene.layers[0].iso_value = scene.layers[1].iso_value = 300;
  for (const RenderMode mode : {RenderMode::dvr, RenderMode::mip, RenderMode::mean, RenderMode::iso}) {
    scene.mode = mode;
    const Image everything = stack.render(scene, {.image = image_size, .skip_empty = false});
    EXPECT_GT(coverage(everything), 0.01);
    EXPECT_TRUE(pictures_match(everything, stack.picture(scene), INFINITY)) << name_of(mode);
  }
}

TEST_P(AddedVolumes, TheMagnitudeOfVectorsIsALayer) {
  stack.sources.push_back(magnitude_of(
      std::make_shared<ChannelSource>(own_grid, std::vector{constant(-20), constant(40), constant(40)})));
  scene.mode = RenderMode::mip;
  scene.layers[1].transfer = stain(green, 1);
  expect_near(pixel_at(66, 20), {green, 0.6});
  EXPECT_THROW(magnitude_of(stack.sources[0]), InputError);
}

TEST_P(AddedVolumes, MustReachTheScanAndShareItsSteps) {
  add(constant(100));
  scene.layers[1].placement.shift.x = 30;
  EXPECT_THAT([&] { stack.lease_for(scene); },
              ::testing::ThrowsMessage<LiesApart>(::testing::HasSubstr("map")));

  const auto series = [](std::uint64_t steps) {
    return std::make_shared<ChannelSource>(VolumeInfo{.size = size, .frames = steps},
                                           std::vector{constant(1)});
  };
  scene.layers[1].placement = {};
  EXPECT_EQ(request_for(scene, {series(1), series(3)}).steps(), 3U);
  const VoxelRequest uneven = request_for(scene, {series(4), series(3)});
  EXPECT_THAT([&] { check_request(uneven); },
              ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("3 time steps")));
}

PITCHLIGHT_ON_EACH_DEVICE(AddedVolumes);

}  // namespace
}  // namespace pitchlight::testing
