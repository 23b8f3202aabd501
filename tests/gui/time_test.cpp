#include <fmt/core.h>
#include <gmock/gmock.h>

#include "io/picture/film_writer.hpp"
#include "io/scene/scene_file.hpp"
#include "tests/gui/window_driver.hpp"
#include "tests/support/ball_file.hpp"
#include "tests/support/pictures.hpp"

namespace pitchlight::testing {
namespace {

using ::testing::HasSubstr;

class TimeWindow : public ::testing::Test {
 protected:
  void SetUp() override {
    for (int i = 0; i < 4; ++i) ball::write(scratch, fmt::format("series/t{}", i), 1300 - 150 * i);
  }

  Scratch scratch;
  const std::string series = scratch / "series";
};

TEST_F(TimeWindow, StepsScrubsAndPlaysToTheEnd) {
  WindowDriver window({series, "--fps", "30"});
  const Image first = window.picture("view");
  window.key("period");
  EXPECT_TRUE(window.shows("step 1"));
  EXPECT_FALSE(pictures_match(first, window.picture("view"), 50));
  window.drag(window.where("time step").at({0.9, 0.5}), window.where("time step").at({0.02, 0.5}));
  EXPECT_EQ(window.picture("view").pixels, first.pixels);
  window.click("Loop");
  window.key("space");
  wait_until("the end", [&] { return window.settle(), window.shows("step 3"); });
  EXPECT_THAT(window.text_after("played "), ::testing::StartsWith("3 steps"));
}

TEST_F(TimeWindow, TheInspectorShowsTheNextStepWhileThisOneIsDrawn) {
  WindowDriver window({series, "--play", "--fps", "0.1", "--ui-scale", "0.75"}, {1280, 900});
  wait_until("the next step", [&] { return window.settle(), !window.text_after("next step ").empty(); });
  const int next = std::stoi(window.text_after("next step "));
  EXPECT_TRUE(window.shows(fmt::format("step {}", (next + 3) % 4)));
}

TEST_F(TimeWindow, ExportsItsStepsAsFrames) {
  WindowDriver window({series});
  window.key("ctrl+e");
  window.click("Frames");
  window.click("Export…");
  window.enter(scratch / "out.png");
  EXPECT_THAT(window.text_after("notice "), HasSubstr("Exported"));
  EXPECT_EQ(read_scene(numbered_frame_path(scratch / "out.png", 3)).scene.step, 3);
  EXPECT_TRUE(window.shows("step 0"));
}

TEST_F(TimeWindow, SharpensAStreamedVolumeAndKeepsTheViewWhenASeriesIsUneven) {
  const std::filesystem::path large = scratch.write("large_451x383x301_uint16.raw", "\7");
  resize_file(large, std::uint64_t{451} * 383 * 301 * 2);
  WindowDriver window({large, "--gpu-memory", "128MiB"});
  EXPECT_TRUE(window.shows("Full detail"));
  scratch.write("series/t4_7x5x3_uint16.raw", std::string(std::size_t{7} * 5 * 3 * 2, '\0'));
  window.drop(series);
  EXPECT_THAT(window.text_after("failure "), HasSubstr("one size"));
  EXPECT_TRUE(window.shows("Full detail"));
}

}  // namespace
}  // namespace pitchlight::testing
