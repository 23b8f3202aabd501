#include "io/scene/scene_file.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <random>

#include "embedded/layered_scene_version_1.hpp"
#include "embedded/scene_version_1.hpp"
#include "io/picture/png.hpp"
#include "render/base/errors.hpp"
#include "render/scene/settings.hpp"
#include "tests/support/modes.hpp"
#include "tests/support/pictures.hpp"
#include "tests/support/scratch.hpp"

namespace pitchlight::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

SceneFile version_1() {
  return scene_from_text(embedded::scene_version_1(), "/study/scenes");
}

// The fixture is never edited: it is what version 1 wrote.
TEST(SceneFile, Version1AlwaysOpens) {
  const SceneFile expected{
      .volumes = {{"/study/data/ball.bin",
                   {{Size3{45, 37, 29}, VoxelType::uint16, std::endian::big, 128, 4, 2, 192, 7168},
                    glm::dvec3(0.5, 0.5, 2),
                    "1.2.3"}}},
      .image = {641, 479},
      .scene = {.camera = {{80, -120, 60}, {11, 9, 28}, {0, 0, 1}, 25, true},
                .mode = RenderMode::iso,
                .layers = {{.channel = 1,
                            .transfer = {{{100, {1, 0.5, 0.25}}, {900, {1, 1, 1}}},
                                         {{100, 0}, {100, 0.125}, {900, 0.75}},
                                         {{0, 0}, {50, 1}},
                                         0.5,
                                         {false, 0.25, 0.625, 0.375, 12},
                                         false},
                            .iso_value = 412.5}},
                .crop = {{0, 0.25, 0.125}, {0.75, 1, 0.5}},
                .clip = {true, {11, 9, 20}, {0, -0.6, 0.8}},
                .background = {0.1, 0.2, 0.3},
                .annotations = {{true, false, true, true},
                                {{{1, 2, 3}, {4, 6, 15}}},
                                {true, glm::dvec3(12.5, 8.5, 28), ValueRange{-100, 700}, true, false}}}};
  EXPECT_TRUE(version_1() == expected);
  EXPECT_TRUE(scene_from_text(scene_to_text(expected, "/elsewhere"), "/elsewhere") == expected);
}

TEST(SceneFile, Version1AlwaysOpensWithLightChannelsAndLabels) {
  const SceneFile expected{
      .volumes = {{"/study/scenes/cells.tif", {.sequence = true}},
                  {"/study/masks/nuclei.raw", {.spacing = glm::dvec3(1, 1, 4)}}},
      .scene =
          {.step = 5,
           .camera = {{80, -120, 60}, {11, 9, 28}},
           .mode = RenderMode::cinematic,
           .layers = {{.channel = 2, .visible = false, .transfer = {.opacities = {{100, 0}, {900, 0.75}}}},
                      {.visible = false,
                       .transfer = {{{5, {1, 0, 1}}}, {{5, 0}, {50, 0.5}}},
                       .has_surface = false},
                      {.source = 1,
                       .look = Look::labels,
                       .visible = false,
                       .labels = {0.25,
                                  {{3, "Left \"tête\"", {0.5, 0.25, 1}, true}, {2035, "", {0, 1, 0}, false}},
                                  false}}},
           .light = {true, true, 110, -20, 2.5, {1, 0.5, 0.25}, 7, 0.125, {0.5, 0.5, 1}, {0.25, 0, 0}},
           .cinematic = {1000, 4000000000, 3, 0.75, -1.5, ToneMap::none}},
      .steps_per_second = 24};
  EXPECT_TRUE(scene_from_text(embedded::layered_scene_version_1(), "/study/scenes") == expected);
  EXPECT_TRUE(scene_from_text(scene_to_text(expected, "/elsewhere"), "/elsewhere") == expected);
}

