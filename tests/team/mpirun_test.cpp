#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <map>

#include "io/volume/open_volume.hpp"
#include "tests/support/background.hpp"
#include "tests/support/ball_file.hpp"
#include "tests/support/layer_files.hpp"
#include "tests/support/words.hpp"

namespace pitchlight::testing {
namespace {

namespace fs = std::filesystem;

using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

std::map<fs::path, std::size_t> hashes_below(const fs::path& folder) {
  std::map<fs::path, std::size_t> hashes;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    hashes[relative(entry.path(), folder)] =
        entry.is_regular_file() ? std::hash<std::string>()(read_file(entry.path())) : 0;
  }
  return hashes;
}

std::size_t times_said(const std::string& all, const std::string& words) {
  std::size_t times = 0;
  for (std::size_t at = 0; (at = all.find(words, at)) != std::string::npos; ++at) ++times;
  return times;
}

// It differs once the file has been written again, but not once it has been moved.
std::pair<ino_t, fs::file_time_type> birth_of(const fs::path& file) {
  struct stat facts{};
  EXPECT_EQ(stat(file.c_str(), &facts), 0) << file;
  return {facts.st_ino, last_write_time(file)};
}

class Mpirun : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!fs::exists(PITCHLIGHT_MPIRUN)) GTEST_SKIP() << "This build has no MPI.";
    // Or Open MPI looks for GPUs on every X display, and exits if another test's server ends meanwhile.
    setenv("HWLOC_COMPONENTS", "-gl", 1);
  }

  // Two jobs that start together can race for one folder of temporary files, so each has its own.
  Words mpirun(int ranks) const {
    return {"env",
            "TMPDIR=" + temporary.path().string(),
            PITCHLIGHT_MPIRUN,
            "--allow-run-as-root",
            "--oversubscribe",
            "--bind-to",
            "none",
            "-n",
            std::to_string(ranks)};
  }

  Words job(int ranks, const Words& command, const std::string& output) const {
    return mpirun(ranks) + Words{pitchlight_path()} + command + Words{"-o", shared / output};
  }

  // Two ranks, each in a folder of its own. Open MPI 5.0.7 crashes on the plain way to say so, `A : B`.
  Words in_two_folders(const Words& command) const {
    const std::string enter =
        R"(if [ "$OMPI_COMM_WORLD_RANK" = 0 ]; then cd "$0"; else cd "$1"; fi; shift; )";
    return mpirun(2) + Words{"sh", "-c", enter + R"(exec "$@")", shared.path(), alone.path()} + command;
  }

  void expect_as_alone(int ranks, const Words& command, const std::string& output) const {
    SCOPED_TRACE(output);
    const Outcome one = run_pitchlight(command + Words{"-o", alone / output});
    ASSERT_EQ(one.status, 0) << one.err;
    const Outcome all = Background(job(ranks, command, output)).finish();
    ASSERT_EQ(all.status, 0) << all.err;
    EXPECT_EQ(times_said(all.err, "pitchlight: "), times_said(one.err, "pitchlight: ")) << all.err;
    EXPECT_EQ(hashes_below(shared.path()), hashes_below(alone.path()));
  }

  // Kills the last rank as soon as `sign` is there.
  static void run_and_kill_a_rank(const Words& words, const fs::path& sign) {
    Background launcher(words);
    wait_until("the first piece", [&] { return exists(sign) || !launcher.running(); });
    std::ifstream children(fmt::format("/proc/{0}/task/{0}/children", launcher.pid()));
    pid_t last = 0;
    for (pid_t child = 0; children >> child;) last = child;
    ASSERT_GT(last, 0) << launcher.err();
    kill(last, SIGKILL);
    ASSERT_NE(launcher.finish().status, 0);
  }

  // Each time step of each channel is a shard, on each of two levels.
  fs::path write_series(int steps) const {
    std::string voxels(std::size_t{131} * 67 * 45 * 2 * steps, '\0');
    for (std::size_t i = 0; i < voxels.size(); ++i) voxels[i] = static_cast<char>(i * i / 9973);
    return scratch.write("series.nrrd",
                         fmt::format("NRRD0004\ntype: uint8\ndimension: 5\nsizes: 2 131 67 45 {}\nkinds: "
                                     "vector space space space time\nencoding: raw\n\n{}",
                                     steps, voxels));
  }

  Scratch scratch, temporary, alone, shared;
  fs::path volume = ball::write(scratch);
};

