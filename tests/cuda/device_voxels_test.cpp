// Voxels that lie in GPU memory draw as the same ones on the host do, and are not read through the host.

#include <gmock/gmock.h>

#include "render/volume/magnitude.hpp"
#include "tests/bricks/streamed.hpp"
#include "tests/cuda/never_on_the_host.hpp"
#include "tests/device/stack.hpp"
#include "tests/support/pictures.hpp"

namespace pitchlight::testing {
namespace {

constexpr ImageSize picture{150, 130};

Sources on_the_gpu(Sources sources) {
  for (SharedSource& source : sources) source = std::make_shared<NeverOnTheHost>(*source);
  return sources;
}

SharedSource rods(VoxelType type, double first_id) {
  return field_volume({.name = "rods", .size = shell_size, .type = type}, [=](glm::dvec3 at) {
    if (at.z < 2) return type == VoxelType::uint8 ? 0.0 : -1.0;
    return static_cast<int>(at.x) % 29 < 3 && static_cast<int>(at.y) % 31 > 27
               ? first_id + at.x + std::floor(at.y / 31)
               : 0;
  });
}

class InGpuMemory : public Streamed {
 protected:
  // Whole, as surveyed bricks, and as the window's coarser levels.
  void expect_alike(const Scene& scene, const Sources& on_host, const Sources& on_device) {
    const auto pictures = [&](const Sources& sources) {
      Lease surveyed = stream(scene, sources, 40);
      surveyed.survey({});
      return std::array{Loaded(device, sources).render(scene, {picture}), finished(scene, surveyed, picture),
                        watched(scene, stream(scene, sources, 72, true), {.image = {60, 50}})};
    };
    const auto expected = pictures(on_host), found = pictures(on_device);
    EXPECT_EQ(renderer->detail().coarsest_level, 1);
    EXPECT_GT(coverage(expected[0]), 0.02);
    EXPECT_TRUE(pictures_match(expected[0], found[0], INFINITY));
    EXPECT_TRUE(pictures_match(expected[1], found[1], INFINITY));
    EXPECT_TRUE(pictures_match(expected[2], found[2], 55));
  }

  void expect_alike(const Scene& scene, const Sources& sources) {
    expect_alike(scene, sources, on_the_gpu(sources));
  }
};

TEST_P(InGpuMemory, ScansOfAnyTypeAndWithGaps) {
  Scene scene = shell_scene();
  for (const VoxelType type : {VoxelType::uint8, VoxelType::int16, VoxelType::int64})
    expect_alike(scene, {shell(type)});
  const auto holed = field_volume({.size = shell_size, .type = VoxelType::float32},
                                  [](glm::dvec3 at) { return at.x > 119 && at.z > 58 ? NAN : shell_at(at); });
  expect_alike(scene, {holed});
  scene.mode = RenderMode::mip;
  expect_alike(scene, {holed});
}

TEST_P(InGpuMemory, LabelsOfAnyWidth) {
  Scene scene = shell_scene();
  scene.layers.push_back({.source = 1, .look = Look::labels});
  for (const auto& [type, first_id] :
       {std::pair(VoxelType::uint8, 1.0), {VoxelType::int64, 5e12}, {VoxelType::float32, 7e4}})
    expect_alike(scene, {shell(), rods(type, first_id)});
}

TEST_P(InGpuMemory, ManyLabelsAreAllFoundAndFractionsAreRefused) {
  const Size3 size{67, 59, 53};
  const SharedSource many = field_volume({.size = size, .type = VoxelType::int32},
                                         [](glm::dvec3 at) { return 3 * (at.x + 67 * (at.y + 59 * at.z)); });
  const std::vector<LabelId> ids = find_label_ids(NeverOnTheHost(*many), {});
  EXPECT_EQ(ids.size(), size.voxels() - 1);
  EXPECT_TRUE(ids == find_label_ids(*many, {}));
  EXPECT_THAT([] { find_label_ids(NeverOnTheHost(*rods(VoxelType::float32, 0.5)), {}); },
              ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("is not a segmentation")));
}

TEST_P(InGpuMemory, UnderScissorsAndMoved) {
  Scene scene = shell_scene();
  scene.layers.push_back({.source = 1, .look = Look::labels, .placement = {.shift = {4, 0, 0}}});
  scene.mask = {{Lasso{scene.camera, {{0, -1}, {1, -1}, {1, 1}, {0, 1}}}}};
  expect_alike(scene, {shell(), rods(VoxelType::int32, 1e6)});
}

TEST_P(InGpuMemory, TheMagnitudeOfVectors) {
  const Sources vectors{std::make_shared<layered::ChannelSource>(
      VolumeInfo{.size = shell_size, .type = VoxelType::int16},
      std::vector<Field>{shell_at, [](glm::dvec3 at) { return -0.1 * at.x; }})};
  expect_alike(shell_scene(), {magnitude_of(vectors[0])}, {magnitude_of(on_the_gpu(vectors)[0])});
}

TEST_P(InGpuMemory, SlicesOfAStreamedArray) {
  const Sources on_host{shell()};
  const Lease expected = stream(shell_scene(), on_host, 72, true);
  const Lease found = stream(shell_scene(), on_the_gpu(on_host), 72, true);
  // The last pixel is as large as the coarsest level's voxels, which are what can be had at once.
  for (const auto& [pixel, at_once] : {std::pair(0.7, false), {2.6, false}, {9.0, true}}) {
    for (const bool interpolate : {false, true}) {
      SamplePlane plane{
          {-9.1, 3.2, 40.3}, pixel * glm::dvec3(0.8, 0, 0.6), {0, pixel, 0}, picture, interpolate};
      const std::vector<double> values = renderer->sample(expected, expected.fields().front(), plane);
      EXPECT_THAT(values, ::testing::Contains(::testing::Gt(50)));
      plane.reading.at_once = at_once;
      EXPECT_THAT(renderer->sample(found, found.fields().front(), plane),
                  ::testing::Pointwise(::testing::NanSensitiveDoubleNear(1e-9), values));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, InGpuMemory, ::testing::Values(DeviceChoice::cuda), device_name);

}  // namespace
}  // namespace pitchlight::testing
