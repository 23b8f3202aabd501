#include <fmt/core.h>
#include <gmock/gmock.h>

#include <thread>

#include "app/cli/options/scene_options.hpp"
#include "app/engine/export/export.hpp"
#include "app/engine/open/devices.hpp"
#include "app/session/looks.hpp"
#include "app/session/session.hpp"
#include "tests/support/background.hpp"
#include "tests/support/ball_file.hpp"
#include "tests/support/layer_files.hpp"

// What the window must not lose: the views that were left, and changes to scene files.
namespace pitchlight::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::UnorderedElementsAre;

const Mark first_ruler{{1, 2, 3}, {4, 5, 6}}, second_ruler{{7, 8, 9}, {1, 1, 1}};

struct Window : Session {
  explicit Window(const Scratch& scratch)
      : Session(std::make_shared<VoxelCache>(choose_device()), scratch / "state", [] {}) {}
  Window(const Scratch& scratch, const fs::path& path, const OpenOptions& options = {}) : Window(scratch) {
    load(path, options);
  }

  void finish() {
    wait_until("the load", [this] { return update(false), !load_status(); });
  }
  void load(const fs::path& path, const OpenOptions& options = {}) {
    open(path, options);
    finish();
  }
  Scene& scene() { return document()->scene; }
  std::vector<Mark>& rulers() { return scene().annotations.marks; }
  template <class Ask>
  Ask asked() {
    return std::get<Ask>(std::exchange(question, {}));
  }
};

class KeptWork : public ::testing::Test {
 protected:
  Scratch scratch;
  fs::path volume = ball::write(scratch, "data/ball"), scene_path = scratch / "a.json";
};

TEST_F(KeptWork, AViewComesBackHoweverThePathIsSpelled) {
  Window(scratch, volume).rulers() = {first_ruler};
  create_directory_symlink(scratch / "data", scratch / "link");
  for (const fs::path& spelling : {volume, relative(volume), scratch / "link" / volume.filename()}) {
    Window window(scratch, spelling);
    EXPECT_THAT(window.rulers(), ElementsAre(first_ruler)) << spelling;
    EXPECT_TRUE(window.document()->shows_restored);
    EXPECT_EQ(window.recent().paths().size(), 1U);
  }
}

TEST_F(KeptWork, AViewOutlastsTheRecentListAndOpeningItsOwnVolume) {
  Window window(scratch, volume);
  window.rulers() = {first_ruler};
  window.load(volume);
  EXPECT_THAT(window.rulers(), ElementsAre(first_ruler));
  for (int i = 0; i < 13; ++i) window.load(ball::write(scratch, fmt::format("other{}/ball", i)));
  EXPECT_TRUE(window.rulers().empty());
  window.load(volume);
  EXPECT_THAT(window.rulers(), ElementsAre(first_ruler));
}

TEST_F(KeptWork, TheAutomaticViewIsOneStepAwayAndCanBeUndone) {
  Scene automatic;
  {
    Window window(scratch, volume);
    automatic = window.scene();
    window.rulers() = {first_ruler};
    window.document()->set_mode(RenderMode::mip);
  }
  Window window(scratch, volume);
  const Scene left = window.scene();
  window.show_automatic_view();
  EXPECT_EQ(window.scene(), automatic);
  window.document()->history.undo(window.scene());
  EXPECT_EQ(window.scene(), left);
  EXPECT_EQ(left.mode, RenderMode::mip);
}

TEST_F(KeptWork, ABareFileComesBackWithItsLayout) {
  const fs::path bare = scratch.write("t\xEAte.raw", ball::bytes());
  Window(scratch, bare, {.raw = {Size3{45, 37, 29}, VoxelType::uint16}}).rulers() = {first_ruler};
  Window window(scratch, bare);
  ASSERT_NE(window.document(), nullptr);
  EXPECT_THAT(window.rulers(), ElementsAre(first_ruler));
  EXPECT_THAT(window.recent().paths(), ElementsAre(bare));
}

TEST_F(KeptWork, TwoWindowsKeepEachOthersChanges) {
  {
    const Window idle(scratch, volume);
    Window later(scratch, volume);
    later.rulers() = {second_ruler};
    later.scene().background = {1, 0, 0};
    Window earlier(scratch, volume);
    earlier.rulers() = {first_ruler};
    earlier.scene().layers[0].iso_value = 77;
  }
  Window window(scratch, volume);
  EXPECT_THAT(window.rulers(), UnorderedElementsAre(first_ruler, second_ruler));
  EXPECT_EQ(window.scene().layers[0].iso_value, 77);
  EXPECT_EQ(window.scene().background, glm::dvec3(1, 0, 0));
}

