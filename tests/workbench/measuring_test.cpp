#include <gmock/gmock.h>
#include <glm/geometric.hpp>

#include "app/residency.hpp"
#include "app/workbench/overlays.hpp"
#include "app/workbench/picking.hpp"
#include "app/workbench/readouts.hpp"
#include "app/workbench/slice_image.hpp"
#include "app/workbench/slices.hpp"
#include "app/workbench/visibility.hpp"
#include "render/memory_source.hpp"
#include "tests/support/ball_file.hpp"

namespace pitchlight::testing {
namespace {

using ::testing::HasSubstr;

// Index x runs to the back, y to the feet and z to the patient's right, with a gantry's tilt.
VolumeInfo tilted_patient() {
  return {.size = {45, 37, 29},
          .type = VoxelType::uint16,
          .index_to_world = {{0, 2, 0, 0}, {0, 0.4, -1.5, 0}, {-3, 0, 0, 0}, {10, -20, 30, 1}},
          .patient_oriented = true,
          .in_millimetres = true};
}

class Ball : public ::testing::Test {
 protected:
  static std::shared_ptr<VolumeSource> make_source() {
    const std::string bytes = ball::bytes();
    const auto view = std::as_bytes(std::span(bytes));
    return std::make_shared<MemorySource>(tilted_patient(), std::vector(view.begin(), view.end()),
                                          std::endian::little);
  }

  // The index that is picked along -x in index space, through the ball's centre.
  glm::dvec3 picked() {
    const glm::dvec3 from = volume.to_world(ball::centre + glm::dvec3(60, 0, 0));
    return volume.to_index(pick(*loaded, scene, {from, {0, -1, 0}}).value());
  }

