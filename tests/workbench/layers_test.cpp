#include <gmock/gmock.h>

#include "app/engine/export/overlays.hpp"
#include "app/engine/export/visibility.hpp"
#include "app/engine/measure/probing.hpp"
#include "app/engine/measure/slice_image.hpp"
#include "app/engine/measure/slices.hpp"
#include "app/engine/open/devices.hpp"
#include "app/session/looks.hpp"
#include "render/looks/first_scene.hpp"
#include "render/scene/layer_edits.hpp"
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
    Scene along = scene();
    along.camera = {{-20, 18, 14}, {20, 18, 14}};
    Film film(device);
    const auto found = pick(*renderer, document().lease, along, {1, 1}, {0, 0}, film);
    return found ? std::optional(found->x) : std::nullopt;
  }

  Rgba8 slice_at(glm::dvec3 world) {
    const ImageSize size{301, 211};
    const SliceShot shot(Pane::axial, {.crosshair = world}, document().info(), size);
    const glm::ivec2 pixel = project(shot.camera, size, world).value();
    return slice_image(*renderer, document().lease, scene(), shot).at(pixel.x, pixel.y);
  }

  std::string why() { return why_invisible(*renderer, document().lease, scene(), {120, 90}); }

  std::string legend(ImageSize size = {800, 600}) {
    scene().annotations.overlays = {.colour_bar = true};
    std::string words;
    for (const Shape& shape : overlays_of(scene(), document().info(), size, legend_of(document().lease))) {
      if (const auto* lettering = std::get_if<Lettering>(&shape)) words += lettering->text + ";";
    }
    return words;
  }

  Scratch scratch;
  std::shared_ptr<const Device> device = choose_device();
  std::unique_ptr<Renderer> renderer = device->make_renderer();
  Session session{std::make_shared<VoxelCache>(device), scratch / "state", [] {}};
};

TEST_F(Layers, ChannelsArePickedProbedAndSliced) {
  open(write_channels(scratch, 3));
  EXPECT_THAT(probe_line(document().lease, scene(), centres[1]), EndsWith("ch0 = 0   ch1 = 2000   ch2 = 0"));
  const Rgba8 sliced = slice_at(centres[1]);
  EXPECT_LT(
      glm::distance(glm::dvec3(sliced.r, sliced.g, sliced.b), 255.0 * tint_of(scene().layers.at(1).transfer)),
      1);
  EXPECT_NEAR(picked_x().value(), centres[0].x - radius, 2);
  scene().layers.at(0).visible = scene().layers.at(1).visible = false;
  EXPECT_NEAR(picked_x().value(), centres[2].x - radius, 2);
  EXPECT_EQ(slice_at(centres[1]), (Rgba8{0, 0, 0, 255}));
  EXPECT_THAT(legend(), EndsWith("Channel 2;"));
  EXPECT_EQ(why(), "");
  scene().layers.at(2).visible = false;
  EXPECT_FALSE(picked_x());
  EXPECT_THAT(why(), HasSubstr("Every channel is hidden"));
}

TEST_F(Layers, ChoosingAChannelToEditOrTryingAProjectionLosesNothing) {
  open(write_channels(scratch, 3));
  scene().layers.at(2).transfer.opacities.back().opacity = 0.9;
  const Scene before = scene();
  document().edited_channel = 2;
  document().set_mode(RenderMode::mip);
  for (const Layer& layer : scene().layers) {
    EXPECT_FALSE(layer.transfer.lighting.shade);
    EXPECT_EQ(tint_of(layer.transfer), tint_of(before.layers.at(layer.channel).transfer));
  }
  document().set_mode(RenderMode::cinematic);
  for (const Layer& layer : scene().layers)
    EXPECT_EQ(layer.transfer, before.layers.at(layer.channel).transfer);
  remove_channel(scene(), 2);
  add_channel(document(), 2);
  finish();
  EXPECT_EQ(tint_of(scene().layers.at(2).transfer), tint_of(before.layers[2].transfer));
  EXPECT_NE(document().lease.find({0, 2}), nullptr);
}

TEST_F(Layers, ColoursAreProbedAndSlicedAsThemselves) {
  open(write_rgb(scratch));
  EXPECT_THAT(probe_line(document().lease, scene(), centres[2]), EndsWith("R = 0   G = 0   B = 65535"));
  EXPECT_EQ(slice_at(centres[2]), (Rgba8{0, 0, 255, 255}));
  scene().crop.low.x = 15.0 / 44;
  finish();
  EXPECT_NEAR(picked_x().value(), centres[1].x - radius, 1.5);
}

