#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <string>
#include <tuple>
#include <utility>

#include "render/survey/survey.hpp"
#include "tests/files/phantom.hpp"
#include "tests/files/zarr_writer.hpp"
#include "tests/support/program.hpp"

namespace pitchlight::testing {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t voxels = 819;
const ZarrArray::Shape shard{6, 8, 10};

class Zarr : public Files {
 protected:
  fs::path write(const StoreFiles& files) {
    return write_store(scratch, fmt::format("{}.zarr", ++count_), files);
  }

  // With one file edited as text.
  fs::path write_with(StoreFiles files, const std::string& key, std::string_view from, std::string_view to) {
    EXPECT_THAT(files.at(key), HasSubstr(std::string(from)));
    files[key] = replaced(files[key], from, to);
    return write(files);
  }

 private:
  int count_ = 0;
};

TEST_F(Zarr, ReadsEveryCodecOrderAndShardLayout) {
  for (const ZarrArray& array : std::vector<ZarrArray>{
           {},
           {.codecs = {"blosc"}},
           {.order = {1, 2, 0}, .endian = std::endian::big, .codecs = {"gzip", "crc32c"}},
           {.shard = shard, .codecs = {"zstd"}},
           {.shard = shard, .order = {2, 0, 1}, .codecs = {"crc32c", "blosc"}, .index_at_start = true},
           {.shard = shard, .index_checksum = false},
           {.chunk = {8, 16, 16}},
           {.version = 2},
           {.version = 2, .order = {2, 1, 0}, .endian = std::endian::big, .codecs = {"zlib"}},
           {.version = 2, .codecs = {"bz2"}}}) {
    const auto source = open_volume(write(array.files()));
    EXPECT_EQ(source->info().size, (Size3{13, 9, 7}));
    EXPECT_TRUE(values_of(*source) == counting(voxels, 1)) << array.metadata();
  }
}

TEST_F(Zarr, AbsentChunksAndShardsHoldTheFillValue) {
  for (const auto& [array, absent] :
       {std::pair(ZarrArray(), 60), std::pair(ZarrArray{.shard = shard}, 480)}) {
    StoreFiles files = array.files();
    files.erase("c/0/0/0");
    const std::vector<double> values = values_of(*open_volume(write(files)));
    EXPECT_EQ(std::ranges::count(values, 7), absent + (array.shard.empty() ? 1 : 0));
    EXPECT_EQ(values.back(), voxels);
  }
}

TEST_F(Zarr, AxesMayComeInAnyOrder) {
  const ZarrArray array{.shape = {13, 2, 7, 3, 9},
                        .chunk = {5, 2, 3, 2, 4},
                        .more = R"("dimension_names": ["x", "t", "z", "c", "y"],)"};
  const auto source = open_volume(write(array.files()));
  const VolumeInfo& info = source->info();
  ASSERT_EQ(std::tuple(info.size, info.channels, info.frames), std::tuple(Size3{13, 9, 7}, 3U, 2U));
  const std::vector<double> values = values_of(*source, {2, 1});
  for (std::size_t i = 0; i < voxels; ++i)
    ASSERT_EQ(values[i], (((i % 13 * 2 + 1) * 7 + i / 117) * 3 + 2) * 9 + i / 13 % 9 + 1) << i;
}

TEST_F(Zarr, OmeGivesPlaceLevelsChannelsAndLabels) {
  const fs::path store = write(ome_zarr_sample());
  const auto source = open_volume(store);
  const VolumeInfo& info = source->info();
  expect_near(info.to_world({1, 1, 1}) * 1000.0, {12, 23, 35});
  EXPECT_TRUE(values_of(*source, {1, 0}) == counting(voxels, voxels + 1));
  const std::vector<Level> levels = source->levels();
  ASSERT_EQ(levels.size(), 1);
  EXPECT_EQ(levels[0].scale, glm::dvec3(2, 2, 1));
  EXPECT_EQ(levels[0].offset, glm::dvec3(0.5, 0.5, 0));
  EXPECT_EQ(info.channel_info.at(0).colour, glm::dvec3(0, 0, 1));
  EXPECT_EQ(info.channel_info.at(0).window, (ValueRange{5, 900}));
  EXPECT_THAT(info.notes, ElementsAre(HasSubstr("labels/cells")));

  const VolumeInfo labels = open_volume(store / "labels/cells")->info();
  EXPECT_EQ(labels.kind, DataKind::labels);
  EXPECT_EQ(labels.index_to_world, info.index_to_world);
  EXPECT_EQ(labels.label_info.at(0).name, "Nucleus");
  EXPECT_EQ(open_volume(store / "1")->info().index_to_world, levels[0].source->info().index_to_world);

  const std::string json = run_pitchlight({"info", store, "--json"}).out;
  EXPECT_THAT(json, AllOf(HasSubstr(R"("channel_names":["DAPI","GFP"])"), HasSubstr(R"("size":[7,5,7])")));
}

TEST_F(Zarr, FollowsTheCoordinateSystemsOfVersionSix) {
  StoreFiles files = ZarrArray().files("s0/");
  files["zarr.json"] = zarr_group(R"({"ome": {"version": "0.6", "multiscales": [{
    "coordinateSystems": [{"name": "own", "axes": [{"name": "z"}, {"name": "y"}, {"name": "x"}]},
                          {"name": "world", "axes": [{"name": "z"}, {"name": "y"}, {"name": "x"}]}],
    "datasets": [{"path": "s0", "coordinateTransformations": [{
      "type": "sequence", "input": "s0", "output": "own",
      "transformations": [{"type": "scale", "scale": [5, 3, 2]}, {"type": "translation", "translation": [1, 0, 0]}]}]}],
    "coordinateTransformations": [{"type": "affine", "input": "own", "output": "world",
                                   "affine": [[1, 0, 0, 100], [0, 0, -1, 200], [0, 1, 0, 300]]}]}]}})");
  expect_near(open_volume(write(files))->info().to_world({1, 1, 1}), {303, 198, 106});
}