  VolumeInfo volume = tilted_patient();
  std::shared_ptr<VolumeSource> source = make_source();
  std::shared_ptr<Volume> loaded = std::make_shared<Residency>(Machine())->load({.source = source});
  Scene scene{
      .camera = default_camera(volume), .transfer = {.opacities = {{500, 0}, {500, 1}}}, .iso_value = 750};
};

TEST_F(Ball, PicksWhatEachModeShows) {
  EXPECT_NEAR(picked().x, ball::centre.x + 8, 0.4);
  scene.mode = RenderMode::iso;
  EXPECT_NEAR(picked().x, ball::centre.x + 5.5, 0.02);
  scene.mode = RenderMode::mip;
  EXPECT_LT(glm::distance(picked(), ball::centre), 0.2);
}

TEST_F(Ball, PicksCutFacesAndNotWhatWasCutAway) {
  scene.crop.high.x = 28.0 / 44;
  EXPECT_NEAR(picked().x, 28, 1e-6);
  scene.clip = {true, volume.to_world({21, 17, 14}), {0, 1, 0}};
  EXPECT_NEAR(picked().x, 21, 1e-6);
  scene.clip.point = volume.to_world({9, 17, 14});
  EXPECT_THROW(picked(), std::bad_optional_access);
}

TEST_F(Ball, ProbesTheNearestVoxelExactly) {
  const Probe found = probe(*source, {}, volume.to_world({27.4, 15.6, 13.5})).value();
  EXPECT_EQ(found.voxel, (Index3{27, 16, 14}));
  EXPECT_EQ(found.stored, ball::value_at({27, 16, 14}));
  EXPECT_EQ(position_text(found.world, volume), "R 32.0, P 40.4, S 6.0 mm");
  EXPECT_FALSE(probe(*source, {}, volume.to_world({44.6, 0, 0})));
}

TEST_F(Ball, SlicesAreRadiologicalAndShowStoredValues) {
  const auto frames = slice_frames(volume);
  const std::array<std::string, 3> expected{"Axial 1 L A", "Coronal 0 L S", "Sagittal 2 P S"};
  const glm::dvec3 index(28, 15, 11);
  for (int i = 0; i < 3; ++i) {
    const SliceFrame& frame = frames[i];
    EXPECT_EQ(std::string(frame.name) + " " + std::to_string(frame.axis) + " " +
                  std::string(direction_letter(frame.axes.right, volume)) + " " +
                  std::string(direction_letter(frame.axes.up, volume)),
              expected[i]);
    const ImageSize size{301, 211};
    const Camera camera = slice_camera(frame, volume, index, {1.5, {4, -3}}, size);
    const glm::ivec2 pixel = project(camera, size, volume.to_world(index)).value();
    EXPECT_NEAR(volume.to_index(point_on_slice(camera, size, {7, 190}))[frame.axis], index[frame.axis], 1e-9);
    const double low = ball::value_at(index) - 100;
    scene.annotations.slices.window = {low, low + 255};
    EXPECT_EQ(slice_image(*loaded, scene, camera, size).at(pixel.x, pixel.y).g, 100);
  }
}

TEST_F(Ball, SaysWhyNothingIsVisible) {
  const auto why = [this](const std::function<void(Scene&)>& change) {
    Scene changed = scene;
    change(changed);
    return why_invisible(*loaded->backend, volume, changed, {120, 90});
  };
  EXPECT_EQ(why([](Scene&) {}), "");
  EXPECT_THAT(why([](Scene& s) { s.transfer.opacities = {{0, 0}}; }), HasSubstr("zero everywhere"));
  EXPECT_THAT(why([](Scene& s) { s.transfer.opacities = {{2000, 0}, {3000, 1}}; }),
              HasSubstr("from 0 to 1300"));
  EXPECT_THAT(why([](Scene& s) { s.mode = RenderMode::iso, s.iso_value = 5000; }), HasSubstr("iso value"));
  EXPECT_THAT(why([](Scene& s) { s.crop.high.y = 0; }), HasSubstr("crop box is empty"));
  EXPECT_THAT(why([](Scene& s) { s.crop.high.x = 0.1; }), HasSubstr("widen the cut"));
  EXPECT_THAT(why([](Scene& s) { s.clip = {true, {0, 0, -99}, {0, 0, 1}}; }), HasSubstr("clip plane"));
  EXPECT_THAT(why([](Scene& s) { s.camera = panned(s.camera, {3, 0}); }), HasSubstr("out of view"));
  EXPECT_THAT(why([](Scene& s) { s.mode = RenderMode::minip; }), HasSubstr("lowest value"));
  EXPECT_THAT(why([](Scene& s) { s.transfer.gradient_opacities = {{0, 0}}; }), HasSubstr("Gradient"));
  EXPECT_THAT(why([](Scene& s) { s.transfer.colours = {{0, {0, 0, 0}}}; }), HasSubstr("background"));
}

TEST(Handles, ADraggedFaceStaysUnderTheMouse) {
  const VolumeInfo volume = tilted_patient();
  Camera camera = default_camera(volume);
  camera.orthographic = true;
  const ImageSize image{800, 600};
  const Corners whole = corners_of(volume);
  for (const Face face : all_faces) {
    const Box wanted = with_face_moved(Scene().crop, face, face.high ? -0.3 : 0.3);
    const glm::dvec3 from = face_centre(whole, face), to = face_centre(corners_of(volume, wanted), face);
    const glm::dvec2 mouse = *project(camera, image, to) - *project(camera, image, from);
    EXPECT_NEAR(drag_along(camera, image, from, whole[1 << face.axis] - whole[0], mouse),
                face.high ? -0.3 : 0.3, 1e-9);
    const Box squeezed = with_face_moved(Scene().crop, face, face.high ? -5 : 5);
    EXPECT_LT(squeezed.low[face.axis], squeezed.high[face.axis]);
  }
}

TEST(Handles, APlaneAcrossACubesDiagonalCutsARegularHexagon) {
  const auto outline = cut_outline(corners_of({.size = {3, 3, 3}}), {true, {1, 1, 1}, {1, 1, 1}});
  ASSERT_EQ(outline.size(), 6U);
  for (int i = 0; i < 6; ++i)
    EXPECT_NEAR(glm::distance(outline[i], outline[(i + 1) % 6]), std::sqrt(2.0), 1e-12);
}

TEST(Overlays, TheScaleBarIsAsLongAsItSays) {
  // 90 mm over 600 rows.
  const Camera camera{{0, -45, 0}, {0, 0, 0}, {0, 0, 1}, 90, true};
  Drawing drawing;
  add_scale_bar(drawing, camera, tilted_patient(), {800, 600}, 1, {255, 255, 255, 255});
  EXPECT_EQ(std::get<Lettering>(drawing.at(1)).text, "20 mm");
  Image image({800, 600});
  paint({drawing.at(0)}, image);
  EXPECT_EQ(std::ranges::count(image.pixels, 255, &Rgba8::a), 3 * std::lround(20 / 0.15));
}

TEST(Overlays, TheCubeShowsTheSideThatIsLookedFrom) {
  for (const AxisView& view : axis_views) {
    const Camera camera = seen_from({}, view);
    const auto faces = orientation_cube(camera, {800, 600});
    ASSERT_EQ(faces.size(), 1U);
    EXPECT_EQ(cube_face_at(camera, {800, 600}, (faces[0].patch.corners[0] + faces[0].patch.corners[2]) / 2.0),
              &view);
  }
  // Facing a patient, their left is on our right.
  EXPECT_EQ(direction_letter(axes_of(seen_from({}, axis_views[0])).right, tilted_patient()), "L");
}

TEST(Overlays, PaintingInBandsChangesNothing) {
  const VolumeInfo volume = tilted_patient();
  const Scene scene{.camera = default_camera(volume),
                    .annotations = {{true, true, true, true},
                                    {{box_point(volume, {0, 0, 0}), box_point(volume, {1, 1, 0.5})}}}};
  Image whole({301, 210}), joined;
  const Drawing drawing = overlays_of(scene, volume, {0, 1300}, whole.size);
  paint(drawing, whole);
  for (int top = 0; top < 210; top += 7) {
    Image band({301, 7});
    paint(drawing, band, top);
    joined.pixels.insert(joined.pixels.end(), band.pixels.begin(), band.pixels.end());
  }
  EXPECT_TRUE(joined.pixels == whole.pixels);
  EXPECT_GT(std::ranges::count(whole.pixels, 255, &Rgba8::a), 2000);
}

TEST(Readouts, LengthsTakeTheUnitThatSuitsThem) {
  const VolumeInfo metric{.in_millimetres = true};
  EXPECT_EQ(length_text(148.44, metric), "148.4 mm");
  EXPECT_EQ(length_text(0.0125, metric), "12.5 µm");
  EXPECT_EQ(length_text(3e-7, metric), "0.3 nm");
  EXPECT_EQ(length_text(12.5, {}), "12.5 voxels");
  EXPECT_EQ(stored_text(0.1F, VoxelType::float32), "0.1");
  EXPECT_EQ(stored_text(4294967295.0, VoxelType::uint32), "4294967295");
}

}  // namespace
}  // namespace pitchlight::testing
