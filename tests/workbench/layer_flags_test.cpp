#include <gmock/gmock.h>

#include "io/picture/png.hpp"
#include "io/scene/scene_file.hpp"
#include "render/scene/layer_edits.hpp"
#include "render/scene/transfer_edits.hpp"
#include "tests/support/layer_files.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/program.hpp"

namespace pitchlight::testing {
namespace {

using namespace three_balls;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Words = std::vector<std::string>;

constexpr glm::dvec3 red{1, 0, 0}, green{0, 1, 0}, blue{0, 0, 1};

class LayerFlags : public ::testing::Test {
 protected:
  Outcome attempt(const std::filesystem::path& file, Words flags) {
    flags.insert(flags.begin(), {"render", file, "-o", out, "--image=121x91", "--view=anterior"});
    return run_pitchlight(flags);
  }

  Scene render(const std::filesystem::path& file, const Words& flags = {}) {
    const Outcome outcome = attempt(file, flags);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, ::testing::Not(HasSubstr("pitchlight:")));
    return read_scene(out).scene;
  }

  // Which of the three colours the last picture has.
  std::string seen() {
    const Image image = read_png(out);
    const auto mark = [&](glm::dvec3 colour, const char* letter) {
      return pixels_of_hue(image, colour) > 40 ? letter : "";
    };
    return std::string(mark(red, "r")) + mark(green, "g") + mark(blue, "b");
  }

  Scratch scratch;
  std::filesystem::path out = scratch / "out.png";
};

std::vector<std::uint64_t> indices_of(const Scene& scene) {
  std::vector<std::uint64_t> indices;
  indices.reserve(scene.layers.size());
  for (const Layer& channel : scene.layers) indices.push_back(channel.channel);
  return indices;
}

TEST_F(LayerFlags, ALabelMapOpensAsLabelsUnlessAFlagNeedsItsValues) {
  const std::filesystem::path labels = write_labels(scratch);
  EXPECT_EQ(render(labels).layers[0].look, Look::labels);
  for (const char* flag : {"--transfer=fire", "--mode=max", "--iso-value=2", "--show-as=values"})
    EXPECT_EQ(render(labels, {flag}).layers[0].look, Look::values) << flag;
}

TEST_F(LayerFlags, ChannelsOpenTogetherEachFittedAndInItsOwnColour) {
  const Scene scene = render(write_channels(scratch, 5));
  ASSERT_THAT(indices_of(scene), ElementsAre(0, 1, 2, 3, 4));
  for (const Layer& channel : scene.layers)
    EXPECT_NEAR(window_of(channel.transfer).high, 1000.0 * static_cast<double>(channel.channel + 1), 50);
  const Scene three = render(write_channels(scratch, 3));
  for (const Layer& channel : three.layers)
    EXPECT_GT(pixels_of_hue(read_png(out), tint_of(channel.transfer)), 40) << channel.channel;
}

TEST_F(LayerFlags, ChooseChannelsAndTheirLooks) {
  const auto file = write_channels(scratch, 5);
  EXPECT_THAT(indices_of(render(file, {"--channel=4"})), ElementsAre(4));
  for (const char* mode : {"--mode=mip", "--mode=dvr"}) {
    const Scene scene = render(
        file, {"--show-channels=4,2", "--channel-colours=red,#0000FF", "--channel-windows=,100:2000", mode});
    EXPECT_EQ(scene.layers[0].channel, 4U);
    EXPECT_NEAR(window_of(scene.layers.at(1).transfer).high, 2000, 1e-6);
    EXPECT_EQ(seen(), "rb") << mode;
  }
  // Flags over a scene change only what they name.
  std::filesystem::copy(out, scratch / "two.png");
  render(scratch / "two.png", {"--channel=2"});
  EXPECT_EQ(seen(), "b");
}

TEST_F(LayerFlags, ColoursOpenAsThemselves) {
  EXPECT_EQ(render(write_rgb(scratch)).layers[0].look, Look::rgb);
  EXPECT_EQ(seen(), "rgb");
  EXPECT_THAT(indices_of(render(write_rgb(scratch), {"--show-as=values"})), ElementsAre(0, 1, 2));
  EXPECT_EQ(seen(), "rgb");
  render(write_channels(scratch, 3), {"--show-as=rgb"});
  EXPECT_THAT(seen(), HasSubstr("gb"));  // Its red is dim.
}

TEST_F(LayerFlags, LabelsShowAloneAndThroughTheirScan) {
  const auto labels = write_labels(scratch);
  scratch.write("labels.tsv",
                "index\tname\tcolor\n3\tLeft lung\t#ff0000\n17\tHeart\t#00ff00\n2035\tLiver\t#0000ff\n");
  render(labels, {"--show-as=labels"});
  EXPECT_EQ(seen(), "rgb");
  render(labels, {"--show-as=labels", "--show-labels=left_lung,2000-2100"});
  EXPECT_EQ(seen(), "rb");
  const Scene scene = render(write_scan(scratch), {"--labels", labels, "--hide-labels=Liver",
                                                   "--label-names=17=Cor", "--label-colours=cor=blue"});
  EXPECT_EQ(seen(), "rb");
  EXPECT_EQ(scene.layers.back().labels.label(17).name, "Cor");
  std::filesystem::copy(out, scratch / "over.png");
  render(scratch / "over.png");
  EXPECT_TRUE(read_png(out) == read_png(scratch / "over.png"));
  render(scratch / "over.png", {"--no-labels"});
  EXPECT_FALSE(has_segmentation(read_scene(out).scene));
}

TEST_F(LayerFlags, ASlicerSegmentationOpensAsLabelsWithItsNamesAndColours) {
  const auto with_segments = [](std::string file) {
    return file.insert(file.find("\n\n"),
                       "\nSegment0_Name:=Left lung\nSegment0_LabelValue:=3\nSegment0_Color:=1 0 0"
                       "\nSegment1_Name:=Heart\nSegment1_LabelValue:=17\nSegment1_Color:=0 1 0"
                       "\nSegment2_Name:=Liver\nSegment2_LabelValue:=2035\nSegment2_Color:=0 0 1");
  };
  const auto segmentation = scratch.write("Organs.SEG.nrrd", with_segments(read_file(write_labels(scratch))));
  EXPECT_EQ(render(segmentation).layers[0].look, Look::labels);
  EXPECT_EQ(seen(), "rgb");
  render(write_scan(scratch), {"--labels", segmentation, "--hide-labels=heart"});
  EXPECT_EQ(seen(), "rb");
  // Other programs copy Slicer's fields into files that they make from a segmentation.
  const auto smoothed = scratch.write("smoothed.nrrd", with_segments(read_file(write_scan(scratch))));
  EXPECT_EQ(render(smoothed).layers[0].look, Look::values);
}

TEST_F(LayerFlags, ChannelsThatASegmentationLosesAreMentioned) {
  const Outcome outcome = attempt(write_scan(scratch), {"--labels", write_rgb(scratch)});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("has 3 channels. Only the first"));
}

