#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>

#include "app/session/job.hpp"
#include "app/session/looks.hpp"
#include "app/session/session.hpp"
#include "io/picture/film_writer.hpp"
#include "tests/support/background.hpp"
#include "tests/support/ball_file.hpp"
#include "tests/support/each_device.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/program.hpp"

namespace pitchlight::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr int steps = 5;

double peak_at(std::uint64_t step) {
  return 900 + 100.0 * static_cast<double>(step);
}

class Following : public EachDevice {
 protected:
  void SetUp() override {
    EachDevice::SetUp();
    if (IsSkipped()) return;
    for (int i = 0; i < steps; ++i)
      files.push_back(ball::write(scratch, fmt::format("series/t{}", i), peak_at(i)));
    start(std::nullopt);
  }

  void start(std::optional<std::uint64_t> mebibytes) {
    session = std::make_unique<Session>(std::make_shared<VoxelCache>(device, mebibytes.value_or(1024) << 20),
                                        scratch / "state", [] {});
    session->view_size = {320, 240};
    session->follows_file = false;
    session->open(scratch / "series");
    settle();
  }
  void until(const char* what, const std::function<bool()>& done) {
    wait_until(what, [&] { return session->update(false), done(); });
  }
  void settle() {
    until("the load", [this] { return !session->load_status(); });
  }
  Document& document() { return *session->document(); }
  std::uint64_t step() { return document().lease.request().step; }
  std::string notice() { return session->notice.value_or(Notice()).text; }

  std::filesystem::path labels(const std::string& name, double value, int x = 0) {
    return scratch.write(name,
                         fmt::format("NRRD0004\ntype: float\ndimension: 3\nsizes: 2 2 1\nspace dimension: 3\n"
                                     "space directions: (9,0,0) (0,9,0) (0,0,9)\nspace origin: ({},9,9)\n"
                                     "encoding: text\n\n0 4 4 {}\n",
                                     x, value));
  }

  // 99 MiB of zeros, which take no room on disk.
  std::filesystem::path large_file() {
    const std::filesystem::path path = scratch.write("large_451x383x301_uint16.raw", "\7");
    resize_file(path, std::uint64_t{451} * 383 * 301 * 2);
    return path;
  }

  Scratch scratch;
  std::vector<std::filesystem::path> files;
  std::unique_ptr<Session> session;
};

TEST_P(Following, PlayingShowsEveryStepWholeAndInOrderAndLeavesUndoAlone) {
  document().scene.layers[0].iso_value += 1;
  const double edited = document().scene.layers[0].iso_value;
  document().playback = {.playing = true, .steps_per_second = most_steps_per_second};
  std::vector<std::uint64_t> seen{0};
  until("a loop", [&] {
    EXPECT_TRUE(document().ready());
    EXPECT_EQ(document().data_range().high, peak_at(document().scene.step));
    EXPECT_LE(document().lease.cache()->account().fields, 2);
    if (step() != seen.back()) seen.push_back(step());
    return seen.size() == 8;
  });
  EXPECT_THAT(seen, ElementsAre(0, 1, 2, 3, 4, 0, 1, 2));
  document().history.undo(document().scene);
  EXPECT_NE(document().scene.layers[0].iso_value, edited);
  EXPECT_EQ(document().scene.step, 2);
  EXPECT_FALSE(document().history.can_undo(document().scene));
}

TEST_P(Following, ASeriesThatDoesNotLoopStopsAtItsEndAndScrubbingGoesAnywhere) {
  document().playback = {.playing = true, .loops = false, .steps_per_second = most_steps_per_second};
  until("the end", [&] { return !document().playback.playing; });
  EXPECT_EQ(step(), steps - 1);
  for (const int wanted : {1, 3, -3}) {
    document().show_step(wanted);
    session->update(true);
  }
  settle();
  EXPECT_EQ(document().data_range().high, peak_at(2));
}

TEST_P(Following, AStepThatHasGoneWrongStopsPlayAndTheViewStays) {
  resize_file(files[3], 1000);
  document().playback = {.playing = true, .steps_per_second = most_steps_per_second};
  until("the stop", [&] { return !document().playback.playing; });
  EXPECT_THAT(notice(), HasSubstr("Step 3"));
  EXPECT_EQ(document().data_range().high, peak_at(2));
  document().show_step(3);
  settle();
  EXPECT_EQ(document().scene.step, 2);
}

TEST_P(Following, OneMemberOpensAsASeriesWhichASceneKeeps) {
  session->open(files[1]);
  settle();
  session->open_sequence();
  settle();
  EXPECT_EQ(document().info().frames, steps);
  document().show_step(4);
  document().playback.steps_per_second = 24;
  settle();
  session->save_scene(scratch / "series.json");
  start(std::nullopt);
  session->open(scratch / "series.json");
  settle();
  EXPECT_EQ(document().data_range().high, peak_at(4));
  EXPECT_EQ(document().playback.steps_per_second, 24);
}

TEST_P(Following, LabelsComeAndGoAndBadOnesLeaveTheView) {
  const CacheEntry* scan = &document().lease.first();
  open_segmentation(*session, labels("good.nrrd", 70));
  settle();
  EXPECT_EQ(&document().lease.first(), scan);
  for (const auto& [file, cause] : {std::pair{labels("apart.nrrd", 1, 500), "do not overlap"},
                                    {labels("smooth.nrrd", 0.5), "whole numbers"}}) {
    open_segmentation(*session, file);
    settle();
    EXPECT_THAT(notice(), HasSubstr(cause));
    EXPECT_THAT(document().lease.label_ids(), ElementsAre(4, 70));
    EXPECT_EQ(without_unused_volumes(session->scene_file()).volumes.at(1).path, scratch / "good.nrrd");
  }
  close_segmentation(document());
  settle();
  EXPECT_EQ(document().lease.labels(), nullptr);
  EXPECT_EQ(document().lease.cache()->account().fields, 1);
  document().history.undo(document().scene);
  settle();
  EXPECT_THAT(document().lease.label_ids(), ElementsAre(4, 70));
}

