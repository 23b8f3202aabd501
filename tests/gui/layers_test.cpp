#include <gmock/gmock.h>

#include "io/picture/png.hpp"
#include "io/scene/scene_file.hpp"
#include "render/scene/layer_edits.hpp"
#include "tests/gui/window_driver.hpp"
#include "tests/support/layer_files.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/program.hpp"

namespace pitchlight::testing {
namespace {

using namespace three_balls;
using ::testing::HasSubstr;

constexpr ImageSize narrow{660, 720};  // Layers are slow to draw on a CPU.

class LayersInWindow : public ::testing::Test {
 protected:
  SceneFile saved(WindowDriver& window) {
    const bool first = !exists(scene_path);
    window.key("ctrl+s");
    if (first) window.enter(scene_path);
    if (window.shows("dismiss")) window.click("dismiss");
    return read_scene(scene_path);
  }

  Scratch scratch;
  std::filesystem::path scene_path = scratch / "view.json";
};

TEST_F(LayersInWindow, ChannelsAreHiddenEditedRemovedAndAdded) {
  WindowDriver window({write_channels(scratch, 3), "--view=anterior", "--channel-colours=red,green,blue"},
                      narrow);
  EXPECT_GT(pixels_of_hue(window.picture("view"), {0, 1, 0}), 200);
  window.click("channel 1 eye");
  EXPECT_EQ(pixels_of_hue(window.picture("view"), {0, 1, 0}), 0);

  const std::vector<Layer> before = saved(window).scene.layers;
  window.click("channel 2");
  window.click("preset nuclei");
  const std::vector<Layer> after = saved(window).scene.layers;
  EXPECT_EQ(after.at(0).transfer.opacities, before.at(0).transfer.opacities);
  EXPECT_NE(after.at(2).transfer.opacities, before.at(2).transfer.opacities);
  EXPECT_EQ(tint_of(after.at(2).transfer), glm::dvec3(0, 0, 1));

  window.click("channel 0 remove");
  EXPECT_EQ(pixels_of_hue(window.picture("view"), {1, 0, 0}), 0);
  window.click("Add channel…");
  window.click("Channel 0");
  EXPECT_GT(pixels_of_hue(window.picture("view"), tint_of(saved(window).scene.layers.back().transfer)), 1000);
}

TEST_F(LayersInWindow, AVolumeIsAddedCentredNudgedAndShownBesideTheScan) {
  WindowDriver window({write_scan(scratch), "--view=anterior"}, {760, 900});
  window.key("ctrl+shift+a");
  window.enter(write_labels(scratch, {502, 7, 4}));
  window.click("Put it in the middle");
  EXPECT_EQ(saved(window).scene.layers.at(1).placement.shift, glm::dvec3(-500, -1, 0));
  window.click("Placement");
  window.click("turn z");
  window.enter("30");
  EXPECT_EQ(saved(window).scene.layers.at(1).placement.turn.z, 30);
  window.key("ctrl+z");
  EXPECT_EQ(saved(window).scene.layers.at(1).placement.turn.z, 0);

  window.key("d");
  const Image before = window.picture("right view");
  EXPECT_GT(coverage(before), 0.01);
  window.drag("view", {40, 30});
  EXPECT_FALSE(window.picture("right view") == before);
  window.click("added 1 remove");
  EXPECT_FALSE(window.shows("right view"));
}

TEST_F(LayersInWindow, ASegmentationIsOpenedNamedSearchedAndClosed) {
  WindowDriver window({write_scan(scratch), "--view=anterior"}, narrow);
  window.click("Labels");
  window.click("Open a segmentation…");
  window.enter(write_labels(scratch, {500, 0, 0}));
  EXPECT_THAT(window.text_after("failure "), HasSubstr("labels.nrrd"));
  window.key("ctrl+shift+o");
  window.enter(write_labels(scratch));
  ASSERT_TRUE(window.shows("Search 3 labels"));
  window.drop(scratch.write("names.ctbl", "3 lung 255 0 0 255\n2035 liver 0 0 255 255\n"));
  EXPECT_GT(pixels_of_hue(window.picture("view"), {1, 0, 0}), 200);

  window.click(window.where("view").centre());
  ASSERT_TRUE(window.shows("Name of label 17"));
  window.click("label name");
  window.enter("Heart ##%s");
  window.click("Only this");
  EXPECT_EQ(pixels_of_hue(window.picture("view"), {1, 0, 0}), 0);
  window.click("label search");
  window.enter("LIV");
  EXPECT_FALSE(window.shows("label 3"));
  window.click("show listed");
  const SceneFile file = saved(window);
  EXPECT_EQ(file.volumes.at(1).path.filename(), "labels.nrrd");
  EXPECT_FALSE(file.scene.layers.back().labels.label(3).visible);
  EXPECT_TRUE(file.scene.layers.back().labels.label(2035).visible);
  window.click("Measure");
  EXPECT_EQ(window.text_after("probed label "), "Heart ##%s (17)");

  window.click("Labels");
  window.click("Close segmentation");
  EXPECT_FALSE(has_segmentation(saved(window).scene));
  EXPECT_EQ(pixels_of_hue(window.picture("view"), {0, 0, 1}), 0);
}

TEST_F(LayersInWindow, TheKeyLightIsDraggedAndTheCinematicPictureIsTheRenderedOne) {
  WindowDriver window({write_labels(scratch), "--samples=3", "--overlays=none"}, narrow);
  window.click("Segmentation");
  window.click("Light");
  const Area dial = window.where("key light");
  window.drag(dial.centre(), dial.at({0.7, 0.5}));
  const Light light = saved(window).scene.light;
  EXPECT_TRUE(light.shadows);
  EXPECT_NEAR(light.azimuth, 57, 6);
  EXPECT_NEAR(light.elevation, 0, 3);

  window.click("Cinematic");
  window.send({"keydown", "ctrl"});
  window.drag("view", {0, -60});
  window.send({"keyup", "ctrl"});
  EXPECT_TRUE(window.shows("samples taken 3"));
  EXPECT_GT(saved(window).scene.light.elevation, 15);
  ASSERT_EQ(run_pitchlight({"render", scene_path, "-o", scratch / "out.png"}).status, 0);
  EXPECT_GT(psnr_db(window.picture("view"), read_png(scratch / "out.png")), 60);
}

}  // namespace
}  // namespace pitchlight::testing
