#include <gmock/gmock.h>

#include "app/workbench/looks.hpp"
#include "app/workbench/overlays.hpp"
#include "app/workbench/probing.hpp"
#include "app/workbench/slice_image.hpp"
#include "app/workbench/slices.hpp"
#include "app/workbench/visibility.hpp"
#include "render/first_scene.hpp"
#include "render/layer_edits.hpp"
#include "tests/support/background.hpp"
#include "tests/support/layer_files.hpp"

namespace pitchlight::testing {
namespace {

using namespace three_balls;
using ::testing::EndsWith;
using ::testing::HasSubstr;

class Layers : public ::testing::Test {
 protected:
  void finish() {
    wait_until("the load", [this] { return session.update(false), !session.load_status(); });
  }
  void open(const std::filesystem::path& path) {
    open_any_file(session, path);
    finish();
  }
  void open_labelled_scan() {
    open(write_scan(scratch));
    open_segmentation(session, write_labels(scratch));
    finish();
  }
  Document& document() { return *session.document(); }
  Scene& scene() { return document().scene; }

  // Along the row of balls, from the first.
  std::optional<double> picked_x() {
    const auto found = pick(*document().volume, scene(), {{-20, 18, 14}, {1, 0, 0}});
    return found ? std::optional(found->x) : std::nullopt;
  }

  Rgba8 slice_at(glm::dvec3 world) {
    const ImageSize size{301, 211};
    const Camera camera =
        slice_camera(slice_frames(document().info())[0], document().info(), world, {}, size);
    const glm::ivec2 pixel = project(camera, size, world).value();
    return slice_image(*document().volume, scene(), camera, size).at(pixel.x, pixel.y);
  }

  std::string why() {
    return why_invisible(*document().volume->backend, document().info(), scene(), {120, 90},
                         document().volume->label_ids);
  }

  std::string legend(ImageSize size = {800, 600}) {
    scene().annotations.overlays = {.colour_bar = true};
    std::string words;
    for (const Shape& shape : overlays_of(scene(), document().info(), document().data_range(), size,
                                          document().volume->label_ids)) {
      if (const auto* lettering = std::get_if<Lettering>(&shape)) words += lettering->text + ";";
    }
    return words;
  }

