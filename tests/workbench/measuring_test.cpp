#include <gmock/gmock.h>
#include <glm/geometric.hpp>

#include "app/engine/export/export.hpp"
#include "app/engine/export/overlays.hpp"
#include "app/engine/export/visibility.hpp"
#include "app/engine/measure/picking.hpp"
#include "app/engine/measure/probing.hpp"
#include "app/engine/measure/readouts.hpp"
#include "app/engine/measure/slice_image.hpp"
#include "app/engine/measure/slices.hpp"
#include "app/engine/open/devices.hpp"
#include "io/picture/png.hpp"
#include "render/volume/memory_source.hpp"
#include "tests/support/ball_file.hpp"
#include "tests/support/each_device.hpp"
#include "tests/support/pictures.hpp"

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

class Ball : public EachDevice {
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
    scene.camera = {from, volume.to_world(ball::centre)};
    Film film(device);
    return volume.to_index(
        pick(*loaded->renderer, loaded->lease_for(scene), scene, {1, 1}, {0, 0}, film).value());
  }

  VolumeInfo volume = tilted_patient();
  std::shared_ptr<VolumeSource> source = make_source();
  std::shared_ptr<Loaded> loaded = load(source);
  Scene scene{.camera = default_camera(volume),
              .layers = {{.transfer = {.opacities = {{500, 0}, {500, 1}}}, .iso_value = 750}}};
};

TEST_P(Ball, PicksWhatEachModeShows) {
  EXPECT_NEAR(picked().x, ball::centre.x + 8, 0.4);
  scene.mode = RenderMode::iso;
  EXPECT_NEAR(picked().x, ball::centre.x + 5.5, 0.02);
  scene.mode = RenderMode::mip;
  EXPECT_LT(glm::distance(picked(), ball::centre), 0.2);
}

TEST_P(Ball, PicksTheSurfaceOfAnObjectThatIsDarkerThanItsSurroundings) {
  VolumeInfo negative = volume;
  negative.slope = -1;
  const std::string bytes = ball::bytes();
  const auto view = std::as_bytes(std::span(bytes));
  loaded = load(
      std::make_shared<MemorySource>(negative, std::vector(view.begin(), view.end()), std::endian::little));
  scene.mode = RenderMode::iso;
  scene.layers[0] = {.transfer = {.opacities = {{-800, 1}, {-700, 0}}}, .iso_value = -750};
  EXPECT_NEAR(picked().x, ball::centre.x + 5.5, 0.02);
}

TEST_P(Ball, ARulerIsDimmedWhereTheVolumeHidesIt) {
  const Scratch scratch;
  const glm::dvec3 centre = volume.to_world(ball::centre), across(10, 0, 0);
  scene.camera = {centre + glm::dvec3(0, 200, 0), centre};
  scene.layers[0].transfer.colours = {{0, {0, 0, 0}}};
  const auto brightness_with_ruler_at = [&](glm::dvec3 middle) {
    scene.annotations.marks = {{middle - across, middle + across}};
    export_scene(*loaded->renderer, loaded->lease, {.image = {601, 601}, .scene = scene},
                 {scratch / "a.png"});
    return read_png(scratch / "a.png").at(300, 300).r;
  };
  const int in_front = brightness_with_ruler_at(centre + glm::dvec3(0, 30, 0)),
            inside = brightness_with_ruler_at(centre);
  EXPECT_GT(inside, 20);
  EXPECT_LT(inside, in_front / 2);
}

TEST_P(Ball, PicksCutFacesAndNotWhatWasCutAway) {
  scene.crop.high.x = 28.0 / 44;
  EXPECT_NEAR(picked().x, 28, 0.05);
  scene.clip = {true, volume.to_world({21, 17, 14}), {0, 1, 0}};
  EXPECT_NEAR(picked().x, 21, 0.05);
  scene.clip.point = volume.to_world({9, 17, 14});
  EXPECT_THROW(picked(), std::bad_optional_access);
}

TEST_P(Ball, ProbesTheNearestVoxelExactly) {
  const Readings found = readings_at(loaded->lease, scene, volume.to_world({27.4, 15.6, 13.5})).value();
  EXPECT_EQ(found.voxel, (Index3{27, 16, 14}));
  EXPECT_EQ(found.channels.at(0).stored, ball::value_at({27, 16, 14}));
  EXPECT_EQ(position_text(found.world, volume), "R 32.0, P 40.4, S 6.0 mm");
  EXPECT_FALSE(readings_at(loaded->lease, scene, volume.to_world({44.6, 0, 0})));
}

