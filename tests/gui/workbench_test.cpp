#include <gmock/gmock.h>
#include <glm/geometric.hpp>

#include <thread>

#include "io/picture/png.hpp"
#include "io/scene/scene_file.hpp"
#include "tests/gui/window_driver.hpp"
#include "tests/support/ball_file.hpp"
#include "tests/support/pictures.hpp"

namespace pitchlight::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

class Workbench : public ::testing::Test {
 protected:
  // Saves as a user does, and reads what the window wrote.
  Scene saved(WindowDriver& window) {
    const bool first = !exists(scene_path);
    window.key("ctrl+s");
    if (first) window.enter(scene_path);
    EXPECT_THAT(window.text_after("notice "), HasSubstr("Saved"));
    if (window.shows("dismiss")) window.click("dismiss");
    return read_scene(scene_path).scene;
  }

  Image rendered_headless() {
    const Outcome outcome =
        run({"env", "-u", "DISPLAY", pitchlight_path(), "render", scene_path, "-o", scratch / "out.png"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return read_png(scratch / "out.png");
  }

  Scratch scratch;
  fs::path volume = ball::write(scratch), scene_path = scratch / "view.json";
};

double distance_of(const Camera& camera) {
  return glm::distance(camera.eye, camera.target);
}

TEST_F(Workbench, DoesTheWholeJobAndItsSceneDrawsTheSamePicture) {
  WindowDriver window({});
  window.key("ctrl+o");
  window.enter(volume);
  ASSERT_EQ(window.text_after("volume "), volume.filename());
  const Scene opened = saved(window);

  window.click("preset ct-skin");
  const Scene preset = saved(window);
  ASSERT_NE(preset.layers[0].transfer, opened.layers[0].transfer);

  window.drag("opacity 1", {6, 30});
  const Scene dragged = saved(window);
  ASSERT_EQ(dragged.layers[0].transfer.opacities.size(), preset.layers[0].transfer.opacities.size());
  EXPECT_GT(dragged.layers[0].transfer.opacities[1].value, preset.layers[0].transfer.opacities[1].value);
  EXPECT_LT(dragged.layers[0].transfer.opacities[1].opacity, preset.layers[0].transfer.opacities[1].opacity);

  window.key("f");
  window.key("c");
  window.drag("crop z high", {0, 110});
  window.key("r");
  const glm::dvec2 middle = window.where("view").centre();
  window.drag(middle + glm::dvec2(-20, 30), middle + glm::dvec2(70, 40));
  const Scene measured = saved(window);
  EXPECT_LT(measured.crop.high.z, 0.8);
  EXPECT_EQ(measured.crop.low, glm::dvec3(0.0));
  ASSERT_EQ(measured.annotations.marks.size(), 1U);
  const Mark ruler = measured.annotations.marks[0];
  const glm::dvec3 from = ruler.from, to = ruler.to;
  EXPECT_GT(glm::distance(from, to), 3);
  EXPECT_LT(std::max(glm::distance(from, ball::centre), glm::distance(to, ball::centre)), 13);

  // OpenGL and our own painter smooth the edges of overlays differently.
  const Image with_ruler = window.picture("view");
  EXPECT_GT(psnr_db(with_ruler, rendered_headless()), 45);

  window.key("ctrl+z");
  Scene expected = measured;
  expected.annotations.marks.clear();
  EXPECT_EQ(saved(window), expected);
  EXPECT_LT(psnr_db(with_ruler, rendered_headless()), 40);
  window.key("ctrl+shift+z");
  EXPECT_EQ(saved(window), measured);
  window.key("ctrl+z");

  window.click("Figure");
  window.click("Orientation");
  window.click("Scale bar");
  saved(window);
  // On a GPU, the window's stored gradients round differently.
  EXPECT_TRUE(pictures_match(rendered_headless(), window.picture("view"), 65));
  EXPECT_EQ(window.quit().status, 0);
}

TEST_F(Workbench, OrbitsPansZoomsAndResizes) {
  WindowDriver window({volume});
  const Camera first = saved(window).camera;
  const glm::dvec2 middle = window.where("view").centre();
  const auto seen = [&](const Camera& camera, glm::dvec3 world) {
    return project(camera, read_scene(scene_path).image, world).value();
  };

  window.drag(middle, middle + glm::dvec2(80, 40));
  const Camera turned = saved(window).camera;
  EXPECT_NEAR(distance_of(turned), distance_of(first), 1e-9);
  const glm::dvec3 near_side = glm::mix(first.target, first.eye, 0.1);
  EXPECT_GT(seen(turned, near_side).x, seen(first, near_side).x + 20);
  EXPECT_GT(seen(turned, near_side).y, seen(first, near_side).y + 10);

  window.drag(middle, middle + glm::dvec2(50, -30), 2);
  const Camera moved = saved(window).camera;
  EXPECT_LT(glm::distance(seen(moved, turned.target) - seen(turned, turned.target), {50, -30}), 0.01);

  window.click(middle, 4);
  EXPECT_LT(distance_of(saved(window).camera), 0.95 * distance_of(moved));
  window.click("cube +Z");
  EXPECT_LT(glm::distance(axes_of(saved(window).camera).forward, {0, 0, -1}), 1e-12);

  const ImageSize before = read_scene(scene_path).image;
  window.resize({1100, 800});
  saved(window);
  EXPECT_EQ(read_scene(scene_path).image, (ImageSize{before.width - 180, before.height + 80}));
  EXPECT_GT(psnr_db(window.picture("view"), rendered_headless()), 45);
}

TEST_F(Workbench, EditsTheTransferFunctionByMouseKeysAndFile) {
  WindowDriver window({volume}, {1280, 900});
  window.drop(scratch.write("ramp.vp", "1\n0\n0.7\n0.3\n0\n1\n4 200 0 600 0.5\n0\n4 200 1 0 0\n"));
  window.click("level");
  window.enter("700");
  EXPECT_EQ(saved(window).layers[0].transfer.opacities, (std::vector<OpacityPoint>{{500, 0}, {900, 0.5}}));

  // A fifth of the way up the plot is still a faint opacity.
  window.click(window.where("opacity").at({0.15, 0.8}));
  const OpacityPoint added = saved(window).layers[0].transfer.opacities.at(0);
  EXPECT_LT(added.value, 500);
  EXPECT_GT(added.opacity, 0);
  EXPECT_LT(added.opacity, 0.01);
  window.key("Delete");
  window.click("colour map");
  window.click("magma");
  const TransferFunction edited = saved(window).layers[0].transfer;
  EXPECT_EQ(edited.opacities.size(), 2U);
  EXPECT_EQ(edited.colours.size(), 10U);
  EXPECT_EQ(edited.colours.front().value, 500);
}

TEST_F(Workbench, ProbesAndMeasuresOnSlices) {
  WindowDriver window({volume, "--spacing=2,2,3"});
  window.key("s");
  window.click("Measure");
  const Area slice = window.where("slice XY");
  window.click(slice.at({0.6, 0.4}));
  window.click(slice.centre(), 4);
  const glm::dvec3 index = saved(window).annotations.slices.crosshair.value() / glm::dvec3(2, 2, 3);
  EXPECT_GT(index.x, 22);
  EXPECT_LT(index.y, 18);
  EXPECT_EQ(index.z, 15);
  ASSERT_GT(ball::value_at(index), 0);
  EXPECT_EQ(window.text_after("stored "), std::to_string(ball::value_at(index)));

  // The slice's 37 rows of 2 units fill the view's height but for a margin of 4%.
  window.key("r");
  window.drag(slice.centre() - glm::dvec2(0, 50), slice.centre() + glm::dvec2(0, 50));
  const Mark ruler = saved(window).annotations.marks.at(0);
  const glm::dvec3 from = ruler.from, to = ruler.to;
  EXPECT_NEAR(glm::distance(from, to), 100 * 74 * 1.04 / (slice.high.y - slice.low.y), 1e-6);
}

TEST_F(Workbench, CutsLabelsMeasuresAndExportsAMesh) {
  WindowDriver window({volume}, {1280, 1100});
  window.key("k");
  const Area view = window.where("view");
  window.drag_through(
      {view.at({0.5, 0.05}), view.at({0.95, 0.1}), view.at({0.95, 0.9}), view.at({0.5, 0.95})});
  EXPECT_TRUE(window.shows("Removed a loop"));
  window.click("Take back");
  window.click("parts from");
  window.enter("1200");
  window.click("Label them");
  window.click("Measure");
  window.click("Each label");
  EXPECT_TRUE(window.shows("1 row, with 7 voxels in all"));
  window.click("Save as CSV…");
  window.enter(scratch / "parts");
  EXPECT_THAT(read_file(scratch / "parts.csv"), HasSubstr("\n1,,7,7,25,17,14,"));
  window.click("Close");

  window.click("File");
  window.click("File Export a mesh…");
  window.click("Export…");
  window.enter(scratch / "part.obj");
  EXPECT_THAT(read_file(scratch / "part.obj"), HasSubstr("\nf "));
  window.key("ctrl+e");
  window.click("Export…");
  window.enter(scratch / "skull.stl");
  EXPECT_FALSE(exists(scratch / "skull.stl.png"));
}

TEST_F(Workbench, TurnsSlicesAndExportsTheLargeOne) {
  WindowDriver window({volume});
  window.key("s");
  window.drag("turn coronal in XY", {0, 30});
  const SliceSettings slices = saved(window).annotations.slices;
  EXPECT_EQ(slices.alignment, Alignment::oblique);
  EXPECT_NEAR(slices.oblique[2].z, 1, 1e-9);
  EXPECT_LT(slices.oblique[0].x, 0.97);
  window.click("enlarge XZ");
  window.key("ctrl+e");
  window.click("Export…");
  window.enter(scratch / "slice.png");
  const SliceSettings exported = read_scene(scratch / "slice.png").scene.annotations.slices;
  EXPECT_TRUE(exported.exported);
  EXPECT_EQ(exported.panes, std::vector{Pane::coronal});
}

TEST_F(Workbench, APanelThatOpensLeavesTheVolumeInView) {
  WindowDriver window({volume});
  window.key("f");
  const Camera fitted = saved(window).camera;
  window.key("i");
  EXPECT_GT(distance_of(saved(window).camera), 1.2 * distance_of(fitted));
  window.key("i");
  EXPECT_EQ(saved(window).camera, fitted);
}

TEST_F(Workbench, MakesKeyframesAndPreviewsThem) {
  WindowDriver window({volume}, {1280, 1100});
  window.click("Figure");
  window.click("Add a keyframe");
  window.drag("view", {120, 0});
  window.click("Add a keyframe");
  window.drag("keyframe 2", {-400, 0});
  const Timeline timeline = saved(window).timeline;
  ASSERT_EQ(timeline.keys.size(), 2U);
  EXPECT_LT(timeline.seconds(), 2);
  window.click("keyframe 1");
  EXPECT_EQ(saved(window).camera, timeline.keys[0].camera);
  window.click("Preview");
  EXPECT_EQ(saved(window).camera, timeline.keys[1].camera);
}

TEST_F(Workbench, SlidesAndTurnsTheClipPlaneAndSaysWhenNothingIsLeft) {
  WindowDriver window({volume});
  window.key("x");
  const ClipPlane first = saved(window).clip;
  const glm::dvec2 stem = window.where("clip tip").centre() - window.where("clip plane").centre();
  window.drag("clip plane", stem * 0.4);
  const ClipPlane slid = saved(window).clip;
  EXPECT_EQ(slid.normal, first.normal);
  EXPECT_NEAR(glm::dot(glm::normalize(slid.point - first.point), first.normal), 1, 1e-9);

  window.drag("clip tip", {-10, -50});
  const ClipPlane turned = saved(window).clip;
  EXPECT_EQ(turned.point, slid.point);
  EXPECT_GT(turned.normal.z, 0.3);

  EXPECT_FALSE(window.shows("nothing visible"));
  window.click(window.where("clip position").at({0.01, 0.5}));
  EXPECT_TRUE(window.shows("nothing visible"));
}

TEST_F(Workbench, AnExportedPictureRestoresItsViewWhenDropped) {
  WindowDriver window({volume});
  window.key("3");
  window.click("MIP");
  const Scene exported = saved(window);
  window.key("ctrl+e");
  window.click("As shown");
  window.click("Export…");
  window.enter(scratch / "a figure");
  EXPECT_TRUE(read_png(scratch / "a figure.png") == rendered_headless());

  window.drop(ball::write(scratch, "other", 900));
  ASSERT_THAT(window.text_after("volume "), HasSubstr("other"));
  window.drop(scratch / "a figure.png");
  EXPECT_EQ(window.text_after("volume "), volume.filename());
  remove(scene_path);
  EXPECT_EQ(saved(window), exported);
}

TEST_F(Workbench, AsksBeforeReplacingNumberedFrames) {
  WindowDriver window({volume});
  const fs::path frame = scratch.write("film/turn_0007.png", "older");
  window.key("ctrl+e");
  window.click("Frames");
  window.click("Export…");
  window.enter(scratch / "film/turn");
  EXPECT_TRUE(window.shows("Replace"));
  window.click("Cancel");
  EXPECT_EQ(read_file(frame), "older");
}

TEST_F(Workbench, ACancelledExportLeavesNothing) {
  WindowDriver window({volume});
  create_directory(scratch / "film");
  window.key("ctrl+e");
  window.click("Frames");
  window.click("4K");
  window.click("Export…");
  window.send({"type", "--", scratch / "film/turn"});
  window.send({"key", "Return"});
  wait_until("the export to start", [&] { return !is_empty(scratch / "film"); });
  // Again and again, because the first may arrive before the progress dialog does.
  wait_until("the export to stop",
             [&] { return window.send({"key", "Escape"}), is_empty(scratch / "film"); });
  window.settle();
  EXPECT_FALSE(window.shows("Exporting"));
  EXPECT_TRUE(is_empty(scratch / "film"));
}

TEST_F(Workbench, BadFilesAreReportedAndTheVolumeStays) {
  WindowDriver window({volume});
  const Image before = window.picture("view");
  const std::vector<std::array<std::string, 3>> cases{
      {"broken%s##.nii", "not a header", "broken%s##.nii"},
      {"scene.json", R"({"format": "pitchlight-scene", "version": 99})", "newer"},
      {"preset.vp", "1\n1\n0.7\n0.3\n0\n1\n6 0 0 1 1\n0\n0\n", "scalar opacity"}};
  for (const auto& [name, content, cause] : cases) {
    window.drop(scratch.write(name, content));
    EXPECT_THAT(window.text_after("failure "), HasSubstr(cause));
    window.key("Escape");
    EXPECT_TRUE(window.picture("view") == before) << name;
  }
}

TEST_F(Workbench, AsksForAVolumeThatHasMoved) {
  ASSERT_EQ(
      run_pitchlight({"render", volume, "--mode=iso", "--image=40x30", "-o", scratch / "old.png"}).status, 0);
  const fs::path moved = ball::write(scratch, "elsewhere/ball");
  remove(volume);
  WindowDriver window({scratch / "old.png"});
  ASSERT_TRUE(window.shows("Find the scene's volume"));
  window.enter(moved);
  EXPECT_EQ(saved(window).mode, RenderMode::iso);
  EXPECT_TRUE(equivalent(read_scene(scene_path).volumes.front().path, moved));
}

TEST_F(Workbench, SleepsWhenIdleAndWakesWhenTheFileChanges) {
  WindowDriver window({volume});
  const Image before = window.picture("view");
  // Events that were on their way may still wake it once; a window that polls would never be still.
  long frames = 0;
  wait_until("a second and a half with no frame", [&] {
    frames = window.frames();
    std::this_thread::sleep_for(std::chrono::milliseconds(1500));
    return window.frames() == frames;
  });
  ball::write(scratch, "ball", 800);
  wait_until("the reload", [&] { return window.frames() > frames; });
  wait_until("the new picture", [&] { return psnr_db(window.picture("view"), before) < 30; });
}

TEST_F(Workbench, WithNoDisplaySaysSoAndWritesAPicture) {
  scratch.write("pitchlight.png", "somebody else's");
  const Outcome outcome = run({"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "-u", "XDG_RUNTIME_DIR", "-C",
                               scratch.path(), pitchlight_path(), volume});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("no display"));
  EXPECT_EQ(read_png(scratch / "pitchlight-2.png").size, (ImageSize{1280, 720}));
  EXPECT_EQ(read_file(scratch / "pitchlight.png"), "somebody else's");
}

}  // namespace
}  // namespace pitchlight::testing
