#include "tests/bricks/streamed.hpp"
#include "tests/support/pictures.hpp"

namespace pitchlight::testing {
namespace {

constexpr ImageSize picture{150, 130};
constexpr std::uint64_t few_slots = 20, all_slots = 72;

class SamePicture : public Streamed {
 protected:
  Image dense(const Scene& scene, const Sources& sources, ImageSize size = picture) {
    const Image image = Loaded(device, sources).render(scene, {size});
    EXPECT_GT(coverage(image), 0.02);
    return image;
  }

  ::testing::AssertionResult exports_alike(const Scene& scene, const Sources& sources, double least_db = 55) {
    Lease lease = stream(scene, sources, few_slots);
    EXPECT_LT(lease.plan().pools.front().slots, 30);
    lease.survey({});
    return pictures_match(dense(scene, sources), finished(scene, lease, picture), least_db);
  }
};

// Rods one voxel thick, whose ids need all 32 bits.
std::shared_ptr<const VolumeSource> rods() {
  return field_volume({.name = "rods", .size = shell_size, .type = VoxelType::uint32}, [](glm::dvec3 at) {
    return static_cast<int>(at.x) % 29 == 1 && static_cast<int>(at.y) % 31 == 28 ? 4e9 + 200 * at.x + at.y
                                                                                 : 0;
  });
}

std::shared_ptr<const VolumeSource> three_channels() {
  VolumeInfo info = shell()->info();
  info.channels = 3;
  info.frames = 2;
  return std::make_shared<Scripted>(
      info, [source = shell()](const Region& region, Selection selection, std::span<std::byte> out,
                               const std::stop_token&) {
        source->read(region, {}, out);
        for (std::size_t at = 0; at < out.size(); at += 2)
          out[at] = static_cast<std::byte>(static_cast<unsigned>(out[at]) * (4 - selection.channel) /
                                           (4 + selection.frame));
      });
}

TEST_P(SamePicture, UnderAMask) {
  const Sources sources{shell()};
  Scene scene = shell_scene();
  const Image whole = dense(scene, sources);
  scene.mask = {{Lasso{scene.camera, {{0, -1}, {1, -1}, {1, 1}, {0, 1}}}}, {Threshold{.range = {250, 250}}}};
  const Image half = dense(scene, sources);
  for (int y = 0; y < picture.height; ++y) ASSERT_EQ(half.at(picture.width / 2 + 3, y), half.at(0, 0));
  EXPECT_NEAR(coverage(half), coverage(whole) / 2, 0.05);
  EXPECT_TRUE(exports_alike(scene, sources, 45));
}

TEST_P(SamePicture, InEveryModeThatMarches) {
  const Sources sources{shell()};
  for (const RenderMode mode : {RenderMode::dvr, RenderMode::mip, RenderMode::mean, RenderMode::iso}) {
    Scene scene = shell_scene();
    scene.mode = mode;
    if (mode == RenderMode::mean) scene.layers[0].transfer.opacities = {{0, 0}, {60, 1}};
    EXPECT_TRUE(exports_alike(scene, sources)) << name_of(mode);
  }
}

TEST_P(SamePicture, WithShadowsAndCuts) {
  Scene scene = shell_scene();
  scene.light.shadows = scene.light.occlusion = true;
  scene.crop.low.x = 0.2;
  scene.clip = {true, {95, 60, 70}, {0.2, -1, 0.3}};
  EXPECT_TRUE(exports_alike(scene, {shell()}));
}

TEST_P(SamePicture, OfWideSwappedVoxelsAndOfGaps) {
  EXPECT_TRUE(exports_alike(shell_scene(), {shell(VoxelType::int64, std::endian::big)}));
  const auto holed = field_volume({.size = shell_size, .type = VoxelType::float32},
                                  [](glm::dvec3 at) { return at.x > 119 && at.z > 58 ? NAN : shell_at(at); });
  EXPECT_TRUE(exports_alike(shell_scene(), {holed}));
}

TEST_P(SamePicture, OfChannelsAndColoursAtALaterStep) {
  Scene scene = shell_scene();
  scene.step = 1;
  scene.layers[0].look = Look::rgb;
  EXPECT_TRUE(exports_alike(scene, {three_channels()}));
  scene.layers[0].look = Look::values;
  scene.layers.push_back(
      {.channel = 2, .transfer = {.colours = {{0, {0, 0.4, 1}}}, .opacities = {{15, 0}, {90, 0.1}}}});
  EXPECT_TRUE(exports_alike(scene, {three_channels()}));
}

TEST_P(SamePicture, OfThinLabelsAloneAndOverAScan) {
  Scene scene = shell_scene();
  scene.layers.push_back({.source = 1, .look = Look::labels, .transfer = scene.layers[0].transfer});
  EXPECT_TRUE(exports_alike(scene, {shell(), rods()}));
  scene.layers = {{.look = Look::labels, .transfer = scene.layers[0].transfer}};
  EXPECT_TRUE(exports_alike(scene, {rods()}));
}

TEST_P(SamePicture, OfAVolumeAddedOnAGridOfItsOwn) {
  const VolumeInfo coarse{
      .size = {101, 83, 71}, .type = VoxelType::int16, .index_to_world = scaling({2, 2, 2.2})};
  const Sources sources{shell(), field_volume(coarse, blobs(coarse.size))};
  Scene scene = shell_scene();
  scene.layers.push_back({.source = 1,
                          .placement = {.turn = {0, 0, 25}, .shift = {20, 0, 0}},
                          .transfer = {.colours = {{0, {0, 0.4, 1}}}, .opacities = {{100, 0}, {900, 0.1}}}});
  for (const RenderMode mode : {RenderMode::dvr, RenderMode::mip}) {
    scene.mode = mode;
    EXPECT_TRUE(exports_alike(scene, sources)) << name_of(mode);
  }
}

TEST_P(SamePicture, OfPaths) {
  Scene scene = shell_scene();
  scene.mode = RenderMode::cinematic;
  scene.cinematic.samples = 4;
  const Sources sources{shell()};
  Lease lease = stream(scene, sources, 40);
  lease.survey({});
  EXPECT_TRUE(pictures_match(dense(scene, sources, {60, 50}), finished(scene, lease, {60, 50}), 40));
}

// Without a survey, samples fall elsewhere than in a dense field, but not by how many slots there are.
TEST_P(SamePicture, WhateverThePoolHoldsWhereBricksHaveTheirOwnCells) {
  const Sources sources{shell(), rods()};
  for (const int variant : {0, 1, 2, 3}) {
    Scene scene = shell_scene();
    if (variant == 1) scene.mode = RenderMode::mip;
    if (variant == 2) scene.layers.push_back({.source = 1, .look = Look::labels});
    if (variant == 3) scene.light.shadows = true;
    const Lease tight = stream(scene, sources, few_slots);
    const Image image = finished(scene, tight, picture);
    EXPECT_GT(counts_of(tight).evictions, 0);
    EXPECT_TRUE(pictures_match(finished(scene, stream(scene, sources, all_slots), picture), image, INFINITY))
        << variant;
    EXPECT_TRUE(pictures_match(dense(scene, sources), image, variant == 1 ? 55 : 29)) << variant;
  }
}

// A seam, or a stretch that was left out or taken twice, would show in so smooth a volume.
TEST_P(SamePicture, OfSmoothMatterInTheWindowAtEveryDistance) {
  const auto source = field_volume({.size = shell_size, .type = VoxelType::int16}, blobs(shell_size));
  Scene scene = shell_scene();
  scene.layers[0].transfer.colours = {{0, {0.2, 0.4, 1}}, {900, {1, 0.8, 0.3}}};
  scene.layers[0].transfer.opacities = {{20, 0}, {900, 0.05}};
  const Lease lease = stream(scene, {source}, all_slots, true);
  for (const auto& [size, coarsest] : {std::pair(ImageSize{150, 130}, 0), {{75, 65}, 1}}) {
    for (const Depths depths : {Depths::none, Depths::hiding}) {
      EXPECT_TRUE(pictures_match(dense(scene, {source}, size),
                                 watched(scene, lease, {.image = size, .depths = depths}), 45));
      EXPECT_EQ(renderer->detail().coarsest_level, coarsest);
    }
  }
}

PITCHLIGHT_ON_EACH_DEVICE(SamePicture);

}  // namespace
}  // namespace pitchlight::testing