TEST_F(KeptWork, ASegmentationOutlastsAnotherWindowsChangeOfLook) {
  {
    Window later(scratch, volume);
    later.scene().layers[0].iso_value = 77;
    Window earlier(scratch, volume);
    open_segmentation(earlier, three_balls::write_labels(scratch));
    earlier.finish();
    earlier.scene().layers.back().labels.listed = {{3, "Liver"}};
  }
  Window window(scratch, volume);
  EXPECT_EQ(window.scene().layers[0].iso_value, 77);
  ASSERT_TRUE(has_segmentation(window.scene()));
  EXPECT_EQ(window.scene().layers.back().labels.label(3).name, "Liver");
}

TEST_F(KeptWork, WindowsLoseNoEntryOfTheRecentList) {
  {
    std::vector<std::jthread> windows;
    windows.reserve(12);
    for (int i = 0; i < 12; ++i)
      windows.emplace_back(
          [&, i] { RecentFiles(StateFolder(scratch / "state")).add(scratch / std::to_string(i)); });
  }
  EXPECT_EQ(RecentFiles(StateFolder(scratch / "state")).paths().size(), 12U);
}

TEST_F(KeptWork, LookingAtASceneLeavesTheVolumesViewAlone) {
  Window(scratch, volume).save_scene(scene_path);
  Window(scratch, volume).scene().layers[0].iso_value = 77;
  EXPECT_NE(Window(scratch, scene_path).scene().layers[0].iso_value, 77);
  EXPECT_EQ(Window(scratch, volume).scene().layers[0].iso_value, 77);
}

TEST_F(KeptWork, AViewThatNoLongerFitsDoesNotKeepTheVolumeFromOpening) {
  const fs::path cells = three_balls::write_channels(scratch, 3);
  {
    Window window(scratch, cells);
    window.scene().layers.resize(1);
    window.scene().layers[0].channel = 2;
  }
  rename(three_balls::write_scan(scratch), cells);
  Window window(scratch, cells);
  ASSERT_NE(window.document(), nullptr);
  EXPECT_THAT(window.notice.value().text, HasSubstr("view that was left"));
}

TEST_F(KeptWork, AViewComesBackWithItsSegmentationOrSaysWhyNot) {
  const fs::path labels = three_balls::write_labels(scratch);
  {
    Window window(scratch, volume);
    open_segmentation(window, labels);
    window.finish();
    window.rulers() = {first_ruler};
  }
  EXPECT_TRUE(Window(scratch, volume).document()->lease.labels());
  remove(labels);
  Window window(scratch, volume);
  EXPECT_THAT(window.rulers(), ElementsAre(first_ruler));
  EXPECT_THAT(window.notice.value().text, HasSubstr("segmentation is left out"));
}

TEST_F(KeptWork, AnotherSegmentationDoesNotTakeTheKeptNames) {
  const fs::path labels = three_balls::write_labels(scratch);
  {
    Window window(scratch, volume);
    open_segmentation(window, labels);
    window.finish();
    window.scene().layers.back().labels.listed = {{3, "Liver"}};
  }
  copy_file(labels, scratch / "other.nrrd");
  for (const fs::path& given : {labels, scratch / "other.nrrd"}) {
    const cli::SceneOptions flags{.layers = {.labels = given}};
    Window window(scratch);
    window.open(volume, {}, cli::opening_with(flags));
    window.finish();
    EXPECT_EQ(window.scene().layers.back().labels.label(3).name, given == labels ? "Liver" : "");
  }
}

TEST_F(KeptWork, ReplacingASceneWithUnsavedChangesAsks) {
  const fs::path other = ball::write(scratch, "other");
  Window window(scratch, volume);
  window.save_scene(scene_path);
  for (const bool save : {true, false}) {
    window.scene().layers[0].iso_value = save ? 5 : 6;
    window.load(other);
    EXPECT_EQ(window.document()->scene_path, scene_path);
    window.answer(window.asked<AskSave>(), save);
    window.finish();
    EXPECT_EQ(window.document()->reference().path, other);
    window.load(scene_path);
    EXPECT_EQ(window.scene().layers[0].iso_value, 5);
  }
}

