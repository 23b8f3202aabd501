#include <random>

#include "render/looks/builtin_volume.hpp"
#include "render/looks/first_scene.hpp"
#include "tests/device/scenery.hpp"
#include "tests/support/each_device.hpp"
#include "tests/support/fields.hpp"
#include "tests/support/modes.hpp"
#include "tests/support/pictures.hpp"

namespace pitchlight {
namespace {

using testing::coverage;
using testing::field_volume;
using testing::pictures_match;

constexpr ImageSize image_size{97, 71};
constexpr Size3 size{211, 53, 67};

std::shared_ptr<MemorySource> blob_volume(VoxelType type, double sign = 1) {
  const double scale = type == VoxelType::uint8 ? 0.25 : 1;
  return field_volume(
      {.size = size, .type = type, .index_to_world = scaling({0.4, 1.3, 1}), .slope = 1 / scale},
      [field = testing::blobs(size), scale, sign](glm::dvec3 index) {
        return scale * (sign > 0 ? field(index) : 1000 - field(index));
      });
}

// Every marcher, with thin and dense transfer functions, cuts, and cameras inside the volume and along an
// axis.
std::vector<Scene> varied_scenes(const VolumeInfo& info) {
  std::mt19937 random(7);
  const auto between = [&](double low, double high) {
    return std::lerp(low, high, static_cast<double>(random()) / std::mt19937::max());
  };
  std::vector<Scene> scenes;
  for (int i = 0; i < 24; ++i) {
    const RenderMode mode = i % 8 < 4 ? RenderMode::dvr : all_render_modes.at(i % 8 - 3);
    const double low = between(0, 150), peak = mode != RenderMode::dvr ? 1 : i < 8 ? 0.03 : between(0.2, 1);
    Scene scene{
        .camera = orbited(default_camera(info), between(0, 6), between(-1, 1)),
        .mode = mode,
        .layers = {{.transfer = {.colours = {{0, {0.2, 0.4, 1}}, {900, {1, 0.8, 0.3}}},
                                 .opacities = {{low, 0}, {mode == RenderMode::mean ? 300.0 : 900.0, peak}},
                                 .lighting = {.shade = i % 8 != 0, .specular = 0.2},
                                 .interpolate = i % 8 != 2},
                    .iso_value = 100 + low}}};
    if (i % 8 == 3) scene.layers[0].transfer.gradient_opacities = {{0, 0.2}, {60, 1}};
    if (i % 5 == 1) scene.camera = framed({.eye = {0, -1, 0}, .orthographic = true}, info);
    if (i % 5 == 2) scene.clip = {true, scene.camera.target, {0.5, 0.2, 1}};
    if (i % 5 == 3) scene.crop.low = {0.25, 0.1, 0};
    if (i % 5 == 4) scene.camera = zoomed(scene.camera, 9), scene.camera.fov_degrees = 120;
    scenes.push_back(scene);
  }
  return scenes;
}

using Pictures = testing::EachDevice;

TEST_P(Pictures, SkippingChangesNoPixelInAnyMode) {
  for (const VoxelType type : {VoxelType::uint8, VoxelType::int16, VoxelType::float32}) {
    // A minimum projection has something to skip only where the background is bright.
    const auto source = blob_volume(type);
    const auto dark = load(source), bright = load(blob_volume(type, -1));
    for (const Scene& scene : varied_scenes(source->info())) {
      SCOPED_TRACE(std::string(name_of(type)) + " " + std::string(name_of(scene.mode)));
      testing::Loaded& volume = scene.mode == RenderMode::minip ? *bright : *dark;
      const Image everything = volume.render(scene, {.image = image_size, .skip_empty = false});
      EXPECT_GT(coverage(everything), 0.01);
      EXPECT_TRUE(pictures_match(everything, volume.render(scene, {image_size}), INFINITY));
    }
  }
}

TEST_P(Pictures, SkippingMissesNoLoneVoxel) {
  const auto source = field_volume({.size = size}, [](glm::dvec3 index) {
    return std::fmod(index.x * 7 + index.y * 131 + index.z * 1009, 2003) == 0 ? 255 : 0;
  });
  const auto volume = load(source);
  Scene scene{.camera = zoomed(default_camera(source->info()), 2),
              .layers = {{.transfer = {.opacities = {{0, 0}, {50, 0.9}}}, .iso_value = 20}}};
  for (const RenderMode mode : {RenderMode::dvr, RenderMode::mip, RenderMode::iso}) {
    scene.mode = mode;
    const Image everything = volume->render(scene, {.image = {200, 150}, .skip_empty = false});
    EXPECT_GT(coverage(everything), 0.01);
    EXPECT_TRUE(pictures_match(everything, volume->render(scene, {{200, 150}}), INFINITY));
  }
}

TEST_P(Pictures, EditsLeaveNoTraceOfEarlierScenes) {
  const auto source = blob_volume(VoxelType::uint16);
  const auto edited = load(source);
  const std::vector<Scene> scenes = varied_scenes(source->info());
  for (const Scene& scene : std::span(scenes).first(8)) {
    EXPECT_TRUE(pictures_match(load(source)->render(scene, {image_size}), edited->render(scene, {image_size}),
                               INFINITY));
  }
}

TEST_P(Pictures, ATileIsThatPartOfTheWholePicture) {
  const auto source = blob_volume(VoxelType::uint16);
  const auto volume = load(source);
  const Scene scene = first_scene(source->info(), sample_values(*source, {}));
  const Image whole = volume->render(scene, {image_size});
  const Tile tile{21, 17, {43, 39}};
  Image expected(tile.size);
  for (int y = 0; y < tile.size.height; ++y)
    std::copy_n(&whole.at(tile.x, tile.y + y), tile.size.width, &expected.at(0, y));
  EXPECT_TRUE(pictures_match(expected, volume->render(scene, {image_size, tile}), INFINITY));
}

TEST_P(Pictures, TheFirstPictureShowsTheSubjectWhateverItsValues) {
  const testing::Field blobs = testing::blobs(size);
  const std::vector<testing::Field> fields{
      blobs, [&](glm::dvec3 index) { return -1e-9 * blobs(index); },
      [&](glm::dvec3 index) { return 300 + blobs(index) / 1000; },
      [&](glm::dvec3 index) { return index.x == 200 && index.z < 9 ? 1e30 : blobs(index); },
      [&](glm::dvec3 index) { return blobs(index) > 0 ? blobs(index) : NAN; }};
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const auto source = field_volume(
        {.size = size, .type = VoxelType::float32, .index_to_world = scaling({0.3, 1, 1})}, fields[i]);
    const double covered =
        coverage(load(source)->render(first_scene(source->info(), sample_values(*source, {})), {{71, 71}}));
    EXPECT_GT(covered, 0.03) << i;
    EXPECT_LT(covered, 0.3) << i << ": the background shows as a block";
  }
}

TEST_P(Pictures, TheBuiltInVolumeFillsTheView) {
  EXPECT_GT(coverage(load(builtin_volume())->render(builtin_scene(), {{71, 71}})), 0.25);
}

TEST_P(Pictures, ACameraThatGivesNoViewIsRefused) {
  const auto volume = load(field_volume({.size = {3, 5, 7}}, [](glm::dvec3) { return 0; }));
  EXPECT_THROW(volume->render({.camera = {.eye = {0, 0, 5}}}, {image_size}), InputError);
  EXPECT_THROW(volume->render({.camera = {.eye = {0, 0, 0}}}, {image_size}), InputError);
}

PITCHLIGHT_ON_EACH_DEVICE(Pictures);

TEST(Packets, MatchTheSharedMarcher) {
  for (const VoxelType type : {VoxelType::uint8, VoxelType::int16, VoxelType::float32}) {
    const auto source = blob_volume(type);
    const auto packets = testing::on_cpu(source), shared = testing::ray_by_ray(source);
    for (const Scene& scene : varied_scenes(source->info())) {
      SCOPED_TRACE(name_of(type));
      EXPECT_TRUE(
          pictures_match(shared->render(scene, {image_size}), packets->render(scene, {image_size}), 65));
    }
  }
}

using GpuAgainstCpu = testing::OnGpu;

TEST_F(GpuAgainstCpu, EveryModeLooksTheSame) {
  for (const VoxelType type : {VoxelType::uint8, VoxelType::int16, VoxelType::float64}) {
    const auto source = blob_volume(type);
    const auto gpu = load(source), cpu = testing::on_cpu(source);
    for (const Scene& scene : varied_scenes(source->info())) {
      SCOPED_TRACE(std::string(name_of(type)) + " " + std::string(name_of(scene.mode)));
      // The GPU's 8-bit filter weights can tip a pixel on a hard edge.
      const bool hard_edges = scene.mode == RenderMode::iso || !scene.layers[0].transfer.interpolate;
      EXPECT_TRUE(pictures_match(cpu->render(scene, {image_size}), gpu->render(scene, {image_size}),
                                 hard_edges ? 40 : 50));
    }
  }
}

}  // namespace
}  // namespace pitchlight