TEST(SceneFile, NumbersComeBackExactly) {
  std::mt19937_64 random(1);
  const auto unit = [&] { return std::uniform_real_distribution(0.0, 1.0)(random); };
  const auto any = [&] { return (unit() - 0.5) * std::pow(10.0, 40 * unit() - 20); };
  for (int round = 0; round < 200; ++round) {
    SceneFile file = version_1();
    Scene& scene = file.scene;
    scene.mode = all_render_modes[random() % all_render_modes.size()];
    scene.camera = orbited(scene.camera, 6 * unit(), 6 * unit());
    scene.layers[0].iso_value = any();
    scene.layers[0].transfer.opacities = {{-std::abs(any()), unit()}, {std::abs(any()), unit()}};
    scene.background = {unit(), unit(), unit()};
    scene.annotations.marks.push_back({{any(), any(), any()}, {any(), any(), any()}});
    file.volumes.front().options.raw.offset = random();
    const auto coin = [&] { return random() % 2 == 0; };
    const auto colour = [&] { return glm::dvec3(unit(), unit(), unit()); };
    file.volumes.front().options.sequence = coin();
    for (std::uint64_t count = random() % most_channels; count > 0; --count)
      scene.layers.push_back(
          {.channel = 10 * count + random() % 10, .transfer = {{{any(), colour()}}, {{any(), unit()}}}});
    if (scene.layers.size() == 1 && coin()) scene.layers[0].look = Look::rgb;
    if (coin()) {
      file.volumes.push_back({"/b/map.nii", {.magnitude = coin()}});
      scene.layers.push_back({.source = 1,
                              .placement = {colour() + 0.1, coin(), 300.0 * colour(), {any(), any(), any()}},
                              .transfer = {.opacities = {{any(), unit()}}}});
    }
    if (coin()) {
      file.volumes.push_back({"/b/labels.nii", file.volumes.front().options});
      scene.layers.push_back({.source = file.volumes.size() - 1, .look = Look::labels});
    }
    for (int count = 0; count < 4; ++count)
      scene.layers.back().labels.listed.set(
          {random() | 1, coin() ? "" : R"(a "b", ] \ {} %s)", colour(), coin()});
    for (const Setting& setting : settings()) {
      const double number = setting.limits.at(unit());
      const SettingKind kind = setting.place.kind;
      setting.place.set(scene, scene.layers[random() % scene.layers.size()],
                        kind == SettingKind::colour   ? SettingValue(colour())
                        : kind == SettingKind::number ? number
                                                      : std::round(number));
    }
    ASSERT_TRUE(scene_from_text(scene_to_text(file, "/a"), "/a") == file) << scene_to_text(file, "/a");
  }
}

TEST(SceneFile, KeepsAxesAndTheTransferFunctionsOfOtherModes) {
  SceneFile file = version_1();
  file.volumes.front().options.axes = "zcyx";
  file.scene.layers[0].set_aside = {{RenderMode::mip, {.opacities = {{1, 0.25}}, .opacity_unit = 3}},
                                    {RenderMode::mean, {.opacities = {{2, 0.5}}}}};
  EXPECT_TRUE(scene_from_text(scene_to_text(file, "/a"), "/a") == file);
}

TEST(SceneFile, KeepsAPathThatIsNotUtf8) {
  const Scratch scratch;
  SceneFile file = version_1();
  file.volumes.front().path = canonical(scratch.write("t\xEAte/a.nii", ""));
  file.volumes.front().options.series = "\xE9tape_#.raw";
  write_scene(scratch / "a.json", file);
  EXPECT_TRUE(read_scene(scratch / "a.json") == file);
}

TEST(SceneFile, SaysWhenItIsNotUtf8) {
  std::string latin_1(embedded::scene_version_1()), utf_16;
  for (const char letter : latin_1) utf_16 += {letter, '\0'};
  latin_1.replace(latin_1.find("ball"), 4, "t\xEAte");
  for (const std::string& text : {latin_1, utf_16, "\xFF\xFE" + utf_16})
    EXPECT_THAT([&] { scene_from_text(text, "/"); }, ThrowsMessage<InputError>(HasSubstr("not UTF-8")));
}

