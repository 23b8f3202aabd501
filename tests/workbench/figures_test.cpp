#include <gmock/gmock.h>

#include "app/engine/export/export.hpp"
#include "app/engine/measure/slice_image.hpp"
#include "io/picture/film_writer.hpp"
#include "render/scene/animation.hpp"
#include "tests/support/ball_file.hpp"
#include "tests/support/each_device.hpp"
#include "tests/support/fields.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/program.hpp"

namespace pitchlight::testing {
namespace {

using Point = glm::dvec3;

constexpr Point slope(1, -0.5, 0.75), normal(1, -2, 3);

// Its values rise along `slope` in world space, from 128 in the middle.
class Slabs : public EachDevice {
 protected:
  double ramp(Point world) const { return 128 + glm::dot(world - middle, slope); }

  // Holds each pixel well inside the volume to the ramp, plus an offset.
  void expect_ramp(Pane pane, double offset) {
    const SliceShot shot(pane, slices, info, {151, 113});
    const Image image = slice_image(*loaded->renderer, loaded->lease, scene, shot);
    int compared = 0;
    for (int i = 0; i < 151 * 113; ++i) {
      const int x = i % 151, y = i / 151;
      const Point world = point_on_slice(shot.camera, shot.image, {x + 0.5, y + 0.5});
      if (glm::distance(world, middle) > 16) continue;
      ASSERT_NEAR(glm::dot(world - *slices.crosshair, normal), 0, 1e-9);
      ASSERT_NEAR(image.at(x, y).g, ramp(world) + offset, 0.7);
      ++compared;
    }
    EXPECT_GT(compared, 400);
  }

  VolumeInfo info{.size = {45, 37, 29},
                  .type = VoxelType::float32,
                  .index_to_world = {{0, 2, 0, 0}, {0, 0.4, -1.5, 0}, {-3, 0, 0, 0}, {10, -20, 30, 1}}};
  Point middle = info.to_world(drawn_box(info.size).centre());
  std::shared_ptr<Loaded> loaded =
      load(field_volume(info, [this](Point at) { return ramp(info.to_world(at)); }));
  Scene scene{.annotations = {.slices = {.crosshair = middle + Point(1.3, 0.2, -0.7), .window = {{0, 255}}}}};
  SliceSettings& slices = scene.annotations.slices;
};

TEST_P(Slabs, AnObliqueSliceAndItsSlabsHaveTheirClosedForms) {
  const Pane pane = face_slices(slices, normal);
  expect_ramp(pane, 0);
  slices.slab = 10;
  const double rise = 5 * glm::dot(slope, glm::normalize(normal));
  for (const auto& [mode, offset] :
       {std::pair(SlabMode::mip, rise), {SlabMode::minip, -rise}, {SlabMode::mean, 0}}) {
    slices.slab_mode = mode;
    expect_ramp(pane, offset);
  }
}

TEST_P(Slabs, TurningAboutASlicesNormalLeavesItStillAndTheOthersSquare) {
  slices.alignment = Alignment::world;
  turn_slices(slices, info, {1, 0, 0}, 0.4);
  const auto before = slice_frames(info, slices);
  turn_slices(slices, info, before[0].axes.forward, 0.6);
  const auto after = slice_frames(info, slices);
  EXPECT_NEAR(glm::dot(after[0].axes.up, before[0].axes.up), 1, 1e-12);
  EXPECT_NEAR(glm::dot(after[1].axes.forward, before[1].axes.forward), std::cos(0.6), 1e-12);
  EXPECT_NEAR(glm::dot(after[1].axes.forward, after[2].axes.forward), 0, 1e-12);
}

TEST_P(Slabs, AreDimWhereTheCropOrTheClipPlaneCuts) {
  const SliceShot shot(Pane::axial, slices, info, {151, 113});
  const auto shade = [&](Point world) {
    const glm::ivec2 pixel = project(shot.camera, shot.image, world).value();
    return slice_image(*loaded->renderer, loaded->lease, scene, shot).at(pixel.x, pixel.y).g;
  };
  const Point left = middle - Point(20, 0, 0), right = middle + Point(20, 0, 0);
  const int bright_left = shade(left), bright_right = shade(right);
  scene.clip = {true, middle, {1, 0, 0}};
  EXPECT_EQ(shade(left), bright_left);
  EXPECT_EQ(shade(right), bright_right / 3);
  scene.crop.high.z = 0.5;
  EXPECT_EQ(shade(left), bright_left / 3);
}

PITCHLIGHT_ON_EACH_DEVICE(Slabs);

class Figures : public ::testing::Test {
 protected:
  Image render(const std::filesystem::path& input, std::vector<std::string> flags) {
    flags.insert(flags.begin(), {"render", input, "-o", scratch / "out.png", "--keep-paths"});
    const Outcome outcome = run_pitchlight(flags);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return read_png(scratch / "out.png");
  }

