// Real programs under the real tracer.
#include <gmock/gmock.h>

#include "app/capture/step_volumes.hpp"
#include "cuda/lab/gpu.hpp"
#include "os/process.hpp"
#include "tests/trace/programs/lumps.hpp"
#include "tests/trace/traced.hpp"

#if HAS_TRACER
namespace pitchlight::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

class TraceGpu : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!lab::find_gpu().present()) GTEST_SKIP() << "No GPU.";
  }

  static std::string path_of(const char* program) { return own_executable().parent_path() / program; }

  static void expect_caught(const char* program, const char* mistake, const char* rule, bool certain,
                            const char* saving = "--save") {
    SCOPED_TRACE(mistake);
    const std::string path = path_of(program);
    const trace::Record wrong = traced({path, mistake, "wrong"}, saving);
    ASSERT_EQ(wrong.findings.size(), 1) << report_of(wrong);
    EXPECT_EQ(wrong.findings[0].finding.rule, rule);
    EXPECT_EQ(wrong.findings[0].finding.certain, certain);
    EXPECT_THAT(wrong.calls.at(wrong.findings[0].call).stack.at(0), HasSubstr("tests/trace/programs/"));
    expect_clean({path, mistake, "right"}, saving);
  }

  static void expect_clean(const std::vector<std::string>& command, const char* saving = "--save") {
    const trace::Record record = traced(command, saving);
    EXPECT_EQ(record.status, 0);
    EXPECT_GT(record.totals.allocations, 0);
    EXPECT_TRUE(record.findings.empty() && record.notes.empty()) << report_of(record);
  }
};

TEST_F(TraceGpu, CatchesEachClassicInAStaticProgram) {
  expect_caught("traced_static", "flat-copy", "flat-copy-of-pitched", true);
  expect_caught("traced_static", "extent-in-bytes", "extent-in-bytes", true);
  expect_caught("traced_static", "address-of-pointer", "address-of-pointer", true);
  expect_caught("traced_static", "array-in-bytes", "array-width-in-bytes", false);
  expect_caught("traced_static", "wrap", "wrap-needs-normalized", false);
  expect_caught("traced_static", "error-twice", "error-read-twice", true);
}

TEST_F(TraceGpu, FollowsASharedRuntimeWithPerThreadStreams) {
  expect_caught("traced_per_thread", "extent-in-bytes", "extent-in-bytes", true);
  expect_caught("traced_per_thread", "tight-pitch", "tight-pitch", true);
  expect_caught("traced_per_thread", "width-in-elements", "extent-in-elements", false);
}

TEST_F(TraceGpu, FollowsTheDriverApi) {
  expect_caught("traced_driver", "flat-copy", "flat-copy-of-pitched", true);
  expect_caught("traced_driver", "width-in-elements", "extent-in-elements", false);
  expect_caught("traced_driver", "wrap", "wrap-needs-normalized", false);
}

TEST_F(TraceGpu, FindsNothingInPitchlight) {
  const Scratch scratch;
  for (const char* saving : {"--save", "--capture"})
    expect_clean({pitchlight_path(), "render", "--backend", "cuda", "-o", scratch / "picture.png"}, saving);
}

TEST_F(TraceGpu, FindsNothingInACupyScript) {
  if (run({"sh", "-c", "python3 -c 'import cupy'"}).status != 0) GTEST_SKIP() << "No CuPy.";
  expect_clean({"python3", std::string(TRACE_TESTS_DIR) + "/programs/fill_texture.py"}, "--capture");
}

TEST_F(TraceGpu, FindsNothingInAPytorchScript) {
  if (run({"sh", "-c", "python3 -c 'import cupy, torch'"}).status != 0)
    GTEST_SKIP() << "No CuPy or no PyTorch.";
  expect_clean({"python3", std::string(TRACE_TESTS_DIR) + "/programs/torch_volumes.py"}, "--capture");
}

struct Mistake {
  const char *name, *rule;
  bool certain = false;

  friend void PrintTo(const Mistake& mistake, std::ostream* out) { *out << mistake.name; }
};

class SilentGpu : public TraceGpu, public ::testing::WithParamInterface<Mistake> {};

TEST_P(SilentGpu, IsCaughtAndItsCorrectionIsClean) {
  const auto [name, rule, certain] = GetParam();
  if (name == std::string_view("batch") && run({path_of("traced_silent"), name, "right"}).status == 2)
    GTEST_SKIP() << "This toolkit lacks the call.";
  expect_caught("traced_silent", name, rule, certain);
}