TEST_P(Following, AStreamedVolumeIsCroppedWithNoLoadAndProjectsItsExtremes) {
  start(96);
  session->open(large_file());
  settle();
  ASSERT_TRUE(document().lease.plan().streams());
  const auto first = document().lease.revision();
  document().scene.crop.high = glm::dvec3(0.3);
  settle();
  EXPECT_EQ(document().lease.revision(), first);
  document().set_mode(RenderMode::mip);
  until("the other levels", [&] { return document().ready() && document().lease.revision() != first; });
  EXPECT_EQ(document().lease.first().pooling, Pooling::greatest);
}

TEST_P(Following, AVolumeThatGaveItsMemoryToACancelledLoadComesBack) {
  start(160);
  session->open(large_file());
  settle();
  const auto first = document().lease.revision();
  session->streaming()->upload_again(Pace::stepped);
  until("the eviction", [&] { return document().lease.pinned() && document().lease.revision() != first; });
  EXPECT_EQ(document().lease.cache()->account().fields, 1);
  session->cancel_load();
  settle();
  EXPECT_TRUE(document().ready());
  EXPECT_EQ(document().data_range().high, 7);
}

TEST_P(Following, ABudgetTooSmallForLightLeavesTheSceneAsItWas) {
  start(40);
  const Scene before = document().scene;
  document().scene.light.shadows = true;
  settle();
  EXPECT_THAT(notice(), HasSubstr("too small"));
  EXPECT_EQ(document().scene, before);
}

TEST_P(Following, ExportedStepsAreThePicturesOfThoseSteps) {
  const std::string backend = device->is_gpu() ? "cuda" : "cpu";
  const auto render = [&](const std::string& name, std::vector<std::string> words) {
    words.insert(words.begin(), {"render", "--backend", backend, "-o", scratch / name});
    return run_pitchlight(words);
  };
  ASSERT_EQ(render("step.png", {scratch / "series", "--image", "64x48", "--steps", "1-3"}).status, 0);
  EXPECT_FALSE(exists(numbered_frame_path(scratch / "step.png", 3)));
  const std::filesystem::path last = numbered_frame_path(scratch / "step.png", 2);
  EXPECT_EQ(read_scene(last).scene.step, 3);
  ASSERT_EQ(render("again.png", {last}).status, 0);
  EXPECT_EQ(read_file(scratch / "again.png"), read_file(last));
  EXPECT_THAT(render("step.png", {scratch / "series", "--steps", "2-5"}).err, HasSubstr("no frame 5"));
  EXPECT_EQ(render("step.png", {scratch / "series", "--steps", "3-1"}).status, 2);

  ASSERT_EQ(render("film.mp4", {scratch / "series", "--image", "64x48"}).status, 0);
  EXPECT_EQ(run({"ffprobe", "-v", "error", "-show_entries", "stream=nb_frames,r_frame_rate", "-of", "csv=p=0",
                 scratch / "film.mp4"})
                .out,
            "10/1,5\n");
}

TEST_P(Following, RenderStreamsWhatDoesNotFitOrSaysWhyItCannot) {
  const auto render = [&, file = large_file()](const char* budget) {
    return run_pitchlight({"render", file, "--backend", device->is_gpu() ? "cuda" : "cpu", "--gpu-memory",
                           budget, "--image", "64x48", "-o", scratch / "large.png"});
  };
  const Outcome refused = render("1MiB");
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("too small"));
  ASSERT_EQ(render("1GiB").status, 0);
  const Image dense = read_png(scratch / "large.png");
  ASSERT_EQ(render("36MiB").status, 0);
  // A GPU rounds its interpolation, and a brick has other coordinates than the whole.
  EXPECT_TRUE(pictures_match(dense, read_png(scratch / "large.png"), 55));
}

TEST_P(Following, ACinematicExportAdvancesAndCancelsWithinItsOnlyBand) {
  SceneFile file = session->scene_file();
  file.image = {512, 512};
  file.scene.mode = RenderMode::cinematic;
  file.scene.cinematic.samples = most_samples;
  std::stop_source stop;
  double reached = 0;
  const Progress progress{stop.get_token(), [&](double fraction) {
                            reached = fraction;
                            stop.request_stop();
                          }};
  EXPECT_THROW(
      export_scene(*device->make_renderer(), document().lease, file, {scratch / "slow.png"}, progress),
      Cancelled);
  EXPECT_DOUBLE_EQ(reached, 1.0 / most_samples);
  EXPECT_FALSE(exists(scratch / "slow.png"));
}

PITCHLIGHT_ON_EACH_DEVICE(Following);

TEST(StepClock, MakesUpForLateFramesButNotForAStall) {
  StepClock clock;
  clock.start(0);
  // Frames come 100 times a second, which is never when a step is due.
  const auto run_frames = [&](int first, int last) {
    for (int frame = first; frame <= last; ++frame) {
      if (clock.seconds_to_next(frame / 100.0, 60) <= 0) clock.note_step(frame / 100.0, 60);
    }
  };
  run_frames(1, 1001);
  EXPECT_EQ(clock.steps_shown(), 600);
  EXPECT_NEAR(clock.recent_rate().value_or(0), 60, 0.5);
  run_frames(2001, 2100);
  EXPECT_NEAR(static_cast<double>(clock.steps_shown()), 660, 7);
}

}  // namespace
}  // namespace pitchlight::testing