TEST_F(Zarr, ListsTheImagesOfBioformats2raw) {
  StoreFiles files{{".zgroup", R"({"zarr_format": 2})"}, {".zattrs", R"({"bioformats2raw.layout": 3})"}};
  for (const std::uint64_t image : {0, 1}) {
    files[fmt::format("{}/.zattrs", image)] = R"({"multiscales": [{"datasets": [{"path": "0"}]}]})";
    files.merge(ZarrArray{.version = 2, .shape = {1, 1, 7, 9, 13 + image}, .chunk = {1, 1, 7, 9, 5}}.files(
        fmt::format("{}/0/", image)));
  }
  const fs::path store = write(files);
  EXPECT_THROW(open_volume(store), NeedsSeries);
  EXPECT_EQ(open_volume(store, {.series = "1"})->info().size, (Size3{14, 9, 7}));
}

TEST_F(Zarr, NamesAChunkThatIsCutShortOrFailsItsChecksum) {
  for (const std::string codec : {"", "blosc", "zstd", "gzip", "zlib", "bz2", "crc32c"}) {
    StoreFiles files = ZarrArray{.codecs = std::vector(codec.empty() ? 0 : 1, codec)}.files();
    const std::string whole = files["c/1/0/2"];
    for (const std::size_t kept : {std::size_t{0}, std::size_t{3}, whole.size() / 2, whole.size() - 1}) {
      files["c/1/0/2"] = whole.substr(0, kept);
      EXPECT_THAT(refusal_on_reading(write(files)), HasSubstr("c/1/0/2: Chunk (1, 0, 2)")) << codec << kept;
    }
  }
  StoreFiles files = ZarrArray{.shard = shard, .codecs = {"crc32c"}}.files();
  files["c/0/0/0"][130] ^= 1;
  const fs::path store = write(files);
  const Outcome outcome = run_pitchlight({"render", store, "--backend=cpu", "-o", scratch / "a.png"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("c/0/0/0: Chunk (0, 0, 1)"), HasSubstr("checksum")));
  EXPECT_FALSE(exists(scratch / "a.png"));
  EXPECT_FALSE(survey_of(*open_volume(store), {}).points.empty()) << "the rest can still be looked at";
}

