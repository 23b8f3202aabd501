#include <blosc.h>
#include <fmt/core.h>
#include <liblzf/lzf.h>
#include <lz4.h>
#include <zstd.h>

#include "io/volume/array_choices.hpp"
#include "tests/files/hdf5_writer.hpp"
#include "tests/support/program.hpp"

namespace pitchlight::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::IsEmpty;

class Hdf5 : public Files {
 protected:
  std::shared_ptr<const VolumeSource> open_array(const Hdf5Array& array,
                                                 const OpenOptions& options = {}) const {
    Hdf5Writer(path).add("a", array);
    return open_volume(path, options);
  }

  const std::filesystem::path path = scratch / "a.h5";
  const Hdf5Array block{{7, 9, 13}, counting(819, -400)};
};

TEST_F(Hdf5, PlainValuesStreamFromTheFile) {
  for (const std::uint64_t user_block : {0, 1024}) {
    Hdf5Writer(path, user_block)
        .add("deep/in/a", {.shape = block.shape, .values = block.values, .order = std::endian::big});
    const auto source = open_volume(path);
    EXPECT_EQ(source->info().size, (Size3{13, 9, 7}));
    EXPECT_EQ(values_of(*source), block.values);
    EXPECT_TRUE(source->file_layout({}));
    EXPECT_THAT(source->info().notes, IsEmpty());
  }
}

TEST_F(Hdf5, ChunksThroughTheLibrarysOwnFilters) {
  const Hdf5Filter scale_offset{6, {2, 0}};
  const std::vector<double> values = counting(std::size_t{19} * 37 * 41, -9000);
  for (const auto& filters :
       std::vector<std::vector<Hdf5Filter>>{{},
                                            {hdf5_deflate},
                                            {hdf5_shuffle, hdf5_deflate, hdf5_fletcher32},
                                            {hdf5_fletcher32, hdf5_shuffle, hdf5_deflate},
                                            {scale_offset, hdf5_deflate}}) {
    const auto source = open_array({{19, 37, 41}, values, {11, 17, 23}, filters});
    EXPECT_EQ(source->chunk_size(), (Size3{23, 17, 11}));
    EXPECT_EQ(values_of(*source), values);
  }
  EXPECT_EQ(values_of(*open_array(
                {{19, 37, 41}, values, {11, 17, 23}, {hdf5_shuffle}, VoxelType::float32, std::endian::big})),
            values);
  EXPECT_EQ(values_of(*open_array({{19, 37, 41}, values, {2, 3, 5}, {hdf5_deflate}})), values);
}

template <class Compress>
std::string compressed(const std::string& plain, const Compress& compress) {
  std::string packed(2 * plain.size() + 100, '\0');
  packed.resize(
      compress(plain.data(), packed.data(), static_cast<int>(plain.size()), static_cast<int>(packed.size())));
  return packed;
}

std::string bit_rows(const std::string& plain) {
  const std::size_t count = plain.size() / 2;
  std::string rows(plain.size(), '\0');
  for (std::size_t bit = 0; bit < 8 * plain.size(); ++bit) {
    const std::size_t to = bit % 16 * count + bit / 16;
    rows[to / 8] = static_cast<char>(rows[to / 8] | (plain[bit / 8] >> bit % 8 & 1) << to % 8);
  }
  return rows;
}

TEST_F(Hdf5, FiltersThatWouldNeedPlugins) {
  const std::string plain = encode(block.values);
  const auto block_of = [](const std::string& packed) {
    return bytes(static_cast<int>(packed.size()), std::endian::big) + packed;
  };
  const auto lz4 = [&](const std::string& part) { return block_of(compressed(part, LZ4_compress_default)); };
  const std::string head = bytes(std::uint64_t{1638}, std::endian::big) + bytes(1024, std::endian::big);
  const std::vector<std::pair<Hdf5Filter, std::string>> cases{
      {{32000},
       compressed(plain,
                  [](auto in, auto out, int size, int room) { return lzf_compress(in, size, out, room); })},
      {{32001},
       compressed(plain,
                  [](auto in, auto out, int size, int room) {
                    return blosc_compress_ctx(5, 1, 2, size, in, out, room, "lz4", 0, 1);
                  })},
      {{32015},
       compressed(plain, [](auto in, auto out, int size,
                            int room) { return ZSTD_compress(out, room, in, size, 3); })},
      {{32004}, head + lz4(plain.substr(0, 1024)) + block_of(plain.substr(1024))},
      {{32008, {0, 5, 2, 512, 2}},
       head + lz4(bit_rows(plain.substr(0, 1024))) + lz4(bit_rows(plain.substr(1024, 608))) +
           plain.substr(1632)}};
  for (const auto& [filter, stored] : cases) {
    SCOPED_TRACE(filter.id);
    const Hdf5Array array{block.shape, {}, block.shape, {filter}};
    Hdf5Writer(path).add("a", array).stored_chunk("a", {0, 0, 0}, stored);
    EXPECT_EQ(values_of(*open_volume(path)), block.values);
    Hdf5Writer(path).add("a", array).stored_chunk("a", {0, 0, 0}, stored.substr(0, stored.size() - 9));
    EXPECT_THAT(refusal_on_reading(path), HasSubstr("The chunk at (0, 0, 0) of a is cut short or corrupt"));
  }
  Hdf5Writer(path).add("a", {block.shape, {}, block.shape, {{32013}}});
  EXPECT_THAT(refusal(path), HasSubstr("filter 32013"));
}