TEST_P(Ball, SlicesAreRadiologicalAndShowStoredValues) {
  const auto frames = slice_frames(volume);
  const std::array<std::string, 3> expected{"Axial 1 L A", "Coronal 0 L S", "Sagittal 2 P S"};
  const glm::dvec3 index(28, 15, 11);
  for (int i = 0; i < 3; ++i) {
    const SliceFrame& frame = frames[i];
    EXPECT_EQ(std::string(frame.name) + " " + std::to_string(frame.axis.value()) + " " +
                  std::string(direction_letter(frame.axes.right, volume)) + " " +
                  std::string(direction_letter(frame.axes.up, volume)),
              expected[i]);
    const ImageSize size{301, 211};
    SliceSettings settings{.crosshair = volume.to_world(index)};
    settings.zooms.fill({1.5, {4, -3}});
    const SliceShot shot(static_cast<Pane>(i), settings, volume, size);
    const Camera& camera = shot.camera;
    const glm::ivec2 pixel = project(camera, size, volume.to_world(index)).value();
    EXPECT_NEAR(volume.to_index(point_on_slice(camera, size, {7, 190}))[*frame.axis], index[*frame.axis],
                1e-9);
    const double low = ball::value_at(index) - 100;
    scene.annotations.slices.window = {low, low + 255};
    EXPECT_EQ(slice_image(*loaded->renderer, loaded->lease, scene, shot).at(pixel.x, pixel.y).g, 100);
  }
}

TEST_P(Ball, SaysWhyNothingIsVisible) {
  const auto why = [this](const std::function<void(Scene&)>& change) {
    Scene changed = scene;
    change(changed);
    return why_invisible(*loaded->renderer, loaded->lease, changed, {120, 90});
  };
  EXPECT_EQ(why([](Scene&) {}), "");
  EXPECT_THAT(why([](Scene& s) { s.layers[0].transfer.opacities = {{0, 0}}; }), HasSubstr("zero everywhere"));
  EXPECT_THAT(why([](Scene& s) { s.layers[0].transfer.opacities = {{2000, 0}, {3000, 1}}; }),
              HasSubstr("from 0 to 1300"));
  EXPECT_THAT(why([](Scene& s) { s.mode = RenderMode::iso, s.layers[0].iso_value = 5000; }),
              HasSubstr("iso value"));
  EXPECT_THAT(why([](Scene& s) { s.crop.high.y = 0; }), HasSubstr("crop box is empty"));
  EXPECT_THAT(why([](Scene& s) { s.crop.high.x = 0.1; }), HasSubstr("widen the cut"));
  EXPECT_THAT(why([](Scene& s) { s.clip = {true, {0, 0, -99}, {0, 0, 1}}; }), HasSubstr("clip plane"));
  EXPECT_THAT(why([](Scene& s) { s.camera = panned(s.camera, {3, 0}); }), HasSubstr("out of view"));
  EXPECT_THAT(why([](Scene& s) { s.mode = RenderMode::minip; }), HasSubstr("lowest value"));
  EXPECT_THAT(why([](Scene& s) { s.layers[0].transfer.gradient_opacities = {{0, 0}}; }),
              HasSubstr("gradient opacity"));
  EXPECT_THAT(why([](Scene& s) { s.layers[0].transfer.colours = {{0, {0, 0, 0}}}; }),
              HasSubstr("background"));
}

PITCHLIGHT_ON_EACH_DEVICE(Ball);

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
  const Drawing drawing = overlays_of(scene, volume, whole.size, {.data = {0, 1300}});
  paint(drawing, whole);
  for (int top = 0; top < 210; top += 7) {
    Image band({301, 7});
    paint(drawing, band, top);
    joined.pixels.insert(joined.pixels.end(), band.pixels.begin(), band.pixels.end());
  }
  EXPECT_TRUE(joined.pixels == whole.pixels);
  EXPECT_GT(std::ranges::count(whole.pixels, 255, &Rgba8::a), 1500);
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
