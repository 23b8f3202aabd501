#include <gtest/gtest.h>

#include <cmath>

#include "tests/gui/window_driver.hpp"
#include "tests/support/ball_file.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/program.hpp"

namespace pitchlight {
namespace {

using testing::WindowDriver;

class InspectorWindow : public ::testing::Test {
 protected:
  testing::Scratch scratch;
  const std::string file = testing::ball::write(scratch);
  const bool on_gpu = testing::run_pitchlight({"doctor"}).out.find("uploaded, verified") != std::string::npos;
  const std::string finished = on_gpu ? "upload verified" : "upload not executed";
};

TEST_F(InspectorWindow, ShowsTheUploadAndFollowsAVoxel) {
  WindowDriver window({file, "--ui-scale", "0.75"}, {1280, 900});
  EXPECT_TRUE(window.shows(finished));
  // The middle voxel, (22, 18, 14), of 45x37x29 uint16.
  EXPECT_EQ(window.text_after("File byte "), std::to_string(((14 * 37 + 18) * 45 + 22) * 2));
  window.click("voxel y");
  window.enter("3");
  EXPECT_EQ(window.text_after("File byte "), std::to_string(((14 * 37 + 3) * 45 + 22) * 2));
  EXPECT_EQ(window.text_after("Pitched byte "), std::to_string((14 * 37 + 3) * 512 + 22 * 2));
}

TEST_F(InspectorWindow, StepsThroughAnUploadAndEndsWithTheSamePicture) {
  WindowDriver window({file, "--ui-scale", "0.75"}, {1280, 900});
  const Image before = window.picture("view");
  window.click("Step by step");
  EXPECT_EQ(window.text_after("slabs read "), "0");
  window.click("Step");
  for (int tries = 0; tries < 100 && window.text_after("slabs read ") == "0"; ++tries) window.settle();
  EXPECT_EQ(window.text_after("slabs read "), "1");
  window.click("Full speed");
  EXPECT_TRUE(window.shows(finished));
  EXPECT_TRUE(testing::pictures_match(before, window.picture("view"), INFINITY));
}

TEST_F(InspectorWindow, TheHostCopyShowsWhatInteropShows) {
  if (!on_gpu) GTEST_SKIP() << "There is no GPU.";
  Image usual;
  {
    WindowDriver window({file});
    if (!window.shows("path CUDA, interop PBO")) GTEST_SKIP() << "This display has no interop.";
    usual = window.picture("view");
  }
  WindowDriver window({file, "--host-copy"});
  EXPECT_TRUE(window.shows("path CUDA, host copy"));
  EXPECT_GT(testing::coverage(usual), 0.02);
  EXPECT_TRUE(testing::pictures_match(usual, window.picture("view"), INFINITY));
}

}  // namespace
}  // namespace pitchlight