  Scratch scratch;
  Session session{Machine(), scratch / "state", [] {}};
};

TEST_F(Layers, ChannelsArePickedProbedAndSliced) {
  open(write_channels(scratch, 3));
  EXPECT_THAT(probe_line(document(), centres[1]), EndsWith("ch0 = 0   ch1 = 2000   ch2 = 0"));
  EXPECT_EQ(slice_at(centres[1]), to_rgba8(tint_of(transfer_of(scene(), 1))));
  EXPECT_NEAR(picked_x().value(), centres[0].x - radius, 2);
  visibility_of(scene(), 0) = visibility_of(scene(), 1) = false;
  EXPECT_NEAR(picked_x().value(), centres[2].x - radius, 2);
  EXPECT_EQ(slice_at(centres[1]), (Rgba8{0, 0, 0, 255}));
  EXPECT_THAT(legend(), EndsWith("Channel 2;"));
  EXPECT_EQ(why(), "");
  visibility_of(scene(), 2) = false;
  EXPECT_FALSE(picked_x());
  EXPECT_THAT(why(), HasSubstr("Every channel is hidden"));
}

TEST_F(Layers, ChoosingAChannelToEditOrTryingAProjectionLosesNothing) {
  open(write_channels(scratch, 3));
  transfer_of(scene(), 2).opacities.back().opacity = 0.9;
  const std::vector<Channel> before = channels_of(scene());
  select_channel(scene(), 2);
  finish();
  EXPECT_TRUE(channels_of(scene()) == before);
  document().set_mode(RenderMode::mip);
  for (const Channel& channel : channels_of(scene())) {
    EXPECT_FALSE(channel.transfer.lighting.shade);
    EXPECT_EQ(tint_of(channel.transfer), tint_of(before.at(channel.index).transfer));
  }
  document().set_mode(RenderMode::cinematic);
  EXPECT_TRUE(channels_of(scene()) == before);
  remove_channel(scene(), 2);
  add_channel(document(), 2);
  finish();
  EXPECT_EQ(tint_of(transfer_of(scene(), 2)), tint_of(before[2].transfer));
  EXPECT_NE(document().volume->channel(2), nullptr);
}

TEST_F(Layers, ColoursAreProbedAndSlicedAsThemselves) {
  open(write_rgb(scratch));
  EXPECT_THAT(probe_line(document(), centres[2]), EndsWith("R = 0   G = 0   B = 65535"));
  EXPECT_EQ(slice_at(centres[2]), (Rgba8{0, 0, 255, 255}));
  scene().crop.low.x = 15.0 / 44;
  finish();
  EXPECT_NEAR(picked_x().value(), centres[1].x - radius, 1.5);
}

TEST_F(Layers, LabelsOnAnotherGridArePickedProbedAndSliced) {
  open_labelled_scan();
  open(scratch.write("names.txt", "17 Heart 255 0 0\n99 Absent 0 0 0\n"));
  EXPECT_THAT(probe_line(document(), centres[1]), EndsWith("= 1100   Heart (17)"));
  EXPECT_THAT(probe_line(document(), centres[2]), EndsWith("Label 2035"));
  EXPECT_THAT(probe_line(document(), {15, 18, 14}), EndsWith("= 1000"));
  EXPECT_THAT(legend(), EndsWith("Label 3;Heart;Label 2035;"));
  EXPECT_THAT(legend({800, 120}), EndsWith("Label 3;and 2 more;"));

  const Rgba8 washed = slice_at(centres[1]);
  EXPECT_GT(washed.r, washed.g + 50);
  EXPECT_GT(washed.g, 50);
  listed_label(scene().labels, 3).visible = false;
  EXPECT_EQ(slice_at(centres[0]).r, slice_at(centres[0]).b);
  for (const RenderMode mode : {RenderMode::dvr, RenderMode::mip}) {
    document().set_mode(mode);
    EXPECT_THAT(probe_line(document(), {picked_x().value(), 18, 14}), EndsWith("Heart (17)"));
  }
}

TEST_F(Layers, ChannelsThatASegmentationLosesAreMentioned) {
  open_labelled_scan();
  EXPECT_FALSE(session.notice);
  open_segmentation(session, write_rgb(scratch));
  finish();
  EXPECT_THAT(session.notice.value().text, HasSubstr("has 3 channels. Only the first"));
}

TEST_F(Layers, AnUntouchedScanTurnsToGlassWhileItHasLabels) {
  open(write_scan(scratch));
  const TransferFunction solid = scene().transfer;
  open_segmentation(session, write_labels(scratch));
  finish();
  EXPECT_LT(scene().transfer.opacity_at(1000), solid.opacity_at(1000) / 5);
  scene().visible = false;
  session.close_labels();
  finish();
  EXPECT_TRUE(scene().visible);
  EXPECT_EQ(scene().transfer, solid);

  scene().transfer.opacities.back().opacity = 0.123;
  const TransferFunction edited = scene().transfer;
  open_segmentation(session, write_labels(scratch));
  finish();
  EXPECT_EQ(scene().transfer, edited);
}

TEST_F(Layers, HiddenLabelsAndDarknessAreExplained) {
  open(write_labels(scratch));
  set_colouring(session, Colouring::labels);
  finish();
  EXPECT_EQ(why(), "");
  scene().mode = RenderMode::cinematic;
  scene().light.key_strength = scene().light.sky_strength = 0;
  EXPECT_THAT(why(), HasSubstr("too little light"));
  set_all_visible(scene().labels, false);
  EXPECT_THAT(why(), HasSubstr("Every label is hidden"));
}

TEST_F(Layers, ABadTableChangesNothing) {
  open_labelled_scan();
  const Scene before = scene();
  open(scratch.write("names.csv", "3,Lung\nHeart,17\n"));
  EXPECT_THAT(session.notice.value().text, HasSubstr("line 2"));
  EXPECT_TRUE(scene() == before);
}

TEST(FirstLayers, ATensorOpensAsItsFirstComponentThatVaries) {
  const SampledVolume tensor{{.size = {3, 4, 5}, .channels = 7}, [](std::uint64_t channel) {
                               if (channel == 0) return ValueSample{{1, 1, 1}};
                               return channel == 2 ? ValueSample{{-1, 0, 1}} : ValueSample{{0, 1, 2}};
                             }};
  Scene scene = first_scene(tensor.info, tensor.values(0));
  show_whole_file(scene, tensor);
  EXPECT_EQ(scene.selection.channel, 1U);
  EXPECT_TRUE(scene.other_channels.empty());
  EXPECT_EQ(scene.transfer, first_scene(tensor.info, tensor.values(1)).transfer);
}

TEST(FirstLayers, FractionsAreNoLabelIds) {
  const SampledVolume map{{.name = "odds.nii"}, [](std::uint64_t) { return ValueSample{{0, 0.25, 1}}; }};
  Scene scene;
  EXPECT_THAT([&] { show_as(scene, map, Colouring::labels); },
              ::testing::ThrowsMessage<InputError>(HasSubstr("0.25")));
  EXPECT_TRUE(scene == Scene());
}

}  // namespace
}  // namespace pitchlight::testing
