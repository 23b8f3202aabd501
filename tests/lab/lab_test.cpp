#include <gmock/gmock.h>

#include <map>
#include <nlohmann/json.hpp>

#include "copy3d/model.hpp"
#include "cuda/lab/listing.hpp"
#include "cuda/lab/prediction.hpp"
#include "cuda/lab/row_map.hpp"
#include "tests/lab/small_subject.hpp"
#include "tests/support/scratch.hpp"

namespace pitchlight::testing {
namespace {

using namespace lab;
using ::testing::HasSubstr;

const Case& case_named(const Lab& lab, const std::string& id) {
  return *std::ranges::find(lab.cases(), id, &Case::id);
}

TEST(Lab, ACopyWhoseErrorIsLostIsStillRefused) {
  const Lab lab = small_lab();
  const Result result = lab.run(case_named(lab, "last-error-twice"));
  EXPECT_EQ(result.predicted.verdict, "refused");
  EXPECT_THAT(summary_of(result), HasSubstr("cudaMemcpy3D would return cudaErrorInvalidValue"));
}

TEST(Lab, EveryMistakeDoesHarmAndEveryOtherFormDoesNone) {
  const Lab lab = small_lab();
  for (const Case& which : lab.cases()) {
    SCOPED_TRACE(which.id);
    const Result result = lab.run(which);
    EXPECT_FALSE(result.actual || result.milliseconds);
    EXPECT_EQ(result.predicted.verdict == "ok", which.group != Group::mistake);
    if (!which.right) continue;
    EXPECT_EQ(lab.run(Case{.tried = *which.right}).predicted.verdict, "ok");
    EXPECT_TRUE(std::ranges::any_of(compare_listings(which), &ComparedLine::differs));
  }
}

TEST(Lab, CountsTheDamage) {
  const Lab lab = small_lab();
  const std::map<std::string, std::uint64_t> wrong{
      {"flat-copy-into-pitched", 64 - 16},      // The first row survives,
      {"extent-in-elements", 120'000 * 3 / 4},  // a quarter of each row,
      {"ysize-too-large", 120'000 - 60 * 50},   // the first slice,
      {"pitch-off-by-one", 120'000 - 60}};      // and the first row.
  for (const auto& [id, count] : wrong)
    EXPECT_EQ(lab.run(case_named(lab, id)).predicted.wrong_voxels, count) << id;
}

TEST(Lab, MarksOnlyTheLineThatDiffers) {
  const Lab lab = small_lab();
  std::vector<ComparedLine> lines = compare_listings(case_named(lab, "extent-in-bytes"));
  std::erase_if(lines, [](const ComparedLine& line) { return !line.differs(); });
  ASSERT_EQ(lines.size(), 1);
  EXPECT_EQ(lines[0].tried, "p.extent = make_cudaExtent(240, 50, 40);");
  EXPECT_EQ(lines[0].right, "p.extent = make_cudaExtent(60, 50, 40);");
}

TEST(Lab, MapsWhereEachRowWent) {
  const Lab lab = small_lab();
  using ::testing::Contains;
  const RowMap flat = map_rows(case_named(lab, "flat-copy-whole-volume"));
  EXPECT_THAT(flat.meant.pieces, Contains(RowPiece{1, 0, 240, 1}));
  EXPECT_THAT(flat.went.pieces, Contains(RowPiece{0, 240, 240, 1}));
  EXPECT_THAT(flat.went.pieces, Contains(RowPiece{1, 0, 208, 2, 32}));
  EXPECT_THAT(map_rows(case_named(lab, "tight-pitch")).went.pieces,
              Contains(RowPiece{1, 0, 240, std::nullopt, 240}));
  EXPECT_THAT(map_rows(case_named(lab, "ysize-too-large")).went.pieces, Contains(RowPiece{50, 0, 240, 51}));
  EXPECT_TRUE(map_rows(case_named(lab, "extent-in-bytes")).went.pieces.empty());
  for (const Case& which : lab.cases()) EXPECT_FALSE(map_rows(which).meant.pieces.empty()) << which.id;
}

TEST(Lab, TenRoundsWithoutTheHalfMoveAVoxelByFive) {
  const Lab lab = small_lab();
  const Experiment& tried = case_named(lab, "feedback-drift").tried;
  Voxels dot = Voxels::zeros(float32, tried.size);
  dot.set(dot.index(20, 20, 25), 1);
  EXPECT_NEAR(drift_between(dot, predict(tried, dot).voxels), 5 * std::sqrt(3.0), 1e-4);
}

TEST(Lab, KeepsEveryNthSliceOfALargeVolume) {
  const Subject subject(small_volume(VoxelType::uint16), {}, {}, Bytes{std::uint64_t{37} * 21 * 2 * 5});
  EXPECT_EQ(subject.info().size, (Size3{37, 21, 5}));
  EXPECT_EQ(subject.info().spacing().z, 3);
}

TEST(FreePlay, BuffersCoverWhateverIsRunAndTheRestIsNotRun) {
  const Lab lab = small_lab();
  FreePlay play({}, {});
  play.call.src.pitch = Bytes{4000};
  EXPECT_EQ(play.obstacle(), "");
  EXPECT_GE(room_for(play.to_case().tried, 0), reach_of(play.call, copy3d::End::src));
  EXPECT_EQ(lab.run(play).predicted.verdict, "silently-wrong");

  play.call.src.pitch = Bytes{std::uint64_t{1} << 60};
  EXPECT_THROW(lab.run(play), InputError);

  FreePlay from_device({.from = Storage::flat_device}, {});
  from_device.call.src.position.z = 1;
  EXPECT_THAT(from_device.obstacle(), HasSubstr("not given to CUDA"));
  EXPECT_EQ(lab.run(from_device).predicted.verdict, "refused");
}

TEST(LabCommand, LabelsPredictionsAndWritesPictures) {
  const Scratch scratch;
  const Outcome text =
      run_pitchlight({"lab", "tight-pitch", "--backend", "cpu", "--pictures", scratch / "new"});
  EXPECT_EQ(text.status, 0) << text.err;
  EXPECT_THAT(text.out, HasSubstr("Predicted by the CPU model, not run"));
  EXPECT_THAT(text.out, HasSubstr("- p.srcPtr = make_cudaPitchedPtr(source.ptr, 240, 60, 50);"));
  EXPECT_THAT(read_file(scratch / "new/tight-pitch.png"), ::testing::StartsWith("\x89PNG"));

  const auto json =
      nlohmann::json::parse(run_pitchlight({"lab", "depth-zero", "--backend", "cpu", "--json"}).out);
  EXPECT_EQ(json.at("executed"), false);
  EXPECT_TRUE(json.at("cases").at(0).at("actual").is_null());
  EXPECT_EQ(json.at("cases").at(0).at("predicted").at("wrong_voxels"), 120'000);

  const Outcome unknown = run_pitchlight({"lab", "nonsense", "--backend", "cpu"});
  EXPECT_EQ(unknown.status, 2);
  EXPECT_THAT(unknown.err, HasSubstr("extent-in-bytes"));
}

class LabGpu : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!gpu.present()) GTEST_SKIP() << "No GPU.";
  }
  const Gpu gpu = find_gpu();
};

TEST_F(LabGpu, EveryCaseTurnsOutAsPredicted) {
  const Outcome outcome = run_pitchlight({"lab", "--json"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  const auto cases = nlohmann::json::parse(outcome.out).at("cases");
  EXPECT_EQ(cases.size(), small_lab().cases().size());
  for (const auto& which : cases) EXPECT_EQ(which.at("agrees"), true) << which.dump();
}

TEST_F(LabGpu, RightPathsCarryEveryVoxelType) {
  for (const VoxelType type : all_voxel_types) {
    const Lab lab = small_lab(gpu, type);
    for (const Case& path : right_paths(lab.subject(), gpu)) {
      const Result result = lab.run(path);
      EXPECT_EQ(result.actual->verdict, "ok") << path.id << ' ' << name_of(type);
      EXPECT_GT(result.milliseconds, 0);
    }
  }
}

TEST_F(LabGpu, FreePlayTurnsOutAsPredictedBetweenAllPlaces) {
  const Lab lab = small_lab(gpu);
  for (int pair = 0; pair < 25; ++pair) {
    FreePlay play({int16, static_cast<Storage>(pair / 5), static_cast<Storage>(pair % 5), true}, gpu);
    play.call.src.position.x += 2;
    play.call.dst.ysize -= play.call.dst.ysize > 0 ? 1 : 0;
    const Result result = lab.run(play);
    EXPECT_TRUE(result.agrees) << pair;
    EXPECT_EQ(result.shown().verdict, "silently-wrong") << pair;
  }
}

TEST_F(LabGpu, TheLowestInt16ReadsAsMinusOneAndNanSpoilsItsNeighbours) {
  const Extent size{Elements{5}, 4, 3};
  const auto upload = [&](Format format) {
    return chain(
        {make_buffer(Storage::pageable, format, size, {}), make_buffer(Storage::array, format, size, {})});
  };
  Experiment normalised = upload(int16);
  normalised.reading.sampling.normalized_read = true;
  Voxels lowest = Voxels::zeros(int16, size);
  lowest.set(0, -32768.0 / 32767);
  lowest.set(1, -1);
  const Voxels read = run_on_gpu(normalised, lowest, gpu.device).voxels;
  EXPECT_EQ(read.value(0), -1);
  EXPECT_EQ(read.value(1), -1);

  Experiment between = upload(float32);
  between.reading = {.sampling = {.linear = true}, .adds_half = false};
  const Voxels zeros = Voxels::zeros(float32, size);
  Voxels spoiled = zeros;
  spoiled.set(spoiled.index(2, 1, 1), std::nan(""));
  EXPECT_EQ(count_different(zeros, run_on_gpu(between, spoiled, gpu.device).voxels, 1e-5), 8);
}

}  // namespace
}  // namespace pitchlight::testing
