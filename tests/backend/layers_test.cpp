#include <glm/exponential.hpp>

#include "tests/backend/scenery.hpp"
#include "tests/support/each_backend.hpp"
#include "tests/support/pictures.hpp"

namespace pitchlight {
namespace {

using testing::Field;
using testing::field_volume;
using testing::pictures_match;

constexpr Size3 size{61, 53, 37};
constexpr ImageSize image_size{67, 45};
constexpr double level = 1.0 / 255;
constexpr glm::dvec3 red{1, 0, 0}, green{0, 1, 0}, blue{0, 0, 1};

class ChannelSource final : public VolumeSource {
 public:
  ChannelSource(VolumeInfo info, const std::vector<Field>& fields) : info_(std::move(info)) {
    for (const Field& field : fields) channels_.push_back(field_volume(info_, field));
    info_.channels = fields.size();
  }

  const VolumeInfo& info() const override { return info_; }
  void read(const Region& region, Selection selection, std::span<std::byte> out) const override {
    channels_.at(selection.channel)->read(region, {}, out);
  }

 private:
  VolumeInfo info_;
  std::vector<std::shared_ptr<MemorySource>> channels_;
};

// The first channel draws, with the others and the labels as its companions.
struct Stack {
  Stack(const Machine& machine, const VolumeInfo& info, const std::vector<Field>& fields) {
    const auto source = std::make_shared<ChannelSource>(info, fields);
    for (std::uint64_t channel = 0; channel < fields.size(); ++channel)
      channels.push_back(machine.load(source, {channel}));
  }

  Image picture(const Scene& scene, FrameRequest request = {image_size}) const {
    for (const auto& channel : std::span(channels).subspan(1))
      request.companions.channels.push_back(channel.get());
    request.companions.labels = labels.get();
    return render_image(*channels.front(), scene, request);
  }

  // Straight colour and alpha.
  glm::dvec4 pixel(const Scene& scene) const {
    return testing::mean_of(picture(scene, {.image = {1, 1}, .transparent = true}));
  }