TEST(SceneFile, OpensAgainWith130000NamedLabels) {
  const Scratch scratch;
  SceneFile file = version_1();
  std::vector<Label> labels;
  for (unsigned id = 1; id <= 130'000; ++id)
    labels.push_back({id, "細胞の核 " + std::to_string(id), {1.0 / id, 1.0 / 3, 1.0 / 7}});
  file.scene.layers.back().labels.listed = LabelTable(labels);
  write_scene(scratch / "a.json", file);
  write_png(scratch / "a.png", Image({7, 5}), {.scene = scene_to_text(file, scratch.path())});
  EXPECT_TRUE(read_scene(scratch / "a.json").scene == file.scene);
  EXPECT_TRUE(read_scene(scratch / "a.png").scene == file.scene);
  EXPECT_EQ(read_png(scratch / "a.png").size, (ImageSize{7, 5}));
}

TEST(SceneFile, IsNotSavedIfItCouldNotBeOpened) {
  const Scratch scratch;
  SceneFile file = version_1();
  file.scene.light.elevation = 120;
  const auto path = scratch.write("a.json", "the old scene");
  EXPECT_THAT([&] { write_scene(path, file); }, ThrowsMessage<InputError>(HasSubstr("light.elevation")));
  EXPECT_EQ(read_file(path), "the old scene");
}

TEST(SceneFile, MovesWithItsData) {
  const Scratch scratch;
  SceneFile file = version_1();
  file.volumes.front().path = scratch.write("study/data/\"tête\" 1.nii", "");
  create_directory(scratch / "study/scenes");
  write_scene(scratch / "study/scenes/a.json", file);
  rename(scratch / "study", scratch / "moved");
  EXPECT_TRUE(equivalent(read_scene(scratch / "moved/scenes/a.json").volumes.front().path,
                         scratch / "moved/data/\"tête\" 1.nii"));
}

TEST(SceneFile, NamesTheFieldAtFault) {
  const Scratch scratch;
  const std::vector<std::array<std::string, 3>> cases{
      {"[80, -120, 60]", "[80, \"far\", 60]", "camera.eye[1] must be a number"},
      {"[80, -120, 60]", "[11, 9, 28]", "camera: "},
      {"\"target\": [11, 9, 28],", "", "camera.target is missing"},
      {"[900, 0.75]", "[900, 7.5]", "transfer.opacities[2][1] must be from 0 to 1"},
      {"[900, 0.75]", "[90, 0.75]", "transfer.opacities[2][0] must not be below"},
      {"\"iso\"", "\"surface\"", "mode must be one of dvr"},
      {"\"scale_bar\"", "\"scalebar\"", "overlays has the unknown field \"scalebar\""},
      {"[641, 479]", "[641, 20000]", "image[1] must be from 1 to 16384"},
      {"[0, -0.6, 0.8]", "[0, 0, 0]", "clip.normal must not be zero"},
      {"\"offset\": 128", "\"offset\": -1", "volume.raw.offset must be a whole number"},
      {"\"version\": 1,", R"("version": 3, "lights": [],)", "newer Pitchlight, as scene version 3"},
      {"\"version\": 1,", "\"version\": 1", "line 4"}};
  for (const auto& [good, bad, message] : cases) {
    std::string text(embedded::scene_version_1());
    const auto path = scratch.write("bad.json", text.replace(text.find(good), good.size(), bad));
    EXPECT_THAT([&] { read_scene(path); },
                ThrowsMessage<InputError>(AllOf(HasSubstr("bad.json"), HasSubstr(message))));
  }
}

TEST(SceneFile, NamesTheFieldAtFaultInLightChannelsAndLabels) {
  const std::string other = R"({"channel": 7, "transfer": {"opacities": []}},)";
  const std::vector<std::array<std::string, 3>> cases{
      {"\"values\"", "\"colours\"", "show_as must be one of values, rgb, labels"},
      {"\"channel\": 0", "\"channel\": 2", "Channel 2 is shown twice"},
      {"\"other_channels\": [", "\"other_channels\": [" + other + other, "Channel 7 is shown twice"},
      {"[50, 0.5]", "[50, 5]", "other_channels[0].transfer.opacities[1][1] must be from 0 to 1"},
      {"\"id\": 3", "\"id\": 2035", "labels.listed[1].id is listed twice"},
      {"\"id\": 3", "\"id\": 0", "labels.listed[1].id must be from 1"},
      {"\"id\": 3", "\"id\": 3.5", "labels.listed[1].id must be a whole number"},
      {"\"elevation\": -20", "\"elevation\": 120", "light.elevation must be from -90 to 90"},
      {"\"samples\": 1000", "\"samples\": 0", "cinematic.samples must be from 1 to 65536"},
      {"\"none\"", "\"aces\"", "cinematic.tone_map must be one of filmic, none"},
      {"\"spacing\"", "\"frame\"", "segmentation has the unknown field"}};
  for (const auto& [good, bad, message] : cases) {
    std::string text(embedded::layered_scene_version_1());
    text.replace(text.find(good), good.size(), bad);
    EXPECT_THAT([&] { scene_from_text(text, "/"); }, ThrowsMessage<InputError>(HasSubstr(message)));
  }
  SceneFile crowded = version_1();
  for (std::uint64_t channel = 2; channel < 18; ++channel)
    crowded.scene.layers.push_back({.channel = channel});
  EXPECT_THAT([&] { scene_from_text(scene_to_text(crowded, "/"), "/"); },
              ThrowsMessage<InputError>(HasSubstr("up to 16 channels")));
}

TEST(SceneFile, NamesTheFaultInAListOfLayers) {
  const auto read = [](const std::string& layers) {
    return scene_from_text(
        R"({"format": "pitchlight-scene", "version": 2, "volumes": [{"path": "a"}, {"path": "b"}],
        "camera": {"eye": [0, -600, 0], "target": [0, 0, 0], "up": [0, 0, 1]}, "layers": [)" +
            layers + "]}",
        "/");
  };
  const std::string scan = R"({"transfer": {"opacities": []}})";
  EXPECT_TRUE(has_segmentation(read(scan + R"(, {"volume": 1, "show_as": "labels"})").scene));
  const std::vector<std::array<std::string, 2>> cases{
      {"", "first layer"},
      {"{}", "layers[0].transfer is missing"},
      {scan + R"(, {"volume": 2, "show_as": "labels"})", "layers[1] shows a volume that is not in the list"},
      {scan + R"(, {"volume": 1, "show_as": "labels", "colour": 3})", "layers[1] has the unknown field"}};
  for (const auto& [layers, message] : cases)
    EXPECT_THAT([&] { read(layers); }, ThrowsMessage<InputError>(HasSubstr(message)));
}

TEST(SceneFile, OpensAsAnEditorOnWindowsSavesIt) {
  std::string text = "\xEF\xBB\xBF// For figure 2, 5\" wide\r\n";
  for (const char letter : embedded::scene_version_1())
    text += letter == '\n' ? "\r\n" : std::string(1, letter);
  text.insert(text.rfind('}'), ", /* no more */ ");
  EXPECT_TRUE(scene_from_text(text, "/study/scenes") == version_1());
}

TEST(SceneFile, AFailedSaveLeavesTheOldFileWhole) {
  const Scratch scratch;
  const auto path = scratch.write("a.json", "the old scene");
  // A limit on file size stands for a full disk.
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit tight{100, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  std::string message;
  try {
    write_scene(path, version_1());
  } catch (const InputError& error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(message, HasSubstr("a.json"));
  EXPECT_EQ(read_file(path), "the old scene");
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(scratch.path())), 1);
}

TEST(Png, CarriesPixelsAlphaAndAScene) {
  const Scratch scratch;
  Image image({7, 5});
  image.at(1, 0) = {5, 6, 7, 8};
  image.at(6, 4) = {250, 0, 99, 255};
  write_png(scratch / "with.png", image, {true, scene_to_text(version_1(), scratch.path())});
  write_png(scratch / "without.png", image);
  EXPECT_TRUE(read_png(scratch / "with.png") == image);
  EXPECT_TRUE(read_png(scratch / "without.png").at(1, 0) == (Rgba8{5, 6, 7, 255}));
  EXPECT_TRUE(read_scene(scratch / "with.png").scene == version_1().scene);
  EXPECT_FALSE(holds_scene(scratch / "without.png"));
  EXPECT_FALSE(holds_scene(scratch.write("cut.png", read_file(scratch / "with.png").substr(0, 200))));
}

}  // namespace
}  // namespace pitchlight::testing