TEST_F(Zarr, NamesAShardWhoseIndexIsWrong) {
  StoreFiles files = ZarrArray{.shard = shard}.files();
  files["c/1/0/1"].pop_back();
  EXPECT_THAT(refusal_on_reading(write(files)), AllOf(HasSubstr("c/1/0/1: "), HasSubstr("checksum")));

  files = ZarrArray{.shard = shard, .index_at_start = true, .index_checksum = false}.files();
  using Entry = std::pair<std::uint64_t, std::uint64_t>;
  for (const auto& [offset, length] :
       {Entry{128, 1ULL << 40}, Entry{UINT64_MAX - 5, 120}, Entry{1 << 20, 120}, Entry{128, 0}}) {
    files["c/0/0/0"].replace(0, 16, bytes(offset) + bytes(length));
    EXPECT_THAT(refusal_on_reading(write(files)), AllOf(HasSubstr("index is wrong"), HasSubstr("(0, 0, 0)")));
  }
}

TEST_F(Zarr, RefusesAbsurdSizesAndUnknownCodecs) {
  const StoreFiles plain = ZarrArray().files();
  EXPECT_THAT(refusal(write_with(plain, "zarr.json", "[3, 4, 5]", "[4294967296, 4294967296, 5]")),
              HasSubstr("too large"));
  EXPECT_THAT(refusal(write_with(plain, "zarr.json", "[7, 9, 13]", "[7, 9, 4294967296]")),
              HasSubstr("impossible"));
  EXPECT_THAT(refusal(write_with(ZarrArray{.shard = shard}.files(), "zarr.json", "[6, 8, 10]",
                                 "[6000, 8000, 10000]")),
              HasSubstr("chunks in a shard"));
  StoreFiles files = ZarrArray{.codecs = {"blosc"}}.files();
  EXPECT_THAT(refusal(write_with(files, "zarr.json", "blosc", "zfp")), HasSubstr("\"zfp\""));
  files["c/0/0/0"].replace(4, 4, bytes(2'000'000'000));
  const fs::path store = write(files);
  EXPECT_THAT(refusal_on_reading(store), HasSubstr("claims to hold 2,000,000,000 bytes"));
  resize_file(store / "c/0/0/0", 1ULL << 36);
  EXPECT_THAT(refusal_on_reading(store), HasSubstr("would make sense"));
}

TEST_F(Zarr, PassesOverAnUnknownExtensionOnlyIfItAllowsThat) {
  EXPECT_THAT(refusal(write(ZarrArray{.more = R"("origin": {"name": "shift"},)"}.files())),
              HasSubstr("origin is an extension"));
  const ZarrArray harmless{.more = R"("statistics": {"must_understand": false}, "writer": "a",)"};
  EXPECT_EQ(values_of(*open_volume(write(harmless.files()))).back(), voxels);
}

TEST_F(Zarr, NoPathLeadsOutsideTheStore) {
  const fs::path other = write(ome_zarr_sample()) / "1";
  for (const std::string& path : {std::string("../1.zarr/1"), std::string("0/../../1.zarr/1"), other.string(),
                                  "file://" + other.string(), std::string("link")}) {
    const fs::path store =
        write_with(ome_zarr_sample(), "zarr.json", R"("path": "1")", R"("path": ")" + path + '"');
    create_symlink(other, store / "link");
    EXPECT_THAT(refusal(store), HasSubstr("leads outside the store")) << path;
  }
  EXPECT_THAT(refusal(write(ome_zarr_sample()), {.series = "../1.zarr"}), HasSubstr("leads outside"));
}

TEST_F(Zarr, InfoOnATerabyteMeasuresACoarseLevel) {
  StoreFiles files = ZarrArray{.shape = {8, 8, 8}, .chunk = {8, 8, 8}}.files("1/");
  files["0/zarr.json"] = ZarrArray{.shape = {8192, 8192, 8192}, .chunk = {64, 64, 64}}.metadata();
  files["zarr.json"] = zarr_group(R"({"multiscales": [{"datasets": [{"path": "0"}, {"path": "1"}]}]})");
  const Outcome outcome = run_pitchlight({"info", write(files)});
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("8192x8192x8192"), HasSubstr("1 to 512")));
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("level 1"), HasSubstr("--exact")));
}

}  // namespace
}  // namespace pitchlight::testing
