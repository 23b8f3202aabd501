#include <fmt/core.h>
#include <gmock/gmock.h>

#include "io/picture/png.hpp"
#include "io/scene/scene_file.hpp"
#include "io/volume/open_volume.hpp"
#include "tests/support/ball_file.hpp"
#include "tests/support/layer_files.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/program.hpp"

namespace pitchlight::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class PrivatePictures : public ::testing::Test {
 protected:
  // Each `computer` has a state folder of its own.
  Outcome render(const std::string& computer, const std::vector<std::string>& arguments) {
    std::vector<std::string> words{"env",
                                   "XDG_STATE_HOME=" + (scratch / computer).string(),
                                   pitchlight_path(),
                                   "render",
                                   "--backend=cpu",
                                   "--image=64x48"};
    words.insert(words.end(), arguments.begin(), arguments.end());
    return run(words);
  }
  void draw_figure(std::vector<std::string> arguments) {
    create_directory(figure.parent_path());
    arguments.insert(arguments.end(), {"-o", figure});
    const Outcome outcome = render("mine", arguments);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }
  Outcome redraw(const std::string& computer, std::vector<std::string> arguments = {}) {
    arguments.insert(arguments.end(), {figure, "-o", again});
    return render(computer, arguments);
  }
  void expect_same_picture(const Outcome& outcome) {
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_TRUE(read_png(again) == read_png(figure));
    EXPECT_THAT(read_file(again), Not(HasSubstr("DOE")));
  }

  Scratch scratch;
  fs::path volume = ball::write(scratch, "DOE_JANE/DOE_ct");
  fs::path figure = scratch / "paper/figure.png", again = scratch / "again.png";
};

TEST_F(PrivatePictures, NameNoFileAndStillDrawAgainWhereTheyWereMade) {
  const fs::path labels = scratch / "DOE_JANE/DOE_mask.nrrd";
  rename(three_balls::write_labels(scratch), labels);
  draw_figure({volume, "--labels", labels, "--overlays=all"});
  EXPECT_THAT(read_file(figure), AllOf(Not(HasSubstr("DOE")), Not(HasSubstr("\"path\""))));
  EXPECT_EQ(status(scratch / "mine/pitchlight").permissions(), fs::perms::owner_all);
  expect_same_picture(redraw("mine"));
  EXPECT_THAT(redraw("theirs").err, HasSubstr("--volume FILE"));
  EXPECT_THAT(redraw("theirs", {"--volume", volume}).err, HasSubstr("--labels FILE"));
  expect_same_picture(redraw("theirs", {"--volume", volume, "--labels", labels}));
}

TEST_F(PrivatePictures, NumberedFramesAndFilmsNameNoFile) {
  for (const char* name : {"turn.png", "turn.mp4"})
    ASSERT_EQ(render("mine", {volume, "--turntable=2", "-o", scratch / name}).status, 0);
  for (const char* name : {"turn_0000.png", "turn_0001.png", "turn.mp4"})
    EXPECT_THAT(read_file(scratch / name), Not(HasSubstr("DOE_")));
}

TEST_F(PrivatePictures, FindTheirDataBesideThemUnderAnyName) {
  draw_figure({volume});
  ball::write(scratch, "paper/a_decoy", 900);
  ball::write(scratch, "paper/renamed");
  expect_same_picture(redraw("theirs"));
}

TEST_F(PrivatePictures, NeverDrawOtherDataUnasked) {
  draw_figure({volume});
  ball::write(scratch, "DOE_JANE/DOE_ct", 900);
  const Outcome outcome = redraw("mine");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("now holds other data"));
  EXPECT_EQ(redraw("mine", {"--volume", volume}).status, 0);
}

TEST_F(PrivatePictures, TellApartFilesThatDifferOnlyInTheirHeaders) {
  fs::path stretched;
  for (const int spacing : {1, 3}) {
    stretched =
        scratch.write(fmt::format("DOE_{}.nrrd", spacing),
                      fmt::format("NRRD0004\ntype: uint16\ndimension: 3\nsizes: 45 37 29\nendian: little\n"
                                  "encoding: raw\nspacings: 1 1 {}\n\n{}",
                                  spacing, ball::bytes()));
    draw_figure({stretched});
  }
  expect_same_picture(redraw("mine"));
}

TEST_F(PrivatePictures, HideASeriesThatIsAFileNameAndFindItAgain) {
  for (const int step : {0, 1}) {
    ball::write(scratch, fmt::format("runs/DOE_left_t{}", step), 700 + step);
    ball::write(scratch, fmt::format("runs/DOE_right_t{}", step), 1200 + step);
  }
  std::string series;
  try {
    open_volume(scratch / "runs");
  } catch (const NeedsSeries& needs) {
    series = needs.series.back().id;
  }
  ASSERT_THAT(series, HasSubstr("DOE_right"));
  draw_figure({scratch / "runs", "--series", series, "--frame=1"});
  EXPECT_THAT(read_file(figure), Not(HasSubstr("DOE")));
  expect_same_picture(redraw("mine"));
  expect_same_picture(redraw("theirs", {"--volume", scratch / "runs"}));
  rename(scratch / "runs", scratch / "paper/data");
  expect_same_picture(redraw("others"));
}

TEST_F(PrivatePictures, KeepPathsPutsThePathBack) {
  draw_figure({volume, "--keep-paths"});
  EXPECT_EQ(read_scene(figure).volumes.front().path, canonical(volume));
  expect_same_picture(redraw("theirs"));
}

// Gives voxels that follow from their place, and counts them.
class HugeVolume final : public VolumeSource {
 public:
  const VolumeInfo& info() const override { return info_; }
  void read_voxels(const Region& region, Selection /*selection*/, std::span<std::byte> out,
                   const std::stop_token& /*stop*/) const override {
    std::ranges::fill(out, static_cast<std::byte>(region.origin.z));
    bytes_read += out.size();
  }

  mutable std::uint64_t bytes_read = 0;

 private:
  VolumeInfo info_{.size = {9001, 7001, 5001}, .type = VoxelType::uint16, .channels = 3};
};

// Pictures store these hashes, so the values must never change.
TEST_F(PrivatePictures, AFingerprintIsStableAndReadsLittleOfAHugeVolume) {
  EXPECT_EQ(hash_of_voxels(*open_volume(volume), 0), "a4dc0ed2bf27e13249c3226fcdee1693");
  const HugeVolume huge;
  EXPECT_EQ(hash_of_voxels(huge, 0), "3a2c9024ee381accdc098445ca799ba2");
  EXPECT_LE(huge.bytes_read, 32U << 20);
}

}  // namespace
}  // namespace pitchlight::testing