TEST_F(Hdf5, ADamagedChunkIsNamedAndTheOthersAreRead) {
  const Hdf5Array array{{19, 37, 41}, counting(28823), {11, 17, 23}, {hdf5_deflate, hdf5_fletcher32}};
  Hdf5Writer(path).add("in/a", array).stored_chunk("in/a", {11, 17, 0}, noise(99));
  EXPECT_EQ(read_voxel(*open_volume(path), {}, {40, 36, 18}), 28822);
  const Outcome outcome = run_pitchlight({"info", path});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.err, fmt::format("pitchlight: {}: The chunk at (11, 17, 0) of in/a fails its checksum.\n",
                                     path.string()));
}

TEST_F(Hdf5, UnwrittenValuesAreTheFillHoweverMany) {
  const auto source =
      open_array({.shape = {8191, 8193, 8195}, .chunk = {31, 33, 35}, .filters = {hdf5_deflate}, .fill = -7});
  EXPECT_EQ(read_voxel(*source, {}, {8194, 8192, 8190}), -7);
  EXPECT_EQ(values_of(*open_array({.shape = block.shape, .fill = 3})), std::vector<double>(819, 3));
}

TEST_F(Hdf5, SeveralDataSetsAreAChoice) {
  Hdf5Writer(path).add("raw", block).add("table", {{2, 3}, counting(6)}).add("times", {{3}, counting(3)});
  EXPECT_EQ(values_of(*open_volume(path)), block.values);
  EXPECT_EQ(values_of(*open_volume(path, {.series = "table"})), counting(6));
  EXPECT_THAT(refusal(path, {.series = "times"}), HasSubstr("times has 1 dimension"));

  Hdf5Writer(path)
      .add("raw", block)
      .add("found/cells", {{3, 5, 7}, counting(105)})
      .link("short", "/found/cells");
  EXPECT_THROW(open_volume(path), NeedsSeries);
  EXPECT_THAT(refusal(path),
              ContainsRegex("--series found/cells +7x5x3 +int16[^\n]*\n +--series raw +13x9x7"));
  for (const char* name : {"found/cells", "/found/cells", "short"})
    EXPECT_EQ(values_of(*open_volume(path, {.series = name})), counting(105));
  EXPECT_EQ(io::choices_of(*open_volume(path, {.series = "raw"})).shown, 1U);
  EXPECT_THAT(refusal(path, {.series = "found/none"}),
              AllOf(HasSubstr("found/none is not a data set"), HasSubstr("--series raw")));
}

TEST_F(Hdf5, SpacingFromAttributes) {
  Hdf5Writer(path).add("a", block).numbers("a", "element_size_um", {5, 3, 2});
  expect_near(open_volume(path)->info().spacing(), {0.002, 0.003, 0.005});
  EXPECT_TRUE(open_volume(path)->info().in_millimetres);
  Hdf5Writer(path)
      .add("a", block)
      .numbers("a", "resolution", {40, 4, 3})
      .numbers("a", "offset", {80, 8, 9})
      .texts("a", "units", {"nm"});
  expect_near(open_volume(path)->info().to_world({1, 1, 1}), {12e-6, 12e-6, 120e-6});
  Hdf5Writer(path)
      .add("a", block)
      .numbers("a", "spacing", {1, 2})
      .numbers("a", "scale_factor", {2})
      .numbers("a", "add_offset", {800});
  EXPECT_THAT(open_volume(path)->info().notes,
              ElementsAre(HasSubstr("spacing is not a length for each axis")));
  EXPECT_EQ(values_of(*open_volume(path)), counting(819, 0, 2));
}