TEST_F(KeptWork, ASaveThatFailsDoesNotGoOn) {
  create_directory(scratch / "gone");
  Window window(scratch, volume);
  window.save_scene(scratch / "gone/a.json");
  window.scene().layers[0].iso_value = 5;
  remove_all(scratch / "gone");
  window.ask_to_save([] { ADD_FAILURE() << "The window would have closed."; });
  window.answer(window.asked<AskSave>(), true);
  EXPECT_TRUE(window.notice.value().failure);
}

TEST_F(KeptWork, ASceneKeepsEveryModesTransferFunctionAndALabelNamedR) {
  TransferFunction for_mip;
  {
    Window window(scratch, volume);
    window.document()->set_mode(RenderMode::mip);
    window.scene().layers[0].transfer.opacities = {{1, 0.25}};
    for_mip = window.scene().layers[0].transfer;
    window.document()->set_mode(RenderMode::dvr);
    window.scene().layers.back().labels.listed = {{1, "R"}};
    window.save_scene(scene_path);
  }
  Window window(scratch, scene_path);
  EXPECT_FALSE(window.document()->has_unsaved_changes());
  window.document()->set_mode(RenderMode::mip);
  EXPECT_EQ(window.scene().layers[0].transfer, for_mip);
  const Outcome outcome =
      run_pitchlight({"render", scene_path, "--mode=mip", "--image=40x30", "-o", scratch / "a.png"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(read_scene(scratch / "a.png").scene.layers[0].transfer, for_mip);
}

TEST_F(KeptWork, APictureFindsItsDataOrTheWindowAsks) {
  const fs::path picture = scratch / "a.png", labels = scratch / "data/mask.nrrd";
  rename(three_balls::write_labels(scratch), labels);
  {
    Window window(scratch, volume);
    open_segmentation(window, labels);
    window.finish();
    window.view_size = {40, 30};
    const Lease& lease = window.document()->lease;
    export_scene(*lease.cache()->device()->make_renderer(), lease, window.scene_file(),
                 {.path = picture, .state_folder = scratch / "state"});
    window.open(picture);
    EXPECT_FALSE(window.load_status()) << "Its data is already on show.";
  }
  EXPECT_EQ(Window(scratch, picture).document()->references.at(1).path, canonical(labels));
  rename(scratch / "data", scratch / "moved");
  Window window(scratch, picture);
  for (const fs::path& name : {volume.filename(), labels.filename()}) {
    auto ask = window.asked<AskVolume>();
    EXPECT_THAT(ask.reason, HasSubstr(name));
    ask.file.volumes.at(ask.source).path = scratch / "moved" / name;
    window.open_scene(ask.file, ask.origin);
    window.finish();
  }
  ASSERT_NE(window.document(), nullptr);
  window.save_scene(scene_path);
  EXPECT_EQ(read_scene(scene_path).volumes.at(1).path, canonical(scratch / "moved/mask.nrrd"));
}

TEST_F(KeptWork, AVersion1StateFolderOpensWholeAndBecomesPrivate) {
  const fs::path bare = scratch.write("bare.raw", ball::bytes());
  scratch.write("state/recent.json", fmt::format(R"({{"version": 1, "files": ["{}"]}})", bare.string()));
  scratch.write("state/views/0123456789abcdef.json", R"({"format": "pitchlight-scene", "version": 1,
      "volume": {"path": "../../bare.raw", "raw": {"size": [45, 37, 29], "type": "uint16"}},
      "camera": {"eye": [0, -600, 0], "target": [0, 0, 0], "up": [0, 0, 1]},
      "transfer": {"opacities": [[150, 0]]}, "rulers": [{"from": [1, 2, 3], "to": [4, 5, 6]}]})");
  permissions(scratch / "state", fs::perms::all);
  {
    Window window(scratch);
    ASSERT_THAT(window.recent().paths(), ElementsAre(bare));
    window.open_recent(bare);
    window.finish();
    window.rulers().push_back(second_ruler);
  }
  EXPECT_THAT(Window(scratch, bare).rulers(), ElementsAre(first_ruler, second_ruler));
  EXPECT_EQ(status(scratch / "state").permissions(), fs::perms::owner_all);
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(scratch / "state"))
    EXPECT_EQ(entry.status().permissions() & ~fs::perms::owner_all, fs::perms::none) << entry;
}

}  // namespace
}  // namespace pitchlight::testing