TEST_F(Layers, LabelsOnAnotherGridArePickedProbedAndSliced) {
  open_labelled_scan();
  open(scratch.write("names.txt", "17 Heart 255 0 0\n99 Absent 0 0 0\n"));
  EXPECT_THAT(probe_line(document().lease, scene(), centres[1]), EndsWith("= 1100   Heart (17)"));
  EXPECT_THAT(probe_line(document().lease, scene(), centres[2]), EndsWith("Label 2035"));
  EXPECT_THAT(probe_line(document().lease, scene(), {15, 18, 14}), EndsWith("= 1000"));
  EXPECT_THAT(legend(), EndsWith("Label 3;Heart;Label 2035;"));
  EXPECT_THAT(legend({800, 120}), EndsWith("Label 3;and 2 more;"));

  const Rgba8 washed = slice_at(centres[1]);
  EXPECT_GT(washed.r, washed.g + 50);
  EXPECT_GT(washed.g, 50);
  set_label(scene().layers.back().labels, 3, &Label::visible, false);
  EXPECT_EQ(slice_at(centres[0]).r, slice_at(centres[0]).b);
  for (const RenderMode mode : {RenderMode::dvr, RenderMode::mip}) {
    document().set_mode(mode);
    EXPECT_THAT(probe_line(document().lease, scene(), {picked_x().value(), 18, 14}), EndsWith("Heart (17)"));
  }
}

TEST_F(Layers, IdsThatADoubleCannotTellApartStayApart) {
  constexpr LabelId first = 864691135012345677;
  open(scratch.write("neurons.nrrd",
                     "NRRD0004\ntype: uint64\ndimension: 3\nsizes: 3 1 1\nencoding: "
                     "text\n\n864691135012345678 0 864691135012345677\n"));
  set_look(session, Look::labels);
  finish();
  EXPECT_THAT(document().lease.label_ids(), ::testing::ElementsAre(first, first + 1));
  EXPECT_THAT(probe_line(document().lease, scene(), {0, 0, 0}), EndsWith("Label 864691135012345678"));
}

TEST_F(Layers, ChannelsThatASegmentationLosesAreMentioned) {
  open_labelled_scan();
  EXPECT_TRUE(document().notes().empty());
  open_segmentation(session, write_rgb(scratch));
  finish();
  EXPECT_THAT(document().notes().at(0), HasSubstr("has 3 channels. Only the first"));
}

TEST_F(Layers, AnUntouchedScanTurnsToGlassWhileItHasLabels) {
  open(write_scan(scratch));
  const TransferFunction solid = scene().layers[0].transfer;
  open_segmentation(session, write_labels(scratch));
  finish();
  EXPECT_LT(scene().layers[0].transfer.opacity_at(1100), solid.opacity_at(1100) / 5);
  scene().layers[0].visible = false;
  close_segmentation(document());
  finish();
  EXPECT_TRUE(scene().layers[0].visible);
  EXPECT_EQ(scene().layers[0].transfer, solid);

  scene().layers[0].transfer.opacities.back().opacity = 0.123;
  const TransferFunction edited = scene().layers[0].transfer;
  open_segmentation(session, write_labels(scratch));
  finish();
  EXPECT_EQ(scene().layers[0].transfer, edited);
}

TEST_F(Layers, HiddenLabelsAndDarknessAreExplained) {
  open(write_labels(scratch));
  set_look(session, Look::labels);
  finish();
  EXPECT_EQ(why(), "");
  scene().mode = RenderMode::cinematic;
  scene().light.key_strength = scene().light.sky_strength = 0;
  EXPECT_THAT(why(), HasSubstr("too little light"));
  set_all_visible(scene().layers.back().labels, false);
  EXPECT_THAT(why(), HasSubstr("Every label in the volume is hidden"));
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
  EXPECT_EQ(scene.layers[0].channel, 1U);
  EXPECT_EQ(scene.layers.size(), 1U);
  EXPECT_EQ(scene.layers[0].transfer, first_scene(tensor.info, tensor.values(1)).layers[0].transfer);
}

TEST(FirstLayers, FractionsAreNoLabelIds) {
  const SampledVolume map{{.name = "odds.nii"}, [](std::uint64_t) { return ValueSample{{0, 0.25, 1}}; }};
  Scene scene;
  EXPECT_THAT([&] { show_as(scene, map, Look::labels); },
              ::testing::ThrowsMessage<InputError>(HasSubstr("0.25")));
  EXPECT_TRUE(scene == Scene());
}

}  // namespace
}  // namespace pitchlight::testing
