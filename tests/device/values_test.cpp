// Pictures must not depend on where in a type's range the values lie, nor on a few wild or missing ones.

#include "render/looks/first_layers.hpp"
#include "render/looks/first_scene.hpp"
#include "tests/device/scenery.hpp"
#include "tests/support/each_device.hpp"
#include "tests/support/modes.hpp"
#include "tests/support/pictures.hpp"

namespace pitchlight {
namespace {

using testing::coverage;
using testing::Field;
using testing::field_volume;
using testing::pictures_match;

constexpr Size3 size{41, 37, 31};
constexpr ImageSize image_size{91, 83};

// From 250 in the middle down to 0.
double ball(glm::dvec3 index) {
  return std::max(0.0, 250 - 15 * glm::distance(index, {20, 18, 15}));
}

class Values : public testing::EachDevice {
 protected:
  Image picture(const VolumeInfo& info, const Field& field, const std::function<void(Scene&)>& edit = {},
                FrameRequest request = {image_size}) const {
    const auto source = field_volume(info, field);
    Scene scene = first_scene(source->info(), sample_values(*source, {}));
    if (edit) edit(scene);
    return load(source)->render(scene, request);
  }
};

TEST_P(Values, WideTypesLookTheSameAtAnyOffsetAndScale) {
  const auto whole_ball = [](glm::dvec3 index) { return std::round(ball(index)); };
  // Or else the type would say what kind of data it is.
  constexpr DataKind kind = DataKind::simulation;
  const Image plain = picture({.size = size, .type = VoxelType::float32, .kind = kind}, whole_ball);
  EXPECT_GT(coverage(plain), 0.05);
  for (const auto& [type, offset, scale] : {std::tuple{VoxelType::float64, 1e9, 0.1},
                                            {VoxelType::float64, 0.0, 1e45},
                                            {VoxelType::float64, -1e-60, 1e-70},
                                            {VoxelType::float64, 101325.0, 1e-5},
                                            {VoxelType::int32, -2e9, 1.0},
                                            {VoxelType::uint32, 4e9, 1.0},
                                            {VoxelType::int64, -1e12, 1.0},
                                            {VoxelType::uint64, 1e19, 0x1p30},
                                            {VoxelType::float32, 1e7, 1.0},
                                            {VoxelType::float32, 0.0, 1e-30}}) {
    SCOPED_TRACE(::testing::Message() << name_of(type) << " " << offset << " " << scale);
    const Field moved = [&](glm::dvec3 index) { return offset + scale * whole_ball(index); };
    EXPECT_TRUE(pictures_match(plain, picture({.size = size, .type = type, .kind = kind}, moved), 45));
  }
}

TEST_P(Values, SlicesAndStatisticsOfWideTypesKeepTheirDigits) {
  const auto volume = load(field_volume({.size = size, .type = VoxelType::float64},
                                        [](glm::dvec3 index) { return index.z == 0 ? 0 : 1e9 + index.x; }));
  EXPECT_EQ(volume->sample({.origin = {30, 1, 1}, .size = {1, 1}}).front(), 1e9 + 30);
  EXPECT_EQ(volume->statistics().max, 1e9 + 40);
}

TEST_P(Values, ASpeckThatTheSampleMissesStillSetsTheScale) {
  const auto source = field_volume({.size = {301, 203, 71}, .type = VoxelType::float64},
                                   [](glm::dvec3 index) { return index == glm::dvec3(7, 9, 70) ? 3e45 : 0; });
  EXPECT_NEAR(load(source)->statistics().max / 3e45, 1, 1e-6);
}

TEST_P(Values, OneHotVoxelChangesNothingElse) {
  for (const auto& [type, heat] :
       {std::pair{VoxelType::uint16, 65535.0}, {VoxelType::float32, 1e30}, {VoxelType::float32, -1e30}}) {
    const Field hot = [&](glm::dvec3 index) { return index == glm::dvec3(0.0) ? heat : ball(index); };
    for (const RenderMode mode : all_render_modes) {
      SCOPED_TRACE(::testing::Message() << heat << " " << name_of(mode));
      const auto edit = [mode](Scene& scene) {
        scene.mode = mode;
        scene.layers[0].iso_value = 115;
        scene.cinematic.samples = 64;
        scene.crop.low = glm::dvec3(mode == RenderMode::minip ? 0.4 : 0.1);
        scene.crop.high = glm::dvec3(mode == RenderMode::minip ? 0.6 : 1);
        scene.layers[0].transfer.colours = {
            {-1e30, {0, 1, 0}}, {100, {0, 0, 1}}, {130, {1, 0, 0}}, {1e30, {1, 1, 1}}};
        scene.layers[0].transfer.opacities = {
            {-1e30, 0.3}, {-1, 0}, {mode == RenderMode::mean ? 50.0 : 100.0, 0}, {130, 0.5}, {1e30, 1}};
      };
      const Image cold = picture({.size = size, .type = type}, ball, edit);
      EXPECT_GT(coverage(cold), 0.003);
      EXPECT_TRUE(pictures_match(cold, picture({.size = size, .type = type}, hot, edit),
                                 mode == RenderMode::cinematic ? 38 : 45));
    }
  }
}

TEST_P(Values, ANarrowRampInAWideFunctionKeepsEveryStep) {
  const auto volume =
      load(field_volume({.size = {65, 7, 9}, .type = VoxelType::uint16}, [](glm::dvec3 index) {
        return index.y == 0 ? 0 : index.y == 6 ? 65535 : 30000 + std::floor(index.x / 4);
      }));
  Scene scene{
      .layers = {
          {.transfer = {
               .colours = {{0, {0, 0, 0.2}}, {30000, {0, 0, 0}}, {30015, {1, 1, 1}}, {65535, {1, 1, 0.8}}},
               .opacities = {{0, 1}},
               .lighting = {.shade = false}}}}};
  for (const RenderMode mode : {RenderMode::dvr, RenderMode::mip, RenderMode::mean}) {
    for (int step = 0; step < 16; ++step) {
      scene.mode = mode;
      scene.camera = {{4 * step + 1.5, 3, 100}, {4 * step + 1.5, 3, 0}, {0, 1, 0}, 0.05, true};
      EXPECT_NEAR(testing::mean_pixel(*volume, scene).g, step / 15.0, 1.5 / 255) << name_of(mode) << step;
    }
  }
}

TEST_P(Values, SkippingChangesNoPixelWithKnots) {
  const Field hot = [](glm::dvec3 index) { return index == glm::dvec3(0.0) ? 65535 : ball(index); };
  const auto edit = [](Scene& scene) {
    scene.layers[0].transfer.opacities = {{100, 0}, {105, 0.3}, {110, 0}, {200, 0}, {200, 0.5}, {65535, 1}};
  };
  const VolumeInfo info{.size = size, .type = VoxelType::uint16};
  EXPECT_TRUE(pictures_match(picture(info, hot, edit, {.image = image_size, .skip_empty = false}),
                             picture(info, hot, edit), INFINITY));
}

// The share of pixels that are clearly darker than those of `clean`, where both are opaque.
double flecks(const Image& clean, const Image& other) {
  double dark = 0, opaque = 0;
  for (std::size_t i = 0; i < clean.pixels.size(); ++i) {
    if (clean.pixels[i].a < 250 || other.pixels[i].a < 250) continue;
    ++opaque;
    dark += other.pixels[i].r < 0.7 * clean.pixels[i].r ? 1 : 0;
  }
  EXPECT_GT(opaque, 300);
  return dark / opaque;
}

TEST_P(Values, NanBesideASurfaceLeavesNoFlecks) {
  const VolumeInfo info{.size = size, .type = VoxelType::float32};
  const Field outside = [](glm::dvec3 index) { return ball(index) < 75 ? NAN : ball(index); };
  const Field scattered = [](glm::dvec3 index) {
    return std::fmod(index.x * 7 + index.y * 131 + index.z * 1009, 53) == 0 ? NAN : ball(index);
  };
  for (const RenderMode mode : {RenderMode::dvr, RenderMode::iso}) {
    const auto edit = [mode](Scene& scene) {
      scene.mode = mode;
      scene.layers[0].iso_value = 100;
      scene.layers[0].transfer = {.colours = {{110, {1, 1, 1}}, {125, {1, 0, 0}}},
                                  .opacities = {{90, 0}, {110, 0.95}}};
    };
    const FrameRequest request{.image = image_size, .transparent = true};
    const Image clean = picture(info, ball, edit, request);
    EXPECT_LT(flecks(clean, picture(info, outside, edit, request)), 0.005) << name_of(mode);
    EXPECT_TRUE(pictures_match(clean, picture(info, scattered, edit, request), 34)) << name_of(mode);
  }
}

TEST_P(Values, PaddingLooksLikeTheBackground) {
  const VolumeInfo plain{.size = size, .type = VoxelType::uint16, .intercept = -1000};
  VolumeInfo padded = plain;
  padded.padding = {63000, 63536};
  const Field circle = [](glm::dvec3 index) {
    return std::hypot(index.x - 20, index.y - 18) > 18 ? 63536 : ball(index);
  };
  const auto edit = [](Scene& scene) { scene.layers[0].transfer = {.opacities = {{-900, 0}, {-800, 0.5}}}; };
  EXPECT_TRUE(pictures_match(picture(plain, ball, edit), picture(padded, circle, edit), INFINITY));
  EXPECT_EQ(load(field_volume(padded, circle))->statistics().max, -750);
}

TEST_P(Values, AnInvertedVolumeIsProjectedAsItsNegativeIs) {
  const auto mip = [&](bool inverted) {
    const auto source = field_volume({.size = size, .inverted = inverted}, [inverted](glm::dvec3 index) {
      return inverted ? 255 - std::round(ball(index)) : std::round(ball(index));
    });
    Scene scene = first_scene(source->info(), sample_values(*source, {}));
    set_mode(scene, sampled(*source, 0), RenderMode::mip);
    return load(source)->render(scene, {image_size});
  };
  EXPECT_GT(coverage(mip(false)), 0.05);
  EXPECT_TRUE(pictures_match(mip(false), mip(true), 45));
}

TEST_P(Values, ALargeMaskIsLitAsRound) {
  const Field rod = [](glm::dvec3 index) { return std::hypot(index.y - 30, index.z - 28) < 25 ? 1 : 0; };
  const auto across = [](Scene& scene) {
    scene.camera = {{700, 30, 128}, {700, 30, 28}, {0, 1, 0}, 26, true};
  };
  const Image image = picture({.size = {1401, 61, 57}}, rod, across, {{3, 45}});
  EXPECT_GT(image.at(1, 22).r, 200);
  EXPECT_LT(image.at(1, 0).r, 0.8 * image.at(1, 22).r);
}

TEST_P(Values, ALongThinCoreIsOpaqueFromTheSide) {
  const Field core = [](glm::dvec3 index) {
    return std::hypot(index.x - 10, index.y - 11) < 8 ? 100 + std::fmod(index.z, 97) : 0;
  };
  const auto side = [](Scene& scene) {
    scene.camera = {{100, 11, 5000}, {10, 11, 5000}, {0, 0, 1}, 0.05, true};
  };
  EXPECT_GT(picture({.size = {21, 23, 10001}}, core, side, {.image = {1, 1}, .transparent = true}).at(0, 0).a,
            200);
}

TEST_P(Values, ACoreThatIsThinnerThanAPixelIsALine) {
  const Field core = [](glm::dvec3 index) { return std::hypot(index.x - 10, index.y - 11) < 6 ? 100 : 0; };
  EXPECT_GT(coverage(picture({.size = {21, 23, 10001}}, core, {}, {{80, 80}})), 0.5 / 80);
}

PITCHLIGHT_ON_EACH_DEVICE(Values);

}  // namespace
}  // namespace pitchlight
