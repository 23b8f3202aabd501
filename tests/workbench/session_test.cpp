#include "app/session/session.hpp"
#include "app/session/looks.hpp"

#include <gmock/gmock.h>

#include "app/engine/open/devices.hpp"
#include "app/session/job.hpp"
#include "render/looks/first_layers.hpp"
#include "tests/support/background.hpp"
#include "tests/support/ball_file.hpp"

namespace pitchlight::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class SessionTest : public ::testing::Test {
 protected:
  void SetUp() override { open(volume); }

  void finish_loading() {
    wait_until("the load", [this] { return session.update(false), !session.load_status(); });
  }
  void open(const std::filesystem::path& path, const OpenOptions& options = {}) {
    session.open(path, options);
    finish_loading();
  }
  Scene& scene() { return session.document()->scene; }
  void undo() { session.document()->history.undo(scene()); }
  double peak() { return session.document()->data_range().high; }

  Scratch scratch;
  std::filesystem::path volume = ball::write(scratch);
  Session session{std::make_shared<VoxelCache>(choose_device()), scratch / "state", [] {}};
};

TEST_F(SessionTest, SavingNeverReplacesTheVolume) {
  create_symlink(volume, scratch / "link.vp.json");
  session.save_scene(scratch / "link.vp.json");
  EXPECT_THAT(session.notice->text, HasSubstr("would replace the volume"));
  export_transfer(session, scratch / "link.vp.json");
  EXPECT_THAT(session.notice->text, HasSubstr("would replace the volume"));
  EXPECT_TRUE(read_file(volume) == ball::bytes());
}

TEST_F(SessionTest, AGestureIsOneStepOfUndo) {
  const Scene first = scene();
  for (const double value : {1, 2, 3}) {
    scene().layers[0].iso_value = value;
    session.update(true);
  }
  session.update(false);
  History& history = session.document()->history;
  undo();
  EXPECT_EQ(scene(), first);
  EXPECT_FALSE(history.can_undo(scene()));
  history.redo(scene());
  EXPECT_EQ(scene().layers[0].iso_value, 3);
  undo();
  scene().layers[0].iso_value = 4;
  session.update(false);
  EXPECT_FALSE(history.can_redo(scene()));
}

TEST_F(SessionTest, EachKindOfModeKeepsItsTransferFunction) {
  scene().layers[0].transfer.opacities = {{1, 0.25}};
  const TransferFunction edited = scene().layers[0].transfer;
  session.document()->set_mode(RenderMode::mip);
  EXPECT_NE(scene().layers[0].transfer, edited);
  session.document()->set_mode(RenderMode::iso);
  EXPECT_EQ(scene().layers[0].transfer, edited);
}

TEST_F(SessionTest, AFailedOrCancelledLoadKeepsTheVolumeAndTheScene) {
  scene().layers[0].iso_value = 77;
  open(scratch / "missing.nii");
  EXPECT_THAT(session.notice.value().text, HasSubstr("missing.nii"));
  session.open(ball::write(scratch, "other", 500));
  session.cancel_load();
  finish_loading();
  EXPECT_EQ(session.document()->reference().path, volume);
  EXPECT_EQ(scene().layers[0].iso_value, 77);
}

TEST_F(SessionTest, AsksForALayoutAndRemembersTheAnswerAndTheView) {
  const auto bare = scratch.write("bare.raw", ball::bytes(700));
  open(bare);
  ASSERT_TRUE(std::holds_alternative<AskLayout>(std::exchange(session.question, {})));
  open(bare, {.raw = {Size3{45, 37, 29}, VoxelType::uint16}});
  scene().layers[0].iso_value = 123;
  open(volume);
  EXPECT_THAT(RecentFiles(StateFolder(scratch / "state")).paths(), ElementsAre(volume, bare));
  session.open_recent(bare);
  finish_loading();
  EXPECT_EQ(peak(), 700);
  EXPECT_EQ(scene().layers[0].iso_value, 123);
}

TEST_F(SessionTest, FollowsTheFileAndOutlivesAHalfWrittenOne) {
  scene().layers[0].iso_value = 77;
  scratch.write(volume.filename(), "half");
  wait_until("the failure", [this] { return session.update(false), session.notice.has_value(); });
  EXPECT_EQ(peak(), ball::usual_peak);
  ball::write(scratch, "ball", 900);
  wait_until("the reload", [this] { return session.update(false), peak() == 900; });
  EXPECT_EQ(scene().layers[0].iso_value, 77);
  EXPECT_FALSE(session.notice);
}