TEST_F(Hdf5, AxesAreStatedGuessedOrSet) {
  const Hdf5Array five{{2, 7, 9, 13, 3}, counting(4914), {2, 4, 5, 6, 2}, {hdf5_deflate}};
  EXPECT_EQ(values_of(*open_array(five), {.channel = 2, .frame = 1}), counting(819, 2459, 3));
  EXPECT_THAT(open_volume(path)->info().notes, ElementsAre(HasSubstr("tzyxc")));
  EXPECT_EQ(values_of(*open_volume(path, {.axes = "czyxt"}), {.channel = 1, .frame = 2}),
            counting(819, 2459, 3));

  const Hdf5Array four{{3, 7, 9, 13}, counting(2457), {2, 4, 5, 6}};
  EXPECT_EQ(values_of(*open_array(four), {.channel = 2}), counting(819, 1638));
  Hdf5Writer(path).add("a", four).texts("a", "DIMENSION_LABELS", {"time", "z", "y", "x"});
  EXPECT_EQ(values_of(*open_volume(path), {.frame = 2}), counting(819, 1638));
  EXPECT_THAT(open_volume(path)->info().notes, IsEmpty());
  Hdf5Writer(path)
      .add("a", four)
      .texts("a", "axistags", {R"({"axes": [{"key": "x"}, {"key": "c"}, {"key": "y"}, {"key": "z"}]})"})
      .numbers("a", "element_size_um", {5000, 3000, 2000});
  const auto turned = open_volume(path);
  EXPECT_EQ(read_voxel(*turned, {.channel = 6}, {12, 8, 2}), 2456);
  expect_near(turned->info().to_world({12, 8, 2}), {4, 24, 60});
}

TEST_F(Hdf5, NothingLeadsOutsideTheFile) {
  const std::string other = scratch / "other.h5", raw = scratch.write("a.raw", encode(block.values));
  Hdf5Writer(other).add("a", block).add("group/a", block);
  Hdf5Writer(path).link("a", "a", other).link("group", "group", other).link("soft", "/group/a");
  EXPECT_THAT(refusal(path), HasSubstr("a is a link to another file"));
  EXPECT_THAT(refusal(path, {.series = "group/a"}), HasSubstr("is a link to another file"));
  EXPECT_THAT(refusal(path, {.series = "soft"}), HasSubstr("is not a data set in this file"));
  Hdf5Writer(path).add("a", {.shape = block.shape, .external_file = raw});
  EXPECT_THAT(refusal(path), HasSubstr("keeps its values in other files"));
  Hdf5Writer(path).add("a", {.shape = block.shape, .virtual_file = other});
  EXPECT_THAT(refusal(path), HasSubstr("is virtual"));
}

using Imaris = Hdf5;

TEST_F(Imaris, SizePlaceChannelsAndLevels) {
  {
    Hdf5Writer file(path);
    write_imaris(file);
  }
  const auto source = open_volume(path);
  const VolumeInfo& info = source->info();
  EXPECT_EQ(std::tuple(info.size, info.channels, info.frames), std::tuple(Size3{13, 9, 7}, 2U, 2U));
  EXPECT_EQ(info.kind, DataKind::light_microscopy);
  expect_near(info.to_world({}), {0.011, -0.0055, 0.0025});
  expect_near(info.spacing(), {0.002, 0.003, 0.005});
  EXPECT_EQ(values_of(*source, {1, 0}), counting(819, imaris_start(0, 0, 1)));
  EXPECT_EQ(values_of(*source, {0, 1}), counting(819, imaris_start(0, 1, 0)));
  ASSERT_EQ(info.channel_info.size(), 2U);
  EXPECT_EQ(info.channel_info[0].name, "DAPI");
  EXPECT_EQ(info.channel_info[0].colour, glm::dvec3(0, 0.5, 1));
  EXPECT_EQ(info.channel_info[0].window, (ValueRange{5, 700}));
  EXPECT_EQ(info.channel_info[1].name, "");
  EXPECT_EQ(info.channel_info[1].colour, glm::dvec3(1, 1, 0));

  ASSERT_EQ(source->levels().size(), 1U);
  const Level level = source->levels().front();
  EXPECT_EQ(level.scale, glm::dvec3(2, 2, 1));
  EXPECT_EQ(level.offset, glm::dvec3(0.5, 0.5, 0));
  expect_near(level.source->info().to_world({1, 1, 1}), info.to_world({2.5, 2.5, 1}));
  EXPECT_EQ(values_of(*level.source, {1, 1}), counting(168, imaris_start(1, 1, 1)));
}

TEST_F(Imaris, SeveralImagesAndDamage) {
  {
    Hdf5Writer file(path);
    write_imaris(file);
    write_imaris(file, "1");
    file.letters("DataSetInfo1/Image", "Unit", "nm")
        .letters("DataSet1/ResolutionLevel 1/TimePoint 0/Channel 0", "ImageSizeX", "9");
    file.stored_chunk("DataSet/ResolutionLevel 0/TimePoint 0/Channel 0/Data", {4, 8, 0}, noise(30));
  }
  EXPECT_THROW(open_volume(path), NeedsSeries);
  const auto second = open_volume(path, {.series = "2"});
  expect_near(second->info().spacing(), {2e-6, 3e-6, 5e-6});
  EXPECT_THAT(second->levels(), IsEmpty());
  EXPECT_THAT(second->info().notes, ElementsAre(HasSubstr("level 1 cannot be read")));
  EXPECT_THAT(refusal_on_reading(path, {.series = "1"}),
              HasSubstr("of DataSet/ResolutionLevel 0/TimePoint 0/Channel 0/Data is"));
}

}  // namespace
}  // namespace pitchlight::testing
