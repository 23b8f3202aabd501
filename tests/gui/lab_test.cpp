#include <gmock/gmock.h>

#include "tests/gui/window_driver.hpp"
#include "tests/support/ball_file.hpp"

namespace pitchlight::testing {
namespace {

using ::testing::HasSubstr;

constexpr ImageSize roomy{1320, 980};

TEST(LabWindow, ShowsThePathsAndAMistakeBesideWhatWasMeant) {
  const Scratch scratch;
  WindowDriver window({ball::write(scratch)}, roomy);
  window.key("ctrl+l");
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

}  // namespace
}  // namespace pitchlight::testing
