#include "render/looks/subject.hpp"

#include <gtest/gtest.h>

#include "render/looks/data_kind.hpp"
#include "render/looks/first_layers.hpp"
#include "render/looks/first_scene.hpp"
#include "render/looks/presets.hpp"
#include "render/scene/layer_edits.hpp"
#include "render/scene/transfer_edits.hpp"
#include "tests/render/specimens.hpp"

namespace pitchlight::testing {
namespace {

using Index = glm::dvec3;

const VolumeInfo floats{.size = specimen_size, .type = VoxelType::float32};
const VolumeInfo shorts{.size = specimen_size, .type = VoxelType::int16};

ValueSample sample_of(const VolumeInfo& info, const Field& field) {
  return sample_values(*field_volume(info, field), {});
}

TransferFunction first_transfer(const VolumeInfo& info, const Field& field) {
  return first_scene(info, sample_of(info, field)).layers[0].transfer;
}

// The first look shows nearly all voxels where `subject` is 1, and nearly none where it is 0.
void expect_shows(const Field& subject, const Field& field, const VolumeInfo& info = floats) {
  const TransferFunction transfer = first_transfer(info, field);
  double inside = 0, shown = 0, outside = 0, haze = 0;
  for (std::uint64_t i = 0; i < info.size.voxels(); ++i) {
    const Index index(i % info.size.x, i / info.size.x % info.size.y, i / info.size.x / info.size.y);
    const double value = field(index), opacity = std::isnan(value) ? 0 : transfer.opacity_at(value);
    if (subject(index) == 1) ++inside, shown += opacity > 0.02 ? 1 : 0;
    if (subject(index) == 0) ++outside, haze += opacity;
  }
  EXPECT_GT(shown / inside, 0.8);
  EXPECT_LT(haze / outside, 0.0005);
}

TEST(Subject, IsFoundBesideAFillValue) {
  for (const double fill : {-32000.0, -1.0, 999.0, 65535.0, 9.97e36, static_cast<double>(NAN)}) {
    for (const double from_x : {28.0, 43.0}) {
      SCOPED_TRACE(::testing::Message() << fill << " " << from_x);
      const auto filled = [=](Index at) { return at.x > from_x; };
      expect_shows([&](Index at) { return filled(at) ? 0 : two_balls(at); },
                   [&](Index at) { return filled(at) ? fill : 50 + 40 * two_balls(at) + noise_at(at); });
    }
  }
}

TEST(Subject, IsFoundInsideAPaddedCircle) {
  for (const double padding : {0.0, 30000.0}) {
    SCOPED_TRACE(padding);
    const auto padded = [](Index at) { return std::hypot(at.x - 23, at.y - 20) > 21; };
    expect_shows(
        [&](Index at) { return padded(at) ? 0 : two_balls(at); },
        [&](Index at) { return padded(at) ? padding : 7000 + 3000 * two_balls(at) + 150 * noise_at(at); },
        shorts);
  }
}

TEST(Subject, IsFoundBesideABrightSpeck) {
  for (const double radius : {1.5, 3.5, 5.0}) {
    for (const double brightness : {3e3, 4e4, 1e9}) {
      SCOPED_TRACE(::testing::Message() << radius << " " << brightness);
      const auto speck = [=](Index at) { return soft_ball(at, {38, 32, 8}, radius); };
      expect_shows(
          [&](Index at) { return speck(at) > 0 ? 0.5 : two_balls(at); },
          [&](Index at) { return 80 + 200 * two_balls(at) + brightness * speck(at) + 6 * noise_at(at); });
    }
  }
}

TEST(Subject, CanBeSparseSpotsInNoise) {
  const Field spots = [](Index at) {
    return glm::distance(glm::mod(at, Index(53, 47, 43)), Index(20)) < 1.2 ? 1 : 0;
  };
  const VolumeInfo info{.size = {131, 101, 71}, .type = VoxelType::float32};
  expect_shows(spots, [&](Index at) { return 400 + 20 * noise_at(at) + 600 * spots(at); }, info);
  expect_shows(spots, [&](Index at) { return 400 + 20 * noise_at(at) - 390 * spots(at); }, info);
  expect_shows(spots, [&](Index at) { return 400 + at.x / 4 + noise_at(at) + 900 * spots(at); }, info);
}

TEST(Subject, CanBeDarkInBrightNoise) {
  for (const double contrast : {4.5, 8.0, 100.0}) {
    for (const double background : {0.0, 130.0}) {
      SCOPED_TRACE(::testing::Message() << contrast << " " << background);
      expect_shows(two_balls, [=](Index at) { return background - contrast * two_balls(at) + noise_at(at); });
    }
  }
}

TEST(Subject, IsMoreThanThePeakOfDataOverManyDecades) {
  for (const double unit : {1e-24, 1.0, 1e9}) {
    SCOPED_TRACE(unit);
    expect_shows(two_balls, [=](Index at) {
      const double core = std::max(0.0, 1 - glm::distance(at, {19, 18, 17}) / 9);
      return unit * std::pow(10, 2.5 * two_balls(at) + 4.5 * core + 0.05 * noise_at(at));
    });
  }
}

TEST(Subject, IsAllThatLiesInsideNan) {
  const Field inside = [](Index at) { return two_balls(at) > 0.5 ? 1 : 0; };
  for (const double value : {1.0, 0.0, -4e7})
    expect_shows(inside, [&](Index at) { return inside(at) > 0 ? value : NAN; });
  expect_shows(inside, [&](Index at) { return inside(at) > 0 ? 280 + at.z : NAN; });
}

TEST(Subject, OfSignedDataHasBothSignsInDifferentColours) {
  for (const auto& [centre, negative] : {std::pair{0.0, 5.0}, {0.0, 1.5}, {1013.0, 4.0}}) {
    SCOPED_TRACE(::testing::Message() << centre << " " << negative);
    const Field field = [=](Index at) {
      return centre + 5 * soft_ball(at, {19, 18, 17}, 10) - negative * soft_ball(at, {36, 11, 24}, 5) +
             0.02 * noise_at(at);
    };
    expect_shows(two_balls, field);
    const TransferFunction transfer = first_transfer(floats, field);
    const glm::dvec3 high = transfer.colour_at(centre + 3), low = transfer.colour_at(centre - 0.6 * negative);
    EXPECT_GT(transfer.opacity_at(centre - negative), 0.1);
    EXPECT_GT(high.r, high.b + 0.3);
    EXPECT_GT(low.b, low.r + 0.3);
  }
}

TEST(Subject, OfATimeSeriesShowsInEveryStep) {
  VolumeInfo info = floats;
  info.frames = 7;
  const auto height = [](std::uint64_t step) { return 10.0 + 30.0 * static_cast<double>(step); };
  std::vector<std::byte> voxels(info.frames * info.stored_bytes());
  for (std::uint64_t step = 0; step < info.frames; ++step) {
    field_volume(floats, [&](Index at) {
      return 5 + height(step) * two_balls(at);
    })->read({{}, info.size}, {}, std::span(voxels).subspan(step * info.stored_bytes(), info.stored_bytes()));
  }
  const MemorySource source(info, voxels);
  const TransferFunction transfer = first_scene(info, sampled(source, 0).values(0)).layers[0].transfer;
  EXPECT_EQ(transfer.opacity_at(5), 0);
  EXPECT_GT(transfer.opacity_at(5 + height(0)), 0.02);
  EXPECT_GT(window_of(transfer).high, height(5));
  EXPECT_EQ(transfer, first_scene(info, sampled(source, 4).values(0)).layers[0].transfer);
}

// In Hounsfield units: soft tissue in air, around bone of every density.
double body(Index at) {
  return -1000 + 1040 * soft_ball(at, {23, 20, 18}, 16) +
         soft_ball(at, {23, 20, 18}, 9) * (400 + 55 * (at.z - 9)) + 12 * noise_at(at);
}

TEST(Kinds, ABodyShowsItsBoneWhateverItsUnits) {
  for (const auto& [offset, scale] : {std::pair{0.0, 1.0}, {1024.0, 1.0}, {100.0, 0.1}}) {
    SCOPED_TRACE(offset);
    const Field field = [=](Index at) { return offset + scale * body(at); };
    EXPECT_EQ(find_subject(shorts, sample_of(shorts, field)).kind, DataKind::ct);
    const TransferFunction transfer = first_transfer(shorts, field);
    EXPECT_LT(transfer.opacity_at(offset + scale * 40), 0.01);
    EXPECT_GT(transfer.opacity_at(offset + scale * 900), 0.3);
  }
}

TEST(Kinds, ComeFromTheFileFirstAndTheValuesSecond) {
  const Field part = [](Index at) { return 900 + 8000 * two_balls(at) + 90 * noise_at(at); };
  const Field cloud = [](Index at) { return std::max(0.0, 900 - 50 * glm::distance(at, {23, 20, 18})); };
  const auto group = [](VolumeInfo info, const Field& field) -> std::string {
    info.size = specimen_size;
    if (info.type == VoxelType::uint8) info.type = VoxelType::int16;
    return preset_groups.at(group_for(find_subject(info, sample_of(info, field)).kind)).name;
  };
  EXPECT_EQ(group({}, part), "Industrial");
  EXPECT_EQ(group({.kind = DataKind::mr}, part), "MR");
  EXPECT_EQ(group({.value_unit = "HU"}, body), "CT");
  EXPECT_EQ(
      group({.patient_oriented = true}, [&](Index at) { return cloud(at) + std::abs(9 * noise_at(at)); }),
      "MR");
  EXPECT_EQ(group({.type = VoxelType::float32}, cloud), "Simulation");
  EXPECT_EQ(group({.format = "mrc"}, cloud), "EM");
  EXPECT_EQ(group({.format = "tiff", .index_to_world = scaling({1, 1, 3})}, cloud), "Microscopy");
  EXPECT_EQ(group({.type = VoxelType::float32, .patient_oriented = true},
                  [&](Index at) { return cloud(at) * (at.x - 23); }),
            "Statistics");
}

TEST(Kinds, ALabelMapIsToldFromAnImage) {
  const auto is_labels = [](const Field& field) { return is_label_map(shorts, sample_of(shorts, field)); };
  const auto cell = [](Index at, double side) { return glm::floor(at / side); };
  EXPECT_TRUE(is_labels([](Index at) { return two_balls(at) < 0.5 ? 0 : at.x > 30 ? 2 : 1; }));
  EXPECT_TRUE(
      is_labels([&](Index at) { return std::round(9000 + 2000 * noise_at(cell(at + at.z / 3, 9))); }));
  EXPECT_FALSE(is_labels([](Index at) { return two_balls(at) < 0.5 ? 0 : 255; }));
  EXPECT_FALSE(is_labels([](Index at) { return std::round(255 * two_balls(at)); }));
  EXPECT_FALSE(is_labels([](Index at) { return std::round(at.x / 5 + at.z / 4); }));
  EXPECT_FALSE(is_labels([](Index at) { return at.z; }));
  EXPECT_FALSE(is_labels([](Index at) { return std::round(4 + 0.4 * noise_at(at)); }));
  EXPECT_FALSE(is_labels([&](Index at) { return std::round(900 + 99 * noise_at(cell(at, 4))); }));
}

TEST(Presets, ShowPoresAndLeaveAirAndMaterialClear) {
  const Field casting = [](Index at) {
    return 900 + 8000 * (soft_ball(at, {23, 20, 18}, 16) - soft_ball(at, {20, 20, 20}, 3)) +
           90 * noise_at(at);
  };
  const TransferFunction pores = fit_preset(*preset_named("part-pores"), shorts, sample_of(shorts, casting));
  EXPECT_EQ(pores.opacity_at(900 + 400), 0);
  EXPECT_EQ(pores.opacity_at(8900 - 400), 0);
  EXPECT_GT(pores.opacity_at(2900), 0.2);
}

TEST(Presets, EachIsInAGroupAndHasItsPointsInOrder) {
  const ValueSample values = sample_of(shorts, body);
  for (const Preset& preset : presets()) {
    const TransferFunction transfer = fit_preset(preset, shorts, values);
    EXPECT_EQ(std::ranges::count(preset_groups, preset.group, &PresetGroup::name), 1) << preset.name;
    EXPECT_TRUE(std::ranges::is_sorted(transfer.opacities, {}, &OpacityPoint::value)) << preset.name;
    EXPECT_TRUE(std::ranges::is_sorted(transfer.colours, {}, &ColourPoint::value)) << preset.name;
  }
}

TEST(Channels, TakeTheFilesColoursAndTheWindowsThatSuitThem) {
  const ValueSample values =
      sample_of(shorts, [](Index at) { return 100 + 900 * two_balls(at) + 5 * noise_at(at); });
  VolumeInfo info = shorts;
  info.channels = 2;
  info.kind = DataKind::light_microscopy;
  info.channel_info = {{"DAPI", {{0, 0, 1}}, {{450, 1500}}}, {"Actin", {{1, 0.5, 0}}, {{0, 65535}}}};
  Scene scene = first_scene(info, values);
  show_whole_file(scene, {info, [&](std::uint64_t) { return ValueSample(values); }});
  ASSERT_EQ(scene.layers.size(), 2U);
  EXPECT_EQ(tint_of(scene.layers[0].transfer), glm::dvec3(0, 0, 1));
  EXPECT_EQ(tint_of(scene.layers[1].transfer), glm::dvec3(1, 0.5, 0));
  EXPECT_EQ(window_of(scene.layers[0].transfer), (ValueRange{450, 1500}));
  EXPECT_LT(window_of(scene.layers[1].transfer).high, 1100);
}

TEST(Labels, TakeTheFilesNamesUnlessATableHasGivenOthers) {
  LabelLook look{.listed = {{.id = 2, .name = "Milt"}}};
  name_labels({.label_info = {{1, "Liver", {{0.5, 0.25, 0}}}, {2, "Spleen"}}}, look);
  EXPECT_EQ(look.label(1), (Label{1, "Liver", {0.5, 0.25, 0}}));
  EXPECT_EQ(look.label(2).name, "Milt");
}

}  // namespace
}  // namespace pitchlight::testing