  SceneFile first_scene() { return render(volume, {"--image", "96x64"}), read_scene(scratch / "out.png"); }

  Scratch scratch;
  std::filesystem::path volume = ball::write(scratch);
};

TEST_F(Figures, EachPaneIsThePictureThatItWouldBeAlone) {
  // Taller than one band.
  const Image all = render(
      volume, {"--panes", "coronal,3d,axial", "--layout", "grid", "--image", "802x602", "--slab", "3"});
  std::filesystem::rename(scratch / "out.png", scratch / "panes.png");
  EXPECT_EQ(render(scratch / "panes.png", {}), all);
  const SliceSettings slices = read_scene(scratch / "panes.png").scene.annotations.slices;
  const std::vector<Tile> tiles = pane_tiles(slices, all.size, 2);
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    const auto [left, top, size] = tiles[i];
    const Image alone =
        render(scratch / "panes.png",
               {"--panes", std::string(pane_names.at(static_cast<std::size_t>(slices.panes[i]))), "--image",
                fmt::format("{}x{}", size.width, size.height)});
    Image part(size);
    for (int y = 0; y < size.height; ++y) std::copy_n(&all.at(left, top + y), size.width, &part.at(0, y));
    EXPECT_TRUE(pictures_match(alone, part, 55));
    EXPECT_GT(coverage(part), 0.05);
  }
}

TEST_F(Figures, AKeyframedFilmPassesThroughItsKeyframes) {
  SceneFile file = first_scene();
  Scene& scene = file.scene;
  scene.clip = {true, ball::centre + Point(0, -12, 0)};
  set_keyframe(scene.timeline, keyframe_of(scene, 0));
  write_scene(scratch / "first.json", file);
  scene.camera = orbited(scene.camera, 0.5, 0.2);
  scene.clip.point = ball::centre;
  set_keyframe(scene.timeline, keyframe_of(scene, 1));
  scene.timeline.frames_per_second = 4;
  write_scene(scratch / "film.json", file);

  ASSERT_EQ(run_pitchlight({"render", scratch / "film.json", "--keyframes", "-o", scratch / "f.png"}).status,
            0);
  const auto frame = [&](int number) { return read_png(numbered_frame_path(scratch / "f.png", number)); };
  EXPECT_EQ(frame(0), render(scratch / "first.json", {}));
  EXPECT_EQ(frame(2), render(scratch / "film.json", {"--at", "0.5"}));
  EXPECT_EQ(frame(4), render(scratch / "film.json", {}));
  EXPECT_NE(frame(2), frame(4));
  ASSERT_EQ(run_pitchlight({"render", scratch / "film.json", "-o", scratch / "f.mp4"}).status, 0);
  EXPECT_EQ(run({"ffprobe", "-v", "error", "-show_entries", "stream=nb_frames,r_frame_rate", "-of", "csv=p=0",
                 scratch / "f.mp4"})
                .out,
            "4/1,5\n");
}

TEST_F(Figures, ASceneKeepsItsMarksMaskPartsAndFilm) {
  SceneFile file = first_scene();
  Scene& scene = file.scene;
  scene.annotations.marks = {{{1, 2, 3}, {4, 5, 6}, MarkKind::angle, {7, 8, 9}, "Ämne"},
                             {{1, 2, 3}, {4, 5, 6}, MarkKind::box}};
  scene.annotations.captions = {"A caption", 0.25, "Density", "g/cm³", {{1, 2}}};
  scene.annotations.slices = {.slab = 2,
                              .slab_mode = SlabMode::mean,
                              .panes = {Pane::sagittal, Pane::volume},
                              .arrangement = Arrangement::column};
  scene.annotations.slices.zooms[1] = {2, {3, 4}};
  face_slices(scene.annotations.slices, normal);
  const Threshold threshold{{}, {5, every_value.high}, {Point(0.25), Point(1.0)}, 3, 2, true};
  scene.mask = {{Lasso{scene.camera, {{0, 0}, {1, 0}, {0, 1}}}}, {threshold, true}};
  file.volumes.push_back({.parts = {{threshold, scene.mask}}});
  scene.layers.push_back({.source = 1, .look = Look::labels});
  scene.timeline = {{keyframe_of(scene, 0), keyframe_of(scene, 2.5)}, 24};
  scene.timeline.keys[1].easing = Easing::jump;
  EXPECT_EQ(scene_from_text(scene_to_text(file, scratch.path()), scratch.path()), file);
}

TEST_F(Figures, LengthsMayHaveUnits) {
  render(volume, {"--image", "8x8", "--spacing", "2,2,2um", "--eye", "1mm,20,30 µm", "--slice", "xz",
                  "--slab", "0.5cm"});
  const Scene scene = read_scene(scratch / "out.png").scene;
  EXPECT_NEAR(glm::distance(scene.camera.eye, {1, 0.02, 0.03}), 0, 1e-15);
  EXPECT_EQ(scene.annotations.slices.slab, 5);
  EXPECT_THAT(run_pitchlight({"render", volume, "-o", scratch / "b.png", "--eye", "1,2,3mm"}).err,
              ::testing::HasSubstr("--eye has a unit"));
}

TEST(Keyframes, MoveTheCameraRoundTheTargetAndEase) {
  Scene scene{.camera = {{0, -2, 0}}, .layers = {{.transfer = {.opacities = {{0, 0}, {10, 1}}}}}};
  set_keyframe(scene.timeline, keyframe_of(scene, 1));
  scene.camera.eye = {8, 0, 0};
  scene.step = 8;
  scene.crop.high.x = 0.2;
  scene.layers[0].transfer.opacities = {{20, 0}, {30, 0.5}};
  set_keyframe(scene.timeline, keyframe_of(scene, 5));

  const Scene half = scene_at(scene, 3);
  EXPECT_NEAR(glm::distance(half.camera.eye, Point(1, -1, 0) * std::sqrt(8.0)), 0, 1e-12);
  EXPECT_EQ(half.step, 4U);
  EXPECT_EQ(half.layers[0].transfer.opacities, (std::vector<OpacityPoint>{{10, 0}, {20, 0.75}}));
  EXPECT_DOUBLE_EQ(scene_at(scene, 2).crop.high.x, 1 - 0.8 * 5 / 32);
  scene.timeline.keys[1].easing = Easing::linear;
  EXPECT_DOUBLE_EQ(scene_at(scene, 2).crop.high.x, 0.8);
  EXPECT_EQ(scene_at(scene, 0).camera.eye, Point(0, -2, 0));
  EXPECT_EQ(scene_at(scene, 9), scene);

  scene.timeline.keys[1].looks[0].transfer.opacities = {{0, 1}};
  EXPECT_DOUBLE_EQ(scene_at(scene, 3).layers[0].transfer.opacity_at(5), 0.75);
  scene.timeline.keys[1].camera.eye = {0, 2, 0};
  EXPECT_NEAR(std::abs(scene_at(scene, 3).camera.eye.x), 2, 1e-12);
}

}  // namespace
}  // namespace pitchlight::testing