TEST_F(SessionTest, AChangeOfChannelLoadsItAndCanBeUndone) {
  std::string voxels;
  for (int i = 0; i < 7 * 5 * 3; ++i) voxels += {static_cast<char>(i), static_cast<char>(i % 9)};
  open(scratch.write("two.raw", voxels),
       {.raw = {.size = Size3{7, 5, 3}, .type = VoxelType::uint8, .channels = 2}});
  show_channels(scene(), session.document()->sampled(), {0});
  finish_loading();
  const Scene first = scene();
  scene().layers[0].channel = 1;
  finish_loading();
  EXPECT_EQ(peak(), 8);
  EXPECT_NE(scene().layers[0].transfer, first.layers[0].transfer);
  undo();
  finish_loading();
  EXPECT_EQ(peak(), 104);
  EXPECT_EQ(scene(), first);
}

TEST_F(SessionTest, ASceneForTheOpenVolumeCanBeUndone) {
  session.save_scene(scratch / "a.json");
  scene().layers[0].iso_value = 5;
  open(scratch / "a.json");
  session.answer(std::get<AskSave>(session.question), false);
  EXPECT_NE(scene().layers[0].iso_value, 5);
  undo();
  EXPECT_EQ(scene().layers[0].iso_value, 5);
}

TEST_F(SessionTest, CancellingASteppedUploadBringsTheWholeVolumeBack) {
  const Document& document = *session.document();
  const auto whole = document.lease.revision();
  session.streaming()->upload_again(Pace::stepped);
  wait_until("the new volume", [&] { return session.update(false), document.lease.revision() != whole; });
  EXPECT_FALSE(document.ready());
  session.cancel_load();
  EXPECT_EQ(document.lease.revision(), whole);
}

TEST_F(SessionTest, PartsAndAMaskAreStepsOfUndoAndComeBackWithTheView) {
  label_parts(session, {.range = {1200, 1300}});
  finish_loading();
  EXPECT_THAT(session.document()->lease.label_ids(), ElementsAre(1));
  scene().mask.push_back({Threshold{.range = {1000, 1300}}});
  finish_loading();
  EXPECT_LT(peak(), 1000);
  const SceneFile made = session.scene_file();

  open(ball::write(scratch, "other"));
  open(volume);
  EXPECT_EQ(session.scene_file(), made);
  EXPECT_LT(peak(), 1000);
  scene().mask.clear();
  finish_loading();
  EXPECT_EQ(peak(), ball::usual_peak);
  undo();
  finish_loading();
  EXPECT_LT(peak(), 1000);
}

TEST_F(SessionTest, ChoosingNothingSaysSoAndChangesNothing) {
  const Scene before = scene();
  const auto expect_refused = [&](const char* words) {
    finish_loading();
    EXPECT_THAT(session.notice.value().text, HasSubstr(words));
    EXPECT_EQ(scene(), before);
    EXPECT_FALSE(session.document()->history.can_undo(scene()));
  };
  label_parts(session, {.range = {2000, 3000}});
  expect_refused("No voxel has a value from 2000 to 3000");
  scene().mask.push_back({Threshold{.range = {1200, 1300}, .least_voxels = 8}, true});
  expect_refused("has 8 voxels or more");
  cut_with_lasso(session, {before.camera, {{5, 5}, {6, 5}, {5, 6}}}, true);
  expect_refused("misses the volume");
}

TEST_F(SessionTest, ACancelledExportKeepsTheOldPicture) {
  SceneFile file = session.scene_file();
  file.image = {16384, 16384};
  const auto path = scratch.write("out/figure.png", "the old figure");
  Job job(export_work(session.document()->lease, file, {path}), [] {});
  wait_until("progress", [&] { return job.fraction() > 0; });
  job.cancel();
  EXPECT_THROW(job.take_outcome(), Cancelled);
  EXPECT_EQ(read_file(path), "the old figure");
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(scratch / "out")), 1);
}

}  // namespace
}  // namespace pitchlight::testing