class Ranks : public Mpirun, public ::testing::WithParamInterface<int> {};
INSTANTIATE_TEST_SUITE_P(Of, Ranks, ::testing::Values(1, 2, 4), ::testing::PrintToStringParamName());

TEST_P(Ranks, DrawThePictureOfOneProcessByteForByte) {
  const Words picture{"render", volume, "--image=123x101"};
  expect_as_alone(GetParam(), picture + Words{"--overlays=all", "--shadows=1", "--transparent"}, "lit.png");
  expect_as_alone(GetParam(), picture + Words{"--mode=cinematic", "--samples=7"}, "cinematic.png");
  expect_as_alone(GetParam(),
                  {"render", three_balls::write_scan(scratch), "--labels", three_balls::write_labels(scratch),
                   "--image=161x131", "--panes=axial,coronal,3d"},
                  "panes.png");
}

TEST_P(Ranks, DrawTheFilmOfOneProcessByteForByte) {
  const Words turn{"render", volume, "--image=64x47", "--turntable=9"};
  expect_as_alone(GetParam(), turn, "turn.png");
  expect_as_alone(GetParam(), {"render", write_series(5), "--image=64x47", "--steps=1-"}, "steps.png");
  if (run({"sh", "-c", "command -v ffmpeg"}).status == 0) expect_as_alone(GetParam(), turn, "turn.mp4");
}

TEST_P(Ranks, WriteTheStoreOfOneProcessByteForByte) {
  const Words convert{"convert", write_series(5)};
  expect_as_alone(GetParam(), convert, "series.ome.zarr");
  EXPECT_TRUE(exists(shared / "series.ome.zarr/1/c/4/1/0/0/0"));
  expect_as_alone(GetParam(), convert, "series.ome.zarr");
}

TEST_F(Mpirun, AStreamedVolumeDrawsAsInOneProcess) {
  std::string voxels(std::size_t{301} * 283 * 277, '\0');
  for (std::size_t i = 0; i < voxels.size(); ++i)
    voxels[i] = static_cast<char>(i % 301 * (i / 301 % 283) / 331);
  expect_as_alone(
      3,
      {"render", scratch.write("large_301x283x277_uint8.raw", voxels), "--image=97x83", "--gpu-memory=16MiB"},
      "streamed.png");
}

TEST_F(Mpirun, TheLeaderWritesASingleFileAlone) {
  ASSERT_EQ(run_pitchlight({"convert", volume, "-o", alone / "ball.nrrd"}).status, 0);
  const Outcome outcome = run(job(3, {"convert", volume}, "ball.nrrd"));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(times_said(outcome.err, "alone"), 1);
  EXPECT_EQ(hashes_below(shared.path()), hashes_below(alone.path()));
}

TEST_F(Mpirun, AFilmGoesOnAfterARankIsKilledWithAnyNumberOfRanks) {
  const Words film{"render", volume, "--image=96x80", "--turntable=40", "--mode=cinematic", "--samples=8"};
  const fs::path older = shared.write("turn_0000.png", "older"),
                 first = shared / "turn.png.unfinished/turn_0000.png";
  ASSERT_NO_FATAL_FAILURE(run_and_kill_a_rank(job(3, film, "turn.png"), first));
  EXPECT_EQ(read_file(older), "older");
  EXPECT_EQ(std::distance(fs::directory_iterator(shared.path()), {}), 2);
  const auto drawn = birth_of(first);

  const Outcome changed = run(job(2, film + Words{"--seed=5"}, "turn.png"));
  EXPECT_EQ(changed.status, 1);
  EXPECT_EQ(times_said(changed.err, "with other options"), 1) << changed.err;

  expect_as_alone(2, film, "turn.png");
  EXPECT_EQ(birth_of(older), drawn);
}

TEST_F(Mpirun, APictureGoesOnAfterARankIsKilled) {
  const Words picture{"render", volume, "--image=96x640", "--mode=cinematic", "--samples=96"};
  ASSERT_NO_FATAL_FAILURE(
      run_and_kill_a_rank(job(2, picture, "tall.png"), shared / "tall.png.unfinished/row_0.png"));
  EXPECT_FALSE(exists(shared / "tall.png"));
  expect_as_alone(2, picture, "tall.png");
}

