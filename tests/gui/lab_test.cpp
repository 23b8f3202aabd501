#include <gmock/gmock.h>

#include "tests/gui/window_driver.hpp"
#include "tests/support/ball_file.hpp"
#include "tests/trace/fake/fake_capture.hpp"
#include "tests/trace/programs/lumps.hpp"

namespace pitchlight::testing {
namespace {

using ::testing::HasSubstr;

constexpr ImageSize roomy{1320, 980};

TEST(LabWindow, ShowsThePathsAndAMistakeBesideWhatWasMeant) {
  const Scratch scratch;
  WindowDriver window({ball::write(scratch)}, roomy);
  window.key("i");
  window.click("Open the upload lab");
  EXPECT_THAT(window.text_after("result "), ::testing::StartsWith("silently-wrong"));
  EXPECT_TRUE(window.shows("memory drawing"));
  window.click("All, side by side");
  EXPECT_EQ(window.text_after("path pinned-to-array "), "ok");
  EXPECT_EQ(window.text_after("path simulation "), "ok");

  window.click("Flat copy into a pitched buffer");
  EXPECT_EQ(window.text_after("result "), "silently-wrong 48");
  const Image meant = window.picture("picture meant");
  window.drag("picture got", {60, 0});
  EXPECT_NE(window.picture("picture meant"), meant);
  window.click("Address of the pointer");
  EXPECT_EQ(window.text_after("result "), "crashed 216000");
  window.key("Escape");
  EXPECT_FALSE(window.shows("Upload lab"));
  EXPECT_EQ(window.quit().status, 0);
}

TEST(LabWindow, FreePlayJudgesAsYouTypeAndRunsOnRequest) {
  const Scratch scratch;
  WindowDriver window({ball::write(scratch)}, roomy);
  window.key("ctrl+l");
  window.click("Free play");
  EXPECT_EQ(window.text_after("verdict "), "ok");
  window.click("srcPtr.ysize");
  window.key("5");
  EXPECT_EQ(window.text_after("verdict "), "refused");
  window.key("1");
  EXPECT_EQ(window.text_after("verdict "), "silently-wrong");
  EXPECT_EQ(window.text_after("finding "), "wrong-ysize");

  window.click(window.shows("lab executes") ? "Run" : "Predict");
  EXPECT_EQ(window.text_after("result "), "silently-wrong 117000");
  window.click("Copy as C++");
  EXPECT_TRUE(window.shows("copied"));
  window.click("Put it right");
  EXPECT_EQ(window.text_after("verdict "), "ok");
  EXPECT_EQ(window.text_after("result "), "");
}

TEST(TraceView, OpensByArgumentAndByDrop) {
  const Scratch scratch;
  const std::string record =
      R"({"format": "pitchlight-trace", "version": 1, "command": ["viewer"], "status": 0, "notes": [],
    "totals": {"processes": 1, "allocations": 1, "copies": 1, "textures": 0, "unlisted_calls": 0},
    "findings": [{"severity": "error", "rule": "tight-pitch", "field": "", "message": "%s##", "fix": "", "call": 1, "count": 1}],
    "calls": [{"function": "cudaMalloc3D", "stack": [], "fields": {}, "result": "cudaSuccess", "count": 1},
              {"function": "cudaMemcpy3D", "stack": [], "fields": {}, "result": "cudaSuccess", "count": 1}]})";
  WindowDriver window({scratch.write("run.json", record)});
  EXPECT_EQ(window.text_after("call "), "cudaMemcpy3D");
  EXPECT_EQ(window.text_after("finding "), "tight-pitch");
  window.click("cudaMalloc3D");
  EXPECT_EQ(window.text_after("call "), "cudaMalloc3D");
  window.click("Close");
  window.drop(scratch.write("short.pltrace", record.substr(0, 100)));
  EXPECT_THAT(window.text_after("failure "), HasSubstr("trace record is damaged"));
}

TEST(TraceView, StepsThroughACaptureAndColoursWhatWasNeverWritten) {
  const Scratch scratch;
  FakeCapture capture(scratch / "run", {31, 23, 19});
  const std::vector<float> data = lumps(31, 23, 19);
  for (const std::uint64_t z : {0, 5}) {
    capture.copy({.extent = {31, 23, 5},
                  .src = {FakeCapture::host, 0, 124, 23, {0, 0, z}},
                  .dst = {.array = FakeCapture::array, .position = {0, 0, z}},
                  .units = copy3d::Api::runtime},
                 std::as_bytes(std::span(data)));
  }
  capture.finish();

  WindowDriver window({scratch / "run"}, roomy);
  EXPECT_EQ(window.text_after("step "), "3");
  EXPECT_EQ(window.text_after("marks "), std::to_string(31 * 23 * 14) + " 0");
  const Image drawn = window.picture("picture after"), sliced = window.picture("slice after");
  window.key("Right");
  EXPECT_EQ(window.text_after("marks "), std::to_string(31 * 23 * 9) + " 0");
  EXPECT_NE(window.picture("slice after"), sliced);
  const Image marked = window.picture("picture after");
  EXPECT_NE(marked, drawn);
  window.click("Colour the damage");
  EXPECT_NE(window.picture("picture after"), marked);
  window.click(window.where("timeline").at({0.1, 0.5}));
  EXPECT_EQ(window.text_after("call "), "cudaMalloc3D");
  EXPECT_FALSE(window.shows("picture after"));
  window.click("Close");
  EXPECT_EQ(window.quit().status, 0);
}

}  // namespace
}  // namespace pitchlight::testing
