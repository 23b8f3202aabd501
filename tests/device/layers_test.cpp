#include <glm/exponential.hpp>

#include "tests/device/stack.hpp"
#include "tests/support/modes.hpp"
#include "tests/support/pictures.hpp"

namespace pitchlight {
namespace {

using namespace testing::layered;
using testing::field_volume;
using testing::pictures_match;

using Layers = testing::EachDevice;

TEST_P(Layers, FourChannelsInOnePlaceAddTheirExtinctions) {
  Stack stack(device, {.size = size, .type = VoxelType::int16}, std::vector(4, constant(100)));
  Scene scene = from_above(30, 20, stain(red, 0.01));
  scene.layers.insert(scene.layers.end(), {channel(1, stain(green, 0.02)), channel(2, stain(blue, 0.005)),
                                           channel(3, stain(blue, 0.005))});
  const glm::dvec3 depths = -36.0 * glm::log(glm::dvec3(0.99, 0.98, 0.995 * 0.995));
  const double total = depths.r + depths.g + depths.b;
  expect_near(stack.pixel(scene), {depths / total, 1 - std::exp(-total)});

  scene.mode = RenderMode::cinematic;
  scene.cinematic = {.samples = 20000, .bounces = 1};
  EXPECT_NEAR(stack.pixel(scene).a, 1 - std::exp(-total), 0.012);

  scene.mode = RenderMode::dvr;
  scene.layers[0].visible = scene.layers[2].visible = scene.layers[3].visible = false;
  expect_near(stack.pixel(scene), {green, 1 - std::pow(0.98, 36)});
}

TEST_P(Layers, TheNearerChannelHidesTheFartherAndProjectionsMix) {
  Stack stack(
      device, {.size = size, .type = VoxelType::float32},
      {[](glm::dvec3 at) { return at.z < 10 ? 100 : 0; }, [](glm::dvec3 at) { return at.z > 25 ? 100 : 0; }});
  Scene scene = from_above(30, 20, stain(red, 1));
  scene.layers.push_back(channel(1, stain(green, 1)));
  expect_near(stack.pixel(scene), {green, 1});
  scene.camera.eye.z = -100;
  expect_near(stack.pixel(scene), {red, 1});
  scene.mode = RenderMode::mip;
  expect_near(stack.pixel(scene), {(red + green) * std::sqrt(0.5), 1});
}

TEST_P(Layers, SixteenChannelsAreAllDrawnAndTheirProjectionDoesNotBurnOut) {
  std::vector<testing::Field> fields;
  Scene scene = from_above(30, 20);
  scene.layers.clear();
  for (std::uint64_t i = 0; i < most_channels; ++i) {
    // Each has a stripe of its own, and they share the far side.
    fields.emplace_back([own = static_cast<double>(i)](glm::dvec3 at) {
      return at.y > 40 || std::floor(at.x / 3) == own ? 100 : 0;
    });
    const double share = static_cast<double>(i) / (most_channels - 1);
    scene.layers.push_back(channel(i, stain({1 - share, share, i % 2}, 0.01)));
  }
  Stack stack(device, {.size = size}, fields);
  for (const Layer& layer : scene.layers) {
    scene.camera = from_above(3.0 * static_cast<double>(layer.channel) + 1, 20).camera;
    expect_near(stack.pixel(scene), {layer.transfer.colours[0].colour, 1 - std::pow(0.99, 36)});
  }
  scene.camera = from_above(30, 48).camera;
  expect_near(stack.pixel(scene), {0.5, 0.5, 0.5, 1 - std::pow(0.99, 16 * 36)});

  scene.mode = RenderMode::mip;
  for (Layer& layer : scene.layers) layer.transfer.opacities[1].opacity = 1;
  const glm::dvec4 mixed = stack.pixel(scene);
  EXPECT_LT(std::min({mixed.r, mixed.g, mixed.b}), 0.85);
  EXPECT_GT(std::max({mixed.r, mixed.g, mixed.b}), 0.6);
}

TEST_P(Layers, GammaBendsTheValuesBetweenTheMinimumAndTheMaximum) {
  Stack stack(device, {.size = size}, {constant(25)});
  Scene scene = from_above(30, 20, stain(red, 1));
  scene.mode = RenderMode::mip;
  for (const double gamma : {1.0, 0.5, 2.0}) {
    scene.layers[0].gamma = gamma;
    EXPECT_NEAR(stack.pixel(scene).a, std::pow(0.25, gamma), 0.01) << gamma;
  }
}

TEST_P(Layers, AChannelBesideAnEmptyOneLooksAsItDoesAlone) {
  const VolumeInfo info{.size = size, .type = VoxelType::uint16, .index_to_world = scaling({1, 0.8, 1.7})};
  Stack stack(device, info, {testing::blobs(size), constant(0)});
  for (int variant = 0; variant < 4; ++variant) {
    Scene scene = testing::blob_scene(info);
    scene.light.shadows = variant == 1;
    if (variant == 2) scene.layers[0].transfer.gradient_opacities = {{0, 0.2}, {60, 1}};
    if (variant == 3) scene.clip = {true, scene.camera.target, {0.5, -1, 1}};
    const Image alone = stack.picture(scene);
    EXPECT_GT(testing::coverage(alone), 0.05);
    scene.layers.push_back(channel(1, stain(green, 1)));
    EXPECT_TRUE(pictures_match(alone, stack.picture(scene), 45)) << variant;
  }
}

TEST_P(Layers, RgbKeepsItsColoursAndAlphaGivesOpacity) {
  const std::vector<testing::Field> primaries{constant(51), constant(204), constant(102)};
  Scene scene = from_above(30, 20, {.opacities = {{0, 0}, {255, 0.05}}, .lighting = {.shade = false}});
  scene.layers[0].look = Look::rgb;
  Stack rgb(device, {.size = size}, primaries);
  expect_near(rgb.pixel(scene), {0.2, 0.8, 0.4, 1 - std::pow(0.96, 36)});

  Stack rgba(device, {.size = size}, {primaries[0], primaries[1], primaries[2], constant(51)});
  expect_near(rgba.pixel(scene), {0.2, 0.8, 0.4, 1 - std::pow(0.99, 36)});

  scene.mode = RenderMode::mip;
  expect_near(testing::mean_of(rgb.picture(scene)), {0.2, 0.8, 0.4, 1});
}

TEST_P(Layers, NoIdAppearsBetweenTwoLabels) {
  for (const auto& [type, far_id] : {std::pair<VoxelType, LabelId>(VoxelType::uint8, 255),
                                     {VoxelType::int16, 32767},
                                     {VoxelType::uint16, 65535},
                                     {VoxelType::int32, 614454277},
                                     {VoxelType::float64, 4503599627370497}}) {
    const VolumeInfo info{.size = size, .type = type};
    Stack stack(device, info, {[id = far_id](glm::dvec3 at) {
                  return at.z > 20 ? 0 : at.x + at.y < 55 ? 3 : static_cast<double>(id);
                }});
    Scene scene{.camera = default_camera(info), .layers = {{.transfer = stain(red, 0)}}};
    scene.layers[0].look = Look::labels;
    // Any other id would show in a colour of its own, which has some green.
    scene.layers[0].labels.listed = {{3, "", red}, {far_id, "", blue}};
    const Image picture = stack.picture(scene);
    EXPECT_GT(testing::mean_of(picture).r, 0.02);
    EXPECT_GT(testing::mean_of(picture).b, 0.02);
    EXPECT_EQ(testing::mean_of(picture).g, 0) << name_of(type);
  }
}

TEST_P(Layers, LabelsLieWhereTheirOwnMatrixPutsThem) {
  Stack stack(device, {.size = size, .type = VoxelType::uint16}, {constant(100)});
  // Mirrored, permuted and coarser: voxel (i, j, k) is at (50 - 4k, 10 + 2i, 8 + 3j).
  const glm::dmat4 placed({0, 2, 0, 0}, {0, 0, 3, 0}, {-4, 0, 0, 0}, {50, 10, 8, 1});
  stack.sources.push_back(field_volume({.size = {11, 7, 9}, .index_to_world = placed}, [](glm::dvec3 at) {
    return at.x == 4 && at.z == 2 ? (at.y > 3 ? 7 : 9) : 0;
  }));
  const auto at = [&](double x, double y, const LabelLook& look, RenderMode mode = RenderMode::dvr) {
    Scene scene = from_above(x, y);
    scene.layers.push_back(segmentation(look));
    scene.mode = mode;
    scene.cinematic = {.samples = 8000, .bounces = 1};
    return stack.pixel(scene);
  };
  const LabelLook look{.listed = {{7, "", green}}};
  for (const RenderMode mode : {RenderMode::dvr, RenderMode::mip}) {
    expect_near(at(43.8, 18.8, look, mode), {green, 1});
    expect_near(at(40.2, 17.2, look, mode), {green, 1});
  }
  EXPECT_EQ(at(42, 18, look, RenderMode::cinematic).a, 1);
  for (const RenderMode mode : {RenderMode::dvr, RenderMode::cinematic}) {
    EXPECT_EQ(at(44.2, 18, look, mode).a, 0);
    EXPECT_EQ(at(42, 16.8, look, mode).a, 0);
  }
  expect_near(at(42, 18, {.listed = {{7, "", green, false}}}), {look.label(9).colour, 1});
  EXPECT_EQ(at(42, 18, {.listed = {{7, "", green, false}}, .unlisted_visible = false}).a, 0);
  // Seven label voxels of length 3, which is also their mean spacing.
  EXPECT_NEAR(at(42, 18, {.opacity = 0.1}).a, 1 - std::pow(0.9, 7), 0.04);
  EXPECT_NEAR(at(42, 18, {.opacity = 0.1}, RenderMode::cinematic).a, 1 - std::pow(0.9, 7), 0.02);
}

TEST_P(Layers, ALabelIsLitByItsOwnNormal) {
  const VolumeInfo info{.size = size};
  Stack stack(device, info, {[](glm::dvec3 at) { return at.x + at.z < 50 ? 1 : 0; }});
  Scene scene = from_above(30.3, 20, {});
  scene.layers[0].look = Look::labels;
  scene.layers[0].labels.listed = {{1, "", red}};
  EXPECT_NEAR(stack.pixel(scene).r, 0.3 + 0.7 * std::sqrt(0.5), 0.03);
}

TEST_P(Layers, AMaskWithNoGeometryTakesTheScansGrid) {
  glm::dmat4 placed = scaling({0.2, 0.2, 1.5});
  placed[3] = {100, 50, 0, 1};
  Stack stack(device, {.size = size, .index_to_world = placed}, {constant(0)});
  stack.sources.push_back(field_volume({.size = size}, [](glm::dvec3 at) { return at.x > 40 ? 1 : 0; }));
  for (const auto& [x, alpha] : {std::pair(108.2, 1.0), {107.9, 0.0}}) {
    Scene scene = from_above(x, 55);
    scene.layers.push_back(segmentation());
    EXPECT_NEAR(stack.pixel(scene).a, alpha, level);
  }
}

TEST_P(Layers, EachHasItsOwnLightAndTheNearestSurfaceHidesTheOthers) {
  Stack stack(device, {.size = size, .type = VoxelType::uint16},
              {[](glm::dvec3 at) { return 100 - at.z; }, [](glm::dvec3 at) { return 100 - at.z - at.x; }});
  Scene scene = from_above(30, 20, stain(red, 1));
  scene.mode = RenderMode::iso;
  scene.layers.push_back({.channel = 1, .transfer = {.colours = {{0, green}}}, .iso_value = 50});
  scene.layers[0].iso_value = 90;
  expect_near(stack.pixel(scene), {green * (0.3 + 0.7 * std::sqrt(0.5)), 1});
  scene.layers[0].iso_value = 70;
  expect_near(stack.pixel(scene), {red, 1});
  scene.layers[0].has_surface = false;
  EXPECT_EQ(stack.pixel(scene).r, 0);
}

// Two channels of blobs, and labels on a grid of their own.
Stack blobs_and_labels(const std::shared_ptr<const Device>& device) {
  const testing::Field blobs = testing::blobs(size);
  Stack stack(device, {.size = size, .type = VoxelType::int16, .rgb = true},
              {blobs, [&](glm::dvec3 at) { return blobs({60 - at.x, at.y, at.z}); }, constant(0)});
  stack.sources.push_back(
      field_volume({.size = {41, 35, 25}, .index_to_world = scaling(glm::dvec3(1.5))}, [&](glm::dvec3 at) {
        return blobs({1.5 * at.x, 52 - 1.5 * at.y, 1.5 * at.z}) > 500 ? 2 + std::floor(at.x / 12) : 0;
      }));
  return stack;
}

Scene layered_scene(const Stack& stack) {
  Scene scene = testing::blob_scene(stack.lease.info());
  scene.layers.push_back(channel(1, stain(green, 0.03)));
  scene.layers.push_back(segmentation({.opacity = 0.4}, true));
  scene.layers[0].iso_value = scene.layers[1].iso_value = 300;
  scene.cinematic.samples = 64;
  return scene;
}

TEST_P(Layers, SkippingChangesNoPixelWithChannelsLabelsColoursOrShadows) {
  Stack stack = blobs_and_labels(device);
  for (int variant = 0; variant < 8; ++variant) {
    Scene scene = layered_scene(stack);
    if (variant % 4 == 1) scene.layers.pop_back();
    if (variant % 4 == 2) scene.layers = {scene.layers[0]};
    if (variant == 3) scene.layers.erase(scene.layers.begin() + 1), scene.layers[0].look = Look::rgb;
    if (variant == 7) scene.layers[0].visible = scene.layers[1].visible = false;
    scene.light.shadows = scene.light.occlusion = variant >= 4;
    for (const RenderMode mode : {RenderMode::dvr, RenderMode::mip, RenderMode::mean, RenderMode::iso}) {
      scene.mode = mode;
      const Image everything = stack.render(scene, {.image = image_size, .skip_empty = false});
      EXPECT_GT(testing::coverage(everything), 0.01);
      EXPECT_TRUE(pictures_match(everything, stack.picture(scene), INFINITY)) << variant << name_of(mode);
    }
  }
}

TEST_P(Layers, LightFieldsAreRebuiltOnlyForWhatChangesThem) {
  Stack stack = blobs_and_labels(device);
  Scene scene = layered_scene(stack);
  scene.light.shadows = scene.light.occlusion = true;
  const auto rebuilt = [&] {
    const StackPlan plan = stack.renderer->plan(scene, stack.lease_for(scene), {image_size});
    stack.picture(scene);
    return std::string(plan.sky_stale ? "matter " : "") + (plan.beam_stale ? "beam" : "");
  };
  EXPECT_EQ(rebuilt(), "matter beam");
  scene.background.r = scene.layers[0].transfer.colours[0].colour.g = 0.5;
  scene.layers[2].labels.listed = {{3, "Heart", red}};
  EXPECT_EQ(rebuilt(), "");
  scene.camera.eye.x += 30;
  EXPECT_EQ(rebuilt(), "beam");
  scene.layers[1].transfer.opacities[1].opacity = 0.6;
  EXPECT_EQ(rebuilt(), "matter beam");
  scene.layers[2].labels.listed.set_all_visible(false);
  EXPECT_EQ(rebuilt(), "matter beam");
}

PITCHLIGHT_ON_EACH_DEVICE(Layers);

TEST(Packets, OfSeveralChannelsMatchTheSharedMarcher) {
  Stack packets = blobs_and_labels(choose_device({DeviceChoice::cpu}));
  const auto shared = testing::ray_by_ray(packets.sources[0]);
  shared->sources = packets.sources;
  for (const bool labelled : {false, true}) {
    Scene scene = layered_scene(packets);
    if (!labelled) scene.layers.pop_back();
    for (const RenderMode mode : {RenderMode::dvr, RenderMode::mip, RenderMode::mean, RenderMode::iso}) {
      scene.mode = mode;
      EXPECT_TRUE(pictures_match(shared->render(scene, {image_size}), packets.picture(scene), 60))
          << labelled << name_of(mode);
    }
  }
}

TEST(Packets, OfLabelsOfAnyWidthMatchTheSharedMarcher) {
  for (const auto& [type, step] : {std::pair(VoxelType::uint8, 1.0), std::pair(VoxelType::uint16, 9000.0),
                                   std::pair(VoxelType::uint32, 70000.0)}) {
    Stack packets = blobs_and_labels(choose_device({DeviceChoice::cpu}));
    // They reach the faces of their box, where the normal's taps run out.
    packets.sources[1] = field_volume(
        {.size = {21, 17, 13}, .type = type, .index_to_world = scaling(glm::dvec3(2.5, 2, 3))},
        [by = step](glm::dvec3 at) { return by * std::floor(std::fmod(glm::length(at) / 4, 4)); });
    const auto shared = testing::ray_by_ray(packets.sources[0]);
    shared->sources = packets.sources;
    Scene scene = layered_scene(packets);
    for (const int variant : {0, 1, 2}) {
      scene.layers.back().transfer.lighting.shade = variant > 0;
      scene.light.shadows = scene.light.occlusion = variant == 2;
      EXPECT_TRUE(pictures_match(shared->render(scene, {image_size}), packets.picture(scene), 60))
          << name_of(type) << variant;
    }
  }
}

using GpuAgainstCpu = testing::OnGpu;

TEST_F(GpuAgainstCpu, LayersLookTheSame) {
  Stack gpu = blobs_and_labels(device), cpu = blobs_and_labels(choose_device({DeviceChoice::cpu}));
  Scene scene = layered_scene(gpu);
  scene.light.shadows = scene.light.occlusion = true;
  scene.cinematic.samples = 256;
  for (const RenderMode mode : all_render_modes) {
    scene.mode = mode;
    EXPECT_TRUE(pictures_match(cpu.picture(scene), gpu.picture(scene), 38)) << name_of(mode);
  }
}

}  // namespace
}  // namespace pitchlight