TEST_F(Mpirun, AConversionGoesOnAfterARankIsKilled) {
  const Words convert{"convert", write_series(150)};
  const fs::path store = shared / "series.ome.zarr", first = store / "0/c/0/0/0/0/0";
  ASSERT_NO_FATAL_FAILURE(run_and_kill_a_rank(job(2, convert, "series.ome.zarr"), first));
  EXPECT_THAT([&] { open_volume(store); }, ::testing::ThrowsMessage<InputError>(HasSubstr("unfinished")));
  const auto written = birth_of(first);
  expect_as_alone(4, convert, "series.ome.zarr");
  EXPECT_EQ(birth_of(first), written);
}

TEST_F(Mpirun, BadInputIsReportedOnceWithItsUsualStatus) {
  const Outcome missing = run(job(4, {"render", scratch / "missing.nii"}, "a.png"));
  EXPECT_EQ(missing.status, 1);
  EXPECT_EQ(times_said(missing.err, "pitchlight: "), 1) << missing.err;
  EXPECT_THAT(missing.err, HasSubstr("missing.nii"));
  EXPECT_EQ(run(job(2, {"render", volume}, "a.jpg")).status, 2);
  EXPECT_THAT(hashes_below(shared.path()), IsEmpty());
}

TEST_F(Mpirun, RanksThatDoNotShareTheOutputFolderAreRefused) {
  const Outcome outcome = run(in_two_folders({pitchlight_path(), "convert", volume, "-o", "a.ome.zarr"}));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, ::testing::ContainsRegex("Rank 1 on .*a file system that all share"));
  EXPECT_FALSE(exists(shared / "a.ome.zarr/zarr.json"));
}

TEST_F(Mpirun, CopiesWithJobsOfTheirOwnMustSaySo) {
  const Words own_jobs = mpirun(2) + Words{"sh",
                                           "-c",
                                           R"(exec "$@" -o "$0/$OMPI_COMM_WORLD_RANK.png")",
                                           shared.path(),
                                           pitchlight_path(),
                                           "render",
                                           volume,
                                           "--image=32x24"};
  const Outcome refused = run(own_jobs);
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("PITCHLIGHT_ALONE=1"));
  EXPECT_THAT(hashes_below(shared.path()), IsEmpty());
  EXPECT_EQ(run(Words{"env", "PITCHLIGHT_ALONE=1"} + own_jobs).status, 0);
  EXPECT_TRUE(exists(shared / "0.png") && exists(shared / "1.png"));
}

TEST_F(Mpirun, AnotherLaunchersCopiesAreRefusedWhereMpiDoesNotFindThem) {
  const Outcome outcome = run({"env", "TMPDIR=" + temporary.path().string(), "PMI_SIZE=3", pitchlight_path(),
                               "render", volume, "-o", shared / "a.png"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("MPI found 1 of the 3"));
  EXPECT_THAT(hashes_below(shared.path()), IsEmpty());
}

TEST(WithoutMpi, AStartUnderALauncherIsRefused) {
  const Scratch scratch, out;
  const fs::path program = scratch / "a/b/c/pitchlight";
  create_directories(program.parent_path());
  copy(pitchlight_path(), program);
  for (const char* launcher : {"OMPI_COMM_WORLD_SIZE=4", "SLURM_STEP_NUM_TASKS=2"}) {
    const Outcome outcome =
        run({"env", launcher, program, "convert", ball::write(scratch), "-o", out / "a.zarr"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("no MPI support"));
    EXPECT_TRUE(is_empty(out.path()));
  }
}

TEST(WithoutMpi, TheProgramDoesNotLoadItByItself) {
  const Scratch out;
  const Outcome outcome = run({"env", "LD_DEBUG=files", "SLURM_STEP_NUM_TASKS=1", pitchlight_path(), "render",
                               "--image=32x24", "-o", out / "a.png"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("libpng"));
  EXPECT_THAT(outcome.err, Not(HasSubstr("libmpi")));
}

}  // namespace
}  // namespace pitchlight::testing