TEST_F(LayerFlags, AnAddedVolumeIsKeptInThePictureAndShownBesideItsScan) {
  const Scene scene =
      render(write_scan(scratch),
             {"--add", write_channels(scratch, 2), "--add-channel=1", "--add-colour=green",
              "--add-window=500:2000", "--add-gamma=0.8", "--add-shift=0,0,2", "--add-turn=0,0,5"});
  const Layer& added = scene.layers.at(1);
  EXPECT_TRUE(added.placement == (Placement{.turn = {0, 0, 5}, .shift = {0, 0, 2}}));
  EXPECT_EQ(added.gamma, 0.8);
  EXPECT_EQ(seen(), "g");
  std::filesystem::copy(out, scratch / "both.png");
  render(scratch / "both.png");
  EXPECT_TRUE(read_png(out) == read_png(scratch / "both.png"));

  render(scratch / "both.png", {"--slice=coronal"});
  EXPECT_EQ(seen(), "g");
  render(scratch / "both.png", {"--side-by-side", "--mode=mip"});
  Image left = read_png(out);
  const long all = pixels_of_hue(left, green);
  for (int y = 0; y < left.size.height; ++y) std::fill_n(&left.at(60, y), 61, Rgba8{});
  EXPECT_GT(all, 20);
  EXPECT_EQ(pixels_of_hue(left, green), 0);
  EXPECT_EQ(render(scratch / "both.png", {"--no-added"}).layers.size(), 1U);
}

TEST_F(LayerFlags, EveryLightFlagReachesTheScene) {
  const Scene scene =
      render(write_scan(scratch),
             {"--mode=cinematic", "--samples=2", "--seed=9", "--bounces=3", "--gloss=0.25", "--exposure",
              "-1.5", "--tone-map=none", "--shadows", "--occlusion", "--key-direction", "-70,10",
              "--key-strength=2", "--key-width=5", "--key-colour=red", "--sky-strength=0.5",
              "--sky-colour=0,1,0", "--ground-colour=#0000ff"});
  EXPECT_TRUE(scene.light == (Light{true, true, -70, 10, 2, red, 5, 0.5, green, blue}));
  EXPECT_TRUE(scene.cinematic == (Cinematic{2, 9, 3, 0.25, -1.5, ToneMap::none}));
  std::filesystem::copy(out, scratch / "lit.png");
  const Light light = render(scratch / "lit.png", {"--no-shadows"}).light;
  EXPECT_TRUE(!light.shadows && light.occlusion);
}

TEST_F(LayerFlags, MistakesAreNamedAndWriteNothing) {
  const std::string two = write_channels(scratch, 2), labels = write_labels(scratch);
  const std::vector<std::tuple<Words, int, std::string>> cases{
      {{"--show-channels=0,2"}, 1, "channel 2"},
      {{"--show-channels=1,1"}, 1, "named twice"},
      {{"--show-channels=0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16"}, 2, "at most 16"},
      {{"--add-colour=red"}, 2, "after the --add"},
      {{"--add", labels, "--add-shift=900,0,0"}, 1, "overlap"},
      {{"--show-channels=0", "--side-by-side"}, 1, "two layers"},
      {{"--channel-colours=red,green,blue"}, 1, "3 entries"},
      {{"--channel-colours=1,0,0"}, 2, "such as green"},
      {{"--channel-windows=9:1"}, 2, "rising"},
      {{"--show-as=rgb"}, 1, "three channels"},
      {{"--hide-labels=3"}, 2, "--labels FILE"},
      {{"--labels", labels, "--show-labels=spleen"}, 1, "No label is named \"spleen\""},
      {{"--labels", labels, "--show-as=labels"}, 2, "itself shown as labels"},
      {{"--labels", labels, "--label-opacity=50"}, 2, "from 0 to 1"},
      {{"--samples=0"}, 2, "from 1 to 65536"},
      {{"--key-direction=0,120"}, 2, "elevation"}};
  for (const auto& [flags, status, message] : cases) {
    const Outcome outcome = attempt(two, flags);
    EXPECT_EQ(outcome.status, status) << flags.back();
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_FALSE(exists(out));
  }
}

}  // namespace
}  // namespace pitchlight::testing
