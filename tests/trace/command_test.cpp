#include <gmock/gmock.h>

#include <csignal>

#include "os/process.hpp"
#include "tests/trace/traced.hpp"

namespace pitchlight::testing {
namespace {

using ::testing::HasSubstr;

TEST(TraceCommand, SaysSoWhereThereIsNoTracer) {
  const Scratch scratch;
  copy_file(pitchlight_path(), scratch / "pitchlight");
  const Outcome outcome = run({scratch / "pitchlight", "trace", "--", "true"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("CUPTI"));
}

#if HAS_TRACER
TEST(TraceCommand, PassesOnArgumentsOutputAndStatus) {
  const Outcome outcome = run_pitchlight(
      {"trace", "--", "sh", "-c", "printf '%s|' \"$@\"; exit 7", "sh", "--save", "[a,b]", "", "--", "lab"});
  EXPECT_EQ(outcome.out, "--save|[a,b]||--|lab|");
  EXPECT_EQ(outcome.status, 7);
  EXPECT_THAT(outcome.err, HasSubstr("never started the CUDA driver"));
  EXPECT_THAT(outcome.err, HasSubstr("cannot see"));
  EXPECT_EQ(traced({"sh", "-c", "kill $PPID; exec sleep 60"}).status, 128 + SIGTERM);
}

TEST(TraceCommand, SavesArgumentsOnlyIfAsked) {
  EXPECT_THAT(traced({"true", "DOE_JANE"}).command, ::testing::ElementsAre("true"));
  const Scratch scratch;
  run_pitchlight({"trace", "--save", scratch / "run", "--keep-arguments", "--", "true", "DOE_JANE"});
  EXPECT_THAT(trace::record_from_json(read_file(scratch / "run")).command,
              ::testing::ElementsAre("true", "DOE_JANE"));
  EXPECT_TRUE(trace::is_record_file(scratch / "run"));
  EXPECT_FALSE(trace::is_record_file(scratch.write("other.json", R"({"Name": "pitchlight-trace"})")));
}

TEST(TraceCommand, RefusesWhatItCannotDo) {
  EXPECT_EQ(run_pitchlight({"trace"}).status, 2);
  EXPECT_THAT(run_pitchlight({"trace", "--", "/no/such/program"}).err,
              HasSubstr("Cannot start /no/such/program"));
  const Outcome unsaved =
      run_pitchlight({"trace", "--save", "/no/such/folder/run.pltrace", "--", "echo", "ran"});
  EXPECT_EQ(unsaved.status, 1);
  EXPECT_EQ(unsaved.out, "");
}

TEST(TraceCommand, CapturesIntoANewFolderOrOverAnEarlierCapture) {
  const Scratch scratch;
  for (const char* program : {"true", "false"}) {
    run_pitchlight({"trace", "--capture", scratch / "run", "--", program, "DOE_JANE"});
    EXPECT_THAT(open_trace(scratch / "run").capture.record.command, ::testing::ElementsAre(program));
  }
  EXPECT_EQ(run_pitchlight({"trace", "--capture", scratch / "run", "--", "/no/such/program"}).status, 1);
  EXPECT_THAT(run_pitchlight({"trace", "--show", scratch / "run"}).out,
              ::testing::EndsWith("0 calls were not judged.\n"));

  const auto other = scratch.write("voxels.bin", "mine");
  const Outcome refused = run_pitchlight({"trace", "--capture", other.parent_path(), "--", "echo", "ran"});
  EXPECT_THAT(refused.err, HasSubstr("holds other files"));
  EXPECT_EQ(refused.out, "");
  EXPECT_EQ(read_file(other), "mine");
  EXPECT_EQ(run_pitchlight({"trace", "--capture-limit", "1MiB", "--", "true"}).status, 2);
  EXPECT_EQ(
      run_pitchlight({"trace", "--capture", scratch / "run", "--capture-writes", "5:2", "--", "true"}).status,
      2);
}
#endif

}  // namespace
}  // namespace pitchlight::testing