  std::vector<std::unique_ptr<Backend>> channels;
  std::unique_ptr<Backend> labels;
};

Field constant(double value) {
  return [value](glm::dvec3) { return value; };
}

TransferFunction stain(glm::dvec3 colour, double opacity) {
  return {.colours = {{0, colour}}, .opacities = {{0, 0}, {100, opacity}}, .lighting = {.shade = false}};
}

// Looks down z at a spot.
Scene from_above(double x, double y, TransferFunction transfer = stain(red, 0)) {
  return {.camera = {.eye = {x, y, 100},
                     .target = {x, y, 0},
                     .up = {0, 1, 0},
                     .fov_degrees = 0.05,
                     .orthographic = true},
          .transfer = std::move(transfer)};
}

void expect_near(glm::dvec4 found, glm::dvec4 expected, double margin = 1.5 * level) {
  for (int i = 0; i < 4; ++i) EXPECT_NEAR(found[i], expected[i], margin) << "component " << i;
}

using Layers = testing::EachBackend;

TEST_P(Layers, FourChannelsInOnePlaceAddTheirExtinctions) {
  const Stack stack(machine, {.size = size, .type = VoxelType::int16}, std::vector(4, constant(100)));
  Scene scene = from_above(30, 20, stain(red, 0.01));
  scene.other_channels = {{1, stain(green, 0.02)}, {2, stain(blue, 0.005)}, {3, stain(blue, 0.005)}};
  const glm::dvec3 depths = -36.0 * glm::log(glm::dvec3(0.99, 0.98, 0.995 * 0.995));
  const double total = depths.r + depths.g + depths.b;
  expect_near(stack.pixel(scene), {depths / total, 1 - std::exp(-total)});

  scene.mode = RenderMode::cinematic;
  scene.cinematic = {.samples = 20000, .bounces = 1};
  EXPECT_NEAR(stack.pixel(scene).a, 1 - std::exp(-total), 0.012);

  scene.mode = RenderMode::dvr;
  scene.visible = scene.other_channels[1].visible = scene.other_channels[2].visible = false;
  expect_near(stack.pixel(scene), {green, 1 - std::pow(0.98, 36)});
}

TEST_P(Layers, TheNearerChannelHidesTheFartherAndProjectionsAdd) {
  const Stack stack(
      machine, {.size = size, .type = VoxelType::float32},
      {[](glm::dvec3 at) { return at.z < 10 ? 100 : 0; }, [](glm::dvec3 at) { return at.z > 25 ? 100 : 0; }});
  Scene scene = from_above(30, 20, stain(red, 1));
  scene.other_channels = {{1, stain(green, 1)}};
  expect_near(stack.pixel(scene), {green, 1});
  scene.camera.eye.z = -100;
  expect_near(stack.pixel(scene), {red, 1});
  scene.mode = RenderMode::mip;
  expect_near(stack.pixel(scene), {red + green, 1});
}

TEST_P(Layers, AChannelBesideAnEmptyOneLooksAsItDoesAlone) {
  const VolumeInfo info{.size = size, .type = VoxelType::uint16, .index_to_world = scaling({1, 0.8, 1.7})};
  const Stack stack(machine, info, {testing::blobs(size), constant(0)});
  for (int variant = 0; variant < 4; ++variant) {
    Scene scene = testing::blob_scene(info);
    scene.light.shadows = variant == 1;
    if (variant == 2) scene.transfer.gradient_opacities = {{0, 0.2}, {60, 1}};
    if (variant == 3) scene.clip = {true, scene.camera.target, {0.5, -1, 1}};
    const Image alone = stack.picture(scene);
    EXPECT_GT(testing::coverage(alone), 0.05);
    scene.other_channels = {{1, stain(green, 1)}};
    EXPECT_TRUE(pictures_match(alone, stack.picture(scene), 45)) << variant;
  }
}

TEST_P(Layers, RgbKeepsItsColoursAndAlphaGivesOpacity) {
  const std::vector<Field> primaries{constant(51), constant(204), constant(102)};
  Scene scene = from_above(30, 20, {.opacities = {{0, 0}, {255, 0.05}}, .lighting = {.shade = false}});
  scene.colouring = Colouring::rgb;
  const Stack rgb(machine, {.size = size}, primaries);
  expect_near(rgb.pixel(scene), {0.2, 0.8, 0.4, 1 - std::pow(0.96, 36)});

  const Stack rgba(machine, {.size = size}, {primaries[0], primaries[1], primaries[2], constant(51)});
  expect_near(rgba.pixel(scene), {0.2, 0.8, 0.4, 1 - std::pow(0.99, 36)});

  scene.mode = RenderMode::mip;
  expect_near(testing::mean_of(rgb.picture(scene)), {0.2, 0.8, 0.4, 1});
}

TEST_P(Layers, NoIdAppearsBetweenTwoLabels) {
  for (const auto& [type, far_id] : {std::pair(VoxelType::uint8, 255),
                                     {VoxelType::int16, 32767},
                                     {VoxelType::uint16, 65535},
                                     {VoxelType::int32, greatest_label_id - 1}}) {
    const VolumeInfo info{.size = size, .type = type};
    const Stack stack(machine, info, {[id = far_id](glm::dvec3 at) {
                        return at.z > 20 ? 0 : at.x + at.y < 55 ? 3 : id;
                      }});
    Scene scene{.camera = default_camera(info), .transfer = stain(red, 0), .colouring = Colouring::labels};
    // Any other id would show in a colour of its own, which has some green.
    scene.labels.listed = {{3, "", red}, {far_id, "", blue}};
    const Image picture = stack.picture(scene);
    EXPECT_GT(testing::mean_of(picture).r, 0.02);
    EXPECT_GT(testing::mean_of(picture).b, 0.02);
    EXPECT_EQ(testing::mean_of(picture).g, 0) << name_of(type);
  }
}

TEST_P(Layers, LabelsLieWhereTheirOwnMatrixPutsThem) {
  Stack stack(machine, {.size = size, .type = VoxelType::uint16}, {constant(100)});
  // Mirrored, permuted and coarser: voxel (i, j, k) is at (50 - 4k, 10 + 2i, 8 + 3j).
  const glm::dmat4 placed({0, 2, 0, 0}, {0, 0, 3, 0}, {-4, 0, 0, 0}, {50, 10, 8, 1});
  stack.labels = machine.load(field_volume({.size = {11, 7, 9}, .index_to_world = placed}, [](glm::dvec3 at) {
    return at.x == 4 && at.z == 2 ? (at.y > 3 ? 7 : 9) : 0;
  }));
  const auto at = [&](double x, double y, const LabelLook& look, RenderMode mode = RenderMode::dvr) {
    Scene scene = from_above(x, y);
    scene.labels = look;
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
  EXPECT_EQ(at(42, 18, {.visible = false}).a, 0);
  // Seven label voxels of length 3, which is also their mean spacing.
  EXPECT_NEAR(at(42, 18, {.opacity = 0.1}).a, 1 - std::pow(0.9, 7), 0.04);
  EXPECT_NEAR(at(42, 18, {.opacity = 0.1}, RenderMode::cinematic).a, 1 - std::pow(0.9, 7), 0.02);
}

TEST_P(Layers, ALabelIsLitByItsOwnNormal) {
  const VolumeInfo info{.size = size};
  const Stack stack(machine, info, {[](glm::dvec3 at) { return at.x + at.z < 50 ? 1 : 0; }});
  Scene scene = from_above(30.3, 20, {});
  scene.colouring = Colouring::labels;
  scene.labels.listed = {{1, "", red}};
  EXPECT_NEAR(stack.pixel(scene).r, 0.3 + 0.7 * std::sqrt(0.5), 0.03);
}

PITCHLIGHT_ON_EACH_BACKEND(Layers);

using GpuAgainstCpu = testing::OnGpu;

TEST_F(GpuAgainstCpu, LayersLookTheSame) {
  const VolumeInfo info{.size = size, .type = VoxelType::int16};
  const Field blobs = testing::blobs(size),
              mirrored = [&](glm::dvec3 at) { return blobs({60 - at.x, at.y, at.z}); };
  const auto loaded = [&](const Machine& on) {
    Stack stack(on, info, {blobs, mirrored});
    stack.labels = on.load(field_volume(
        {.size = size}, [&](glm::dvec3 at) { return blobs({at.x, 52 - at.y, at.z}) > 500 ? 2 : 0; }));
    return stack;
  };
  const Stack gpu = loaded(machine), cpu = loaded(Machine({BackendChoice::cpu}));
  Scene scene = testing::blob_scene(info);
  scene.other_channels = {{1, stain(green, 0.03)}};
  scene.light.shadows = scene.light.occlusion = true;
  scene.iso_value = 300;
  for (const RenderMode mode : all_render_modes) {
    scene.mode = mode;
    EXPECT_TRUE(pictures_match(cpu.picture(scene), gpu.picture(scene), 38)) << name_of(mode);
  }
}

}  // namespace
}  // namespace pitchlight