INSTANTIATE_TEST_SUITE_P(Each, SilentGpu,
                         ::testing::ValuesIn(std::vector<Mistake>{
                             {"both-in-bytes", "extent-in-bytes", true},
                             {"last-slab", "array-partly-written"},
                             {"last-layers", "array-partly-written"},
                             {"memset-in-elements", "extent-in-elements"},
                             {"position-in-elements", "position-in-elements"},
                             {"host-ysize", "wrong-ysize", true},
                             {"short-host-buffer", "outside-allocation", true},
                             {"short-small-buffer", "outside-allocation", true},
                             {"kernel-race", "stream-race"},
                             {"copy-race", "stream-race", true},
                             {"pinned-rewritten", "source-rewritten"},
                             {"third-axis", "address-mode-left-out"},
                             {"graph-node", "extent-in-bytes", true},
                             {"recorded-graph", "tight-pitch", true},
                             {"peer", "extent-in-bytes", true},
                             {"batch", "tight-pitch", true},
                             {"normalized-format", "extent-in-bytes", true},
                             {"mipmap-level", "array-partly-written"},
                             {"virtual-memory", "outside-allocation", true},
                             {"kernel-without-pitch", "kernel-without-pitch"}}));

class VoxelsGpu : public SilentGpu {};

TEST_P(VoxelsGpu, IsCaughtAndItsCorrectionIsClean) {
  expect_caught("traced_voxels", GetParam().name, GetParam().rule, false, "--capture");
}

INSTANTIATE_TEST_SUITE_P(Each, VoxelsGpu,
                         ::testing::ValuesIn(std::vector<Mistake>{{"feedback", "missing-half"},
                                                                  {"surface-feedback", "missing-half"},
                                                                  {"axis-order", "data-axis-order"},
                                                                  {"row-length", "data-row-length"},
                                                                  {"slice-height", "data-slice-height"},
                                                                  {"element-type", "data-type"}}));

TEST_F(TraceGpu, FindsNothingInCorrectProgramsThatLookOdd) {
  for (const char* name : {"halo-exchange", "every-second-slice", "zeroed-descriptor", "host-function"}) {
    SCOPED_TRACE(name);
    for (const char* saving : {"--save", "--capture"})
      expect_clean({path_of("traced_voxels"), name, "right"}, saving);
  }
}

TEST_F(TraceGpu, ACaptureHoldsTheVoxelsAndChangesNoResult) {
  const Scratch scratch;
  const std::string program = path_of("traced_voxels");
  const Outcome outcome =
      run_pitchlight({"trace", "--capture", scratch / "run", "--", program, "feedback", "wrong"});
  EXPECT_EQ(outcome.out, run({program, "feedback", "wrong"}).out);
  const auto [capture, voxels] = open_trace(scratch / "run");
  const auto first =
      std::ranges::find_if(capture.steps, [](const trace::Step& step) { return step.write.has_value(); });
  ASSERT_NE(first, capture.steps.end());
  const StepVolumes step = load_step(capture, first - capture.steps.begin(), *voxels);
  EXPECT_EQ(step.volumes[StepVolumes::after].value().values, lumps(60, 50, 40));
  EXPECT_EQ(step.volumes[StepVolumes::source].value().values, lumps(60, 50, 40));
  EXPECT_EQ(step.volumes[StepVolumes::before].value().never_written, 60 * 50 * 40);
}

TEST_F(TraceGpu, ACaptureKeepsToItsBoundsAndSaysWhatItLeftOut) {
  const Scratch scratch;
  const std::string program = path_of("traced_voxels");
  const Outcome limited = run_pitchlight(
      {"trace", "--capture", scratch / "run", "--capture-limit", "2MB", "--", program, "feedback", "wrong"});
  EXPECT_THAT(limited.err, HasSubstr("did not fit within --capture-limit"));
  EXPECT_LE(file_size(scratch / "run" / trace::voxel_file_name), 2'000'000);
  const Outcome chosen = run_pitchlight(
      {"trace", "--capture", scratch / "run", "--capture-writes", "3:4", "--", program, "feedback", "wrong"});
  EXPECT_THAT(chosen.err, HasSubstr("lacks voxels of 5 writes"));
  for (const trace::Step& step : open_trace(scratch / "run").capture.steps) {
    if (!step.write) continue;
    EXPECT_EQ(!step.write->after.empty(), step.write->number == 3 || step.write->number == 4);
  }
}

TEST_F(TraceGpu, ACaptureDoesNotSpoilAGraphThatIsBeingRecorded) {
  const trace::Record record = traced({path_of("traced_silent"), "recorded-graph", "right"}, "--capture");
  EXPECT_EQ(record.status, 0);
  EXPECT_THAT(record.notes, Contains(HasSubstr("a graph was being built")));
}

}  // namespace
}  // namespace pitchlight::testing
#endif
