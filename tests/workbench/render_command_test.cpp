#include <gmock/gmock.h>

#include <csignal>

#include "io/picture/png.hpp"
#include "io/scene/scene_file.hpp"
#include "tests/support/background.hpp"
#include "tests/support/ball_file.hpp"
#include "tests/support/pictures.hpp"

namespace pitchlight::testing {
namespace {

using ::testing::HasSubstr;
using Words = std::vector<std::string>;

class Render : public ::testing::Test {
 protected:
  Outcome render(const std::filesystem::path& file, const std::string& output, Words flags) {
    flags.insert(flags.begin(), {"render", file, "-o", out / output});
    return run_pitchlight(flags);
  }

  Image picture(const Words& flags) {
    const Outcome outcome = render(volume, "picture.png", flags);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return read_png(out / "picture.png");
  }

  Scratch scratch, out;
  std::filesystem::path volume = ball::write(scratch);
};

TEST_F(Render, APictureCarriesAllThatItTakesToDrawItAgain) {
  const Image first =
      picture({"--image=161x123", "--transfer=shells", "--view=-x", "--ortho", "--overlays=all",
               "--crop-to=1,1,0.6", "--clip-normal=-1,1,0", "--background=1,1,1", "--spacing=1,1,2"});
  ASSERT_EQ(render(out / "picture.png", "again.png", {}).status, 0);
  EXPECT_TRUE(read_png(out / "again.png") == first);
  ASSERT_EQ(render(out / "picture.png", "bare.png", {"--overlays=none"}).status, 0);
  EXPECT_LT(psnr_db(read_png(out / "bare.png"), first), 30);
}

TEST_F(Render, AGivenCameraIsCompletedFromTheBoxAlone) {
  std::string voxels(41 * 37 * 3 * 2, '\0');
  voxels[2 * (41 * 37 + 41 * 5 + 6)] = 'x';
  const std::filesystem::path thin = scratch.write("thin.raw", voxels);
  const auto scene_with = [&](Words flags) {
    flags.insert(flags.end(), {"--size", "41,37,3", "--type", "unsigned", "short", "--image=40x30"});
    EXPECT_EQ(render(thin, "thin.png", flags).status, 0);
    return read_scene(out / "thin.png").scene;
  };
  const Scene automatic = scene_with({"--mode=max"});
  EXPECT_EQ(automatic.mode, RenderMode::mip);
  EXPECT_EQ(automatic.camera.up, glm::dvec3(0, -1, 0));
  EXPECT_LT(automatic.camera.target.x, 12);
  const Camera given = scene_with({"--eye=20,-90,40"}).camera;
  EXPECT_EQ(given.target, glm::dvec3(20, 18, 1));
  EXPECT_EQ(given.up, glm::dvec3(0, 0, 1));
}

TEST_F(Render, AnOrthographicBallHasItsTrueAreaAndAClearSurround) {
  // 700x500 takes two bands. The view is 40 voxels tall, and the surface is 10 from the centre.
  const Image image = picture({"--image=700x500", "--mode=iso", "--iso-value=300", "--transparent", "--ortho",
                               "--fov=90", "--eye=25,17,34", "--target=25,17,14"});
  EXPECT_NEAR(static_cast<double>(std::ranges::count(image.pixels, 255, &Rgba8::a)) / (3.14159 * 125 * 125),
              1, 0.01);
  EXPECT_EQ(image.at(0, 0).a, 0);
}

TEST_F(Render, ReachesTheLongestSideAndRefusesMore) {
  EXPECT_EQ(picture({"--image=16384x20", "--overlays=all"}).size, (ImageSize{16384, 20}));
  EXPECT_EQ(render(volume, "wide.png", {"--image=16385x20"}).status, 2);
}

TEST_F(Render, ATurntableGoesOnceRound) {
  const Image still = picture({"--image=64x48", "--view=-y"});
  ASSERT_EQ(render(volume, "turn.png", {"--image=64x48", "--view=-y", "--turntable=4"}).status, 0);
  EXPECT_TRUE(read_png(out / "turn_0000.png") == still);
  EXPECT_NEAR(axes_of(read_scene(out / "turn_0002.png").scene.camera).forward.y, -1, 1e-9);
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(out.path())), 5);
}

TEST_F(Render, FilmsHoldEveryFrameWhateverTheirName) {
  if (run({"sh", "-c", "command -v ffmpeg"}).status != 0) GTEST_SKIP() << "ffmpeg is not installed.";
  const Image still = picture({"--image=96x64"});
  for (const std::string name : {"-i pipe:%d $x.mp4", "turn.GIF"}) {
    const Outcome outcome = render(volume, name, {"--image=96x64", "--turntable=5"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const Scratch frames;
    run({"ffmpeg", "-i", "file:" + (out / name).string(), "-vsync", "0", frames / "%d.png"});
    EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(frames.path())), 5) << name;
    EXPECT_GT(psnr_db(read_png(frames / "1.png"), still), 33) << name;
  }
  EXPECT_EQ(render(volume, "odd.mp4", {"--image=65x49", "--turntable=2"}).status, 0);
}

TEST_F(Render, SaysWhatToDoWithoutFfmpeg) {
  const Outcome outcome = run(
      {"env", "PATH=" + scratch.path().string(), pitchlight_path(), "render", volume, "-o", out / "a.mp4"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("numbered PNG frames"));
  EXPECT_TRUE(is_empty(out.path()));
}

TEST_F(Render, AnInterruptLeavesNothing) {
  Background program({pitchlight_path(), "render", volume, "-o", out / "turn.png", "--turntable=9999"});
  wait_until("the first frame", [this] { return !is_empty(out.path()); });
  kill(program.pid(), SIGINT);
  EXPECT_THAT(program.finish().err, HasSubstr("Cancelled"));
  EXPECT_TRUE(is_empty(out.path()));
}

TEST_F(Render, BadInputIsNamedAndLeavesNothing) {
  const std::string several = scratch.write("two.json", R"([{"Name": "Ice", "RGBPoints": [0, 0, 0, 1]},
                                                             {"Name": "Fire", "RGBPoints": [0, 1, 0, 0]}])");
  const std::vector<std::tuple<Words, int, std::string>> cases{
      {{"--transfer=bones"}, 1, "ct-bone"},
      {{"--transfer=" + several}, 1, "Ice, Fire"},
      {{"--channel=1"}, 1, "hannel"},
      {{"--eye=1,2,3", "--target=1,2,3"}, 1, "eye and target"},
      {{"--background=255,0,0"}, 2, "from 0 to 1"},
      {{"--mode=xray"}, 2, "minip"}};
  for (const auto& [flags, status, message] : cases) {
    const Outcome outcome = render(volume, "a.png", flags);
    EXPECT_EQ(outcome.status, status) << flags[0];
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_EQ(render(volume, "a.jpg", {}).status, 2);
  EXPECT_THAT(render(volume, "no/folder.png", {}).err, HasSubstr("Cannot write"));
  EXPECT_TRUE(is_empty(out.path()));
}

TEST_F(Render, AsksForAVolumeThatHasMoved) {
  const Image first = picture({"--image=64x48"});
  const auto moved = ball::write(scratch, "moved");
  remove(volume);
  EXPECT_THAT(render(out / "picture.png", "again.png", {}).err, HasSubstr("--volume FILE"));
  ASSERT_EQ(render(out / "picture.png", "again.png", {"--volume", moved}).status, 0);
  EXPECT_TRUE(read_png(out / "again.png") == first);
}

}  // namespace
}  // namespace pitchlight::testing
