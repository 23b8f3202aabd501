#include <gtest/gtest.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <string>

#include "io/base/disk_cache.hpp"
#include "io/volume/open_volume.hpp"
#include "render/levels/level_store.hpp"
#include "render/levels/pyramid.hpp"
#include "tests/support/scratch.hpp"

namespace pitchlight {
namespace {

namespace fs = std::filesystem;
using testing::Scratch;

std::vector<fs::path> files_below(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
  return files;
}

const std::vector<std::byte> content(4000, std::byte{7});

TEST(DiskCache, AnotherProcessFindsWhatOnlyTheOwnerCanRead) {
  const Scratch scratch;
  ASSERT_TRUE(io::DiskCache(scratch / "a/b", 1 << 20).save("key", content));
  const io::DiskCache other(scratch / "a/b", 1 << 20);
  EXPECT_EQ(other.load("key"), content);
  EXPECT_FALSE(other.load("another key"));
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(scratch.path()))
    EXPECT_EQ(entry.status().permissions() & ~fs::perms::owner_all, fs::perms::none) << entry;
}

TEST(DiskCache, ADamagedEntryIsNotThereUntilItIsSavedAgain) {
  const Scratch scratch;
  io::DiskCache cache(scratch.path(), 1 << 20);
  for (const int place : {0, 7, 10, 2000, 5000}) {
    cache.save("key", content);
    EXPECT_EQ(cache.load("key"), content);
    std::fstream(files_below(scratch.path()).at(0)).seekp(place) << "damage";
    EXPECT_FALSE(cache.load("key")) << place;
  }
  resize_file(files_below(scratch.path()).at(0), 3);
  EXPECT_FALSE(cache.load("key"));
}

TEST(DiskCache, TheLeastRecentlyUsedGoFirst) {
  const Scratch scratch;
  constexpr std::uint64_t most_entries = 32;
  io::DiskCache cache(scratch.path(), most_entries * 4096);
  cache.save("favourite", content);
  for (int i = 0; i < 50; ++i) {
    for (const fs::path& file : files_below(scratch.path()))
      last_write_time(file, last_write_time(file) - std::chrono::minutes(1));
    ASSERT_TRUE(cache.load("favourite"));
    ASSERT_TRUE(cache.save(std::to_string(i), content));
    ASSERT_LE(files_below(scratch.path()).size(), most_entries);
  }
  EXPECT_FALSE(cache.load("0"));
  EXPECT_TRUE(cache.load("30"));
}

TEST(DiskCache, AFolderThatCannotBeMadeKeepsNothing) {
  const Scratch scratch;
  for (const fs::path& folder : {scratch.write("file", "") / "below", fs::path()}) {
    io::DiskCache cache(folder, 1 << 20);
    EXPECT_EQ(cache.capacity(), 0);
    EXPECT_FALSE(cache.save("key", content));
    EXPECT_FALSE(cache.load("key"));
  }
}

constexpr std::size_t volume_bytes = std::size_t{241} * 9 * 5 * 2;

double top_voxel(const fs::path& path, const OpenOptions& options = {}, Selection selection = {}) {
  return read_voxel(*pyramid_of(open_volume(path, options), Pooling::mean).back().source, selection, {});
}

TEST(KeptLevels, ServeTheNextOpeningWithoutReadingTheFile) {
  const Scratch scratch;
  const fs::path path = scratch.write("a_241x9x5_uint16.raw", std::string(volume_bytes, 1));
  EXPECT_EQ(top_voxel(path), 257);
  EXPECT_EQ(files_below(scratch.path()).size(), 1);
  const auto again = pyramid_of(open_volume(path), Pooling::greatest);
  resize_file(path, 0);
  EXPECT_EQ(read_voxel(*again.back().source, {}, {}), 257);
}

TEST(KeptLevels, AreNeverStale) {
  const Scratch scratch;
  std::string voxels;
  while (voxels.size() < volume_bytes) voxels += "\1\2";
  const fs::path path = scratch.write("a_241x9x5_uint16.raw", voxels);
  EXPECT_EQ(top_voxel(path), 513);
  EXPECT_EQ(top_voxel(path, {.raw = {.endian = std::endian::big}}), 258);
  const fs::file_time_type before = last_write_time(path);
  rename(scratch.write("new", std::string(volume_bytes, 3)), path);
  last_write_time(path, before);
  EXPECT_EQ(top_voxel(path), 771);
}

TEST(KeptLevels, FollowTheDataFileOfEachStep) {
  const Scratch scratch;
  for (const std::string step : {"1", "2"}) {
    scratch.write("t" + step + ".nhdr",
                  "NRRD0004\ntype: uint16\ndimension: 3\nsizes: 241 9 5\nendian: little\n"
                  "encoding: raw\ndata file: data" +
                      step + "\n");
    scratch.write("data" + step, std::string(volume_bytes, step[0]));
  }
  EXPECT_NE(open_volume(scratch / "t#.nhdr")->level_store(), nullptr);
  EXPECT_EQ(top_voxel(scratch / "t#.nhdr", {}, {0, 0}), '1' * 257);
  EXPECT_EQ(top_voxel(scratch / "t#.nhdr", {}, {0, 1}), '2' * 257);
  rename(scratch.write("new", std::string(volume_bytes, 3)), scratch / "data2");
  EXPECT_EQ(top_voxel(scratch / "t#.nhdr", {}, {0, 1}), 771);
}

TEST(KeptLevels, FollowEveryChunkOfAStore) {
  const Scratch scratch;
  const fs::path store = scratch / "a.zarr";
  scratch.write("a.zarr/.zarray",
                R"({"zarr_format": 2, "shape": [5, 9, 241], "chunks": [1, 9, 241], "dtype": "<u2",
                                      "compressor": null, "fill_value": 0, "order": "C", "dimension_separator": "/"})");
  for (const std::string slice : {"0", "1"})
    scratch.write("a.zarr/" + slice + "/0/0", std::string(volume_bytes / 5, 2));
  EXPECT_NE(open_volume(store)->level_store(), nullptr);
  EXPECT_EQ(top_voxel(store), 257);
  rename(scratch.write("new", std::string(volume_bytes / 5, 6)), store / "1/0/0");
  EXPECT_EQ(top_voxel(store), 514);
}

TEST(StoredSource, ReadsNarrowRegionsOfWideRows) {
  const Scratch scratch;
  std::string bytes(std::size_t{3001} * 5 * 3 * 4, 0);
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<char>(i % 251);
  const fs::path path = scratch.write("wide.raw", bytes);
  for (const std::uint64_t channels : {1, 2}) {
    const std::uint64_t width = 6002 / channels;
    const auto source = open_volume(
        path, {.raw = {.size = Size3{width, 5, 3}, .type = VoxelType::uint16, .channels = channels}});
    std::string box(std::size_t{3} * 3 * 2 * 2, 0), expected;
    source->read({{1500, 1, 1}, {3, 3, 2}}, {channels - 1, 0}, std::as_writable_bytes(std::span(box)));
    for (std::uint64_t i = 0; i < 18; ++i) {
      const std::uint64_t voxel = ((1 + i / 9) * 5 + 1 + i / 3 % 3) * width + 1500 + i % 3;
      expected += bytes.substr(((voxel + 1) * channels - 1) * 2, 2);
    }
    EXPECT_EQ(box, expected);
  }
}

}  // namespace
}  // namespace pitchlight
