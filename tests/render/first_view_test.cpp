#include "render/looks/first_view.hpp"

#include <gtest/gtest.h>

#include "render/looks/first_scene.hpp"
#include "tests/render/specimens.hpp"

namespace pitchlight::testing {
namespace {

using Index = glm::dvec3;

constexpr ImageSize image{300, 200};

Scene opened(const VolumeInfo& info, const Field& field) {
  const auto source = field_volume(info, field);
  const SampledVolume volume = sampled(*source, 0);
  Scene scene = first_scene(info, volume.values(0));
  scene.camera = clear_of_walls(scene, volume);
  scene.camera = framed_on_visible(scene, volume, image.aspect());
  return scene;
}

TEST(FirstView, FitsWhatIsVisibleAndCutsNothingOff) {
  const Index centre(95, 30, 50);
  for (const double radius : {4.0, 22.0}) {
    SCOPED_TRACE(radius);
    const Camera camera = opened({.size = {131, 101, 83}, .type = VoxelType::uint16}, [&](Index at) {
                            return 100 + 900 * soft_ball(at, centre, radius) + 5 * noise_at(at);
                          }).camera;
    const glm::dvec3 up = axes_of(camera).up * radius;
    const double top = project(camera, image, centre + up)->y,
                 bottom = project(camera, image, centre - up)->y;
    EXPECT_GT(top, 0);
    EXPECT_LT(bottom, image.height);
    EXPECT_GT(bottom - top, 0.5 * image.height);
  }
}

TEST(FirstView, LooksAtAMicroscopesStackAsItsImagesAreShown) {
  const VolumeInfo info{.size = specimen_size,
                        .type = VoxelType::float32,
                        .kind = DataKind::light_microscopy,
                        .index_to_world = scaling({1, 1, 4})};
  const Scene scene = opened(info, two_balls);
  EXPECT_EQ(axes_of(scene.camera).right, glm::dvec3(1, 0, 0));
  EXPECT_EQ(axes_of(scene.camera).up, glm::dvec3(0, -1, 0));
  EXPECT_FALSE(scene.annotations.slices.shown);
}

TEST(FirstView, ShowsSlicesOfThinStacksAndElectronMicroscopy) {
  const auto shows_slices = [](VolumeInfo info, const Field& field) {
    info.type = VoxelType::float32;
    return opened(info, field).annotations.slices.shown;
  };
  const Field dark = [](Index at) { return noise_at(at) - 6 * two_balls(at); };
  EXPECT_TRUE(shows_slices({.size = {61, 53, 3}}, [](Index at) { return two_balls(at + Index(0, 0, 17)); }));
  EXPECT_TRUE(shows_slices({.format = "mrc", .size = specimen_size}, dark));
  EXPECT_FALSE(shows_slices({.format = "mrc", .size = specimen_size}, two_balls));
}

TEST(FirstView, GoesRoundAHolderThatWouldHideTheSubject) {
  const VolumeInfo info{.size = specimen_size, .type = VoxelType::float32};
  EXPECT_GT(axes_of(opened(info, two_balls).camera).forward.y, 0);
  EXPECT_LT(axes_of(opened(info, [](Index at) { return at.y < 4 ? 1 : two_balls(at); }).camera).forward.y, 0);
}

TEST(FirstView, SeesAGridOfFlatCellsFromAbove) {
  const VolumeInfo info{
      .size = specimen_size, .type = VoxelType::float32, .index_to_world = scaling({9000, 9000, 2})};
  const Camera camera = opened(info, two_balls).camera;
  EXPECT_LT(axes_of(camera).forward.z, -0.7);
  EXPECT_LT(view_height(camera), 9000 * 41);
}

}  // namespace
}  // namespace pitchlight::testing
