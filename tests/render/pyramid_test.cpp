#include "render/levels/pyramid.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <functional>
#include <numeric>
#include <thread>

#include "render/base/errors.hpp"
#include "render/levels/level_store.hpp"
#include "render/volume/boxes.hpp"
#include "tests/support/fields.hpp"

namespace pitchlight {
namespace {

using testing::field_volume;

std::vector<double> values_of(const VolumeSource& source, const std::stop_token& stop = {}) {
  std::vector<std::byte> stored(source.info().stored_bytes());
  source.read({{}, source.info().size}, {}, stored, stop);
  std::vector<double> values(source.info().size.voxels());
  decode_voxels(stored, source.info().type, source.byte_order(), values);
  return values;
}

// What `coarse` should hold, worked out a voxel at a time.
std::vector<double> pooled(const Level& fine, const Level& coarse, Pooling pooling) {
  const std::vector<double> values = values_of(*fine.source);
  const Size3 size = fine.source->info().size;
  std::vector<double> result;
  for (const Region& block : cut_into_cells({{}, size}, as_size(Counts3(coarse.scale / fine.scale)))) {
    std::vector<double> own;
    for (const auto& [at, one] : cut_into_cells(block, {1, 1, 1}))
      own.push_back(values[(at.z * size.y + at.y) * size.x + at.x]);
    const double mean = std::reduce(own.begin(), own.end()) / static_cast<double>(own.size());
    result.push_back(pooling == Pooling::greatest            ? std::ranges::max(own)
                     : pooling == Pooling::least             ? std::ranges::min(own)
                     : is_floating(fine.source->info().type) ? mean
                                                             : std::nearbyint(mean));
  }
  return result;
}

// A file of uint16 voxels that counts the chunks that are read, as if none were cached.
class CountedFile final : public VolumeSource {
 public:
  CountedFile(Size3 size, Size3 chunk, std::shared_ptr<LevelStore> store = nullptr)
      : info_{.size = size, .type = VoxelType::uint16}, chunk_(chunk), store_(std::move(store)) {}

  const VolumeInfo& info() const override { return info_; }
  Size3 chunk_size() const override { return chunk_; }
  std::vector<Level> levels() const override { return own_levels; }
  std::shared_ptr<LevelStore> level_store() const override { return store_; }

  void read_voxels(const Region& region, Selection /*selection*/, std::span<std::byte> out,
                   const std::stop_token& /*stop*/) const override {
    if (on_read) on_read();
    if (chunk_.voxels() == 1) {
      voxels_read += region.size.voxels();
    } else {
      for (const Region& part : cut_into_cells(region, chunk_))
        voxels_read += cell_around(part.origin, chunk_, info_.size).size.voxels();
    }
    std::byte* to = out.data();
    for (const auto& [at, row] : cut_into_cells(region, {info_.size.x, 1, 1})) {
      for (std::uint64_t x = at.x; x < at.x + row.x; ++x, to += 2) {
        const auto value = static_cast<std::uint16_t>(x + 3 * at.y + 7 * at.z);
        std::memcpy(to, &value, 2);
      }
    }
  }

  std::vector<Level> own_levels;
  std::function<void()> on_read;
  mutable std::atomic<std::uint64_t> voxels_read = 0;

 private:
  VolumeInfo info_;
  Size3 chunk_;
  std::shared_ptr<LevelStore> store_;
};

std::shared_ptr<LevelStore> roomy_store() {
  return std::make_shared<MemoryLevelStore>(std::uint64_t{1} << 30);
}

TEST(Pyramid, PoolsEveryTypeInEitherByteOrder) {
  for (const VoxelType type : all_voxel_types) {
    const double low = name_of(type).starts_with('u') ? 0 : -100;
    const auto source = field_volume(
        {.size = {251, 9, 5}, .type = type},
        [&](glm::dvec3 at) { return low + std::fmod(at.x * at.x + 31 * at.y + 57 * at.z, 211); },
        std::endian::big);
    for (const Pooling pooling : {Pooling::mean, Pooling::greatest, Pooling::least}) {
      const auto pyramid = pyramid_of(source, pooling);
      ASSERT_EQ(pyramid.size(), 3);
      EXPECT_EQ(pyramid[0].source, source);
      for (std::size_t i = 1; i < pyramid.size(); ++i)
        EXPECT_EQ(values_of(*pyramid[i].source), pooled(pyramid[i - 1], pyramid[i], pooling))
            << name_of(type);
    }
  }
}

TEST(Pyramid, HalvesTheFinestAxesFirstAndStaysInPlace) {
  const VolumeInfo info{.size = {901, 803, 61}, .index_to_world = scaling({0.5, 0.5, 2})};
  const auto pyramid = pyramid_of(
      std::make_shared<MemorySource>(info, std::vector<std::byte>(info.stored_bytes())), Pooling::mean);
  ASSERT_EQ(pyramid.size(), 4);
  EXPECT_EQ(pyramid[2].source->info().size, (Size3{226, 201, 61}));
  EXPECT_EQ(pyramid[3].source->info().size, (Size3{113, 101, 31}));
  EXPECT_EQ(pyramid[3].scale, glm::dvec3(8, 8, 2));
  EXPECT_EQ(pyramid[3].offset, glm::dvec3(3.5, 3.5, 0.5));
  EXPECT_EQ(pyramid[3].source->info().to_world({1, 2, 3}), info.to_world({11.5, 19.5, 6.5}));
}

TEST(Pyramid, LeavesOutNanAndPadding) {
  const auto first_three = [](const VolumeInfo& info, double gap, Pooling pooling) {
    const std::array row{gap, gap, gap, 8.0, -2.0, 2.0};
    const auto source = field_volume(info, [&](glm::dvec3 at) { return row.at(std::lround(at.x) % 6); });
    std::vector<double> values = values_of(*pyramid_of(source, pooling)[1].source);
    values.resize(3);
    return values;
  };
  const VolumeInfo floats{.size = {121, 3, 5}, .type = VoxelType::float32};
  for (const Pooling pooling : {Pooling::mean, Pooling::greatest, Pooling::least}) {
    EXPECT_TRUE(std::isnan(first_three(floats, NAN, pooling)[0]));
    EXPECT_EQ(first_three(floats, NAN, pooling)[1], 8);
  }
  VolumeInfo padded{.size = {121, 3, 5}, .type = VoxelType::int16, .padding = ValueRange{-2000, -2000}};
  EXPECT_EQ(first_three(padded, -2000, Pooling::mean), (std::vector{-2000.0, 8.0, 0.0}));
  EXPECT_EQ(first_three(padded, -2000, Pooling::least), (std::vector{-2000.0, 8.0, -2.0}));
  padded.padding = {0, 0};
  EXPECT_EQ(first_three(padded, 0, Pooling::mean), (std::vector{0.0, 8.0, 2.0}));
}

TEST(Pyramid, KeepsThinLabelsAndMakesUpNone) {
  const auto source = field_volume({.size = {501, 45, 7}, .type = VoxelType::uint32}, [](glm::dvec3 at) {
    return at.y == 21 && at.x == 33 ? 70001 : at.y == 22 && at.x == 400 ? 5 : 0;
  });
  const std::vector<double> top = values_of(*pyramid_of(source, Pooling::labels).back().source);
  EXPECT_EQ(std::ranges::count(top, 70001), 1);
  EXPECT_EQ(std::ranges::count(top, 5), 1);
  EXPECT_EQ(std::ranges::count(top, 0), top.size() - 2);
}

TEST(Pyramid, ManyThreadsBuildTheTopInOnePassWhateverTheChunks) {
  const Size3 size{521, 263, 139};
  std::vector<double> expected;
  for (const Size3 chunk : {Size3{1, 1, 1}, Size3{521, 263, 1}, Size3{64, 64, 64}, Size3{75, 33, 9}}) {
    const auto file = std::make_shared<CountedFile>(size, chunk);
    const auto pyramid = pyramid_of(file, Pooling::mean);
    {
      std::vector<std::jthread> readers(8);
      for (std::jthread& reader : readers) reader = std::jthread([&] { values_of(*pyramid.back().source); });
    }
    EXPECT_EQ(file->voxels_read, size.voxels()) << to_string(chunk);
    if (expected.empty()) expected = pooled(pyramid[pyramid.size() - 2], pyramid.back(), Pooling::mean);
    EXPECT_EQ(values_of(*pyramid.back().source), expected) << to_string(chunk);
  }
}

TEST(Pyramid, OnePassServesMeansAndExtremes) {
  const auto file = std::make_shared<CountedFile>(Size3{521, 63, 39}, Size3{1, 1, 1}, roomy_store());
  values_of(*pyramid_of(file, Pooling::mean).back().source);
  EXPECT_EQ(values_of(*pyramid_of(file, Pooling::greatest).back().source).front(), 7 * (1 + 3 + 7));
  EXPECT_EQ(values_of(*pyramid_of(file, Pooling::least).back().source).at(1), 8);
  EXPECT_EQ(file->voxels_read, file->info().size.voxels());
}

TEST(Pyramid, ACancelledBuildKeepsWhatItFinished) {
  const auto file = std::make_shared<CountedFile>(Size3{131, 129, 4001}, Size3{1, 1, 1}, roomy_store());
  const std::uint64_t all = file->info().size.voxels();
  const std::stop_source stopping;
  file->on_read = [&] {
    if (file->voxels_read > all / 10 * 9) stopping.request_stop();
  };
  EXPECT_THROW(values_of(*pyramid_of(file, Pooling::labels).back().source, stopping.get_token()), Cancelled);
  EXPECT_LT(file->voxels_read.exchange(0), all);
  values_of(*pyramid_of(file, Pooling::labels).back().source);
  EXPECT_LT(file->voxels_read, all);
}

TEST(Pyramid, AFailureIsToldAndNotKept) {
  const auto file = std::make_shared<CountedFile>(Size3{521, 63, 39}, Size3{1, 1, 1});
  const auto top = pyramid_of(file, Pooling::greatest).back().source;
  file->on_read = [] { throw InputError("cut short"); };
  EXPECT_THROW(values_of(*top), InputError);
  file->on_read = nullptr;
  EXPECT_EQ(values_of(*top).front(), 7 * (1 + 3 + 7));
}

TEST(Pyramid, ExtendsTheLevelsOfTheFile) {
  const auto file = std::make_shared<CountedFile>(Size3{801, 61, 41}, Size3{32, 32, 32});
  const auto own = std::make_shared<CountedFile>(Size3{201, 16, 11}, Size3{32, 32, 32});
  file->own_levels = {{own, glm::dvec3(4), glm::dvec3(0)}};
  const auto pyramid = pyramid_of(file, Pooling::mean);
  ASSERT_EQ(pyramid.size(), 3);
  EXPECT_FALSE(pyramid[1].built);
  EXPECT_TRUE(pyramid[2].built);
  EXPECT_EQ(pyramid[2].offset, glm::dvec3(2));
  EXPECT_EQ(values_of(*pyramid[2].source), pooled(pyramid[1], pyramid[2], Pooling::mean));
  EXPECT_EQ(file->voxels_read, 0);
}

TEST(Pyramid, ABoxOfAHugeFileReadsLittle) {
  const auto file = std::make_shared<CountedFile>(Size3{8191, 4097, 3001}, Size3{1, 1, 1}, roomy_store());
  const auto finest = pyramid_of(file, Pooling::mean).front().source;
  std::vector<std::byte> box(std::size_t{64} * 64 * 64 * 2), expected = box;
  const Region region{{8127, 4033, 58}, {64, 64, 64}};
  finest->read(region, {}, box);
  EXPECT_LT(file->voxels_read, 16 * region.size.voxels());
  file->read(region, {}, expected);
  EXPECT_EQ(box, expected);
}

TEST(Sketch, IsLikeTheTopOfAHugeFileAndReadsLittle) {
  for (const Size3 chunk : {Size3{1, 1, 1}, Size3{64, 64, 64}}) {
    const auto file = std::make_shared<CountedFile>(Size3{8191, 4097, 3001}, chunk, roomy_store());
    const auto pyramid = pyramid_of(file, Pooling::mean);
    const auto sketch = sketch_of(pyramid);
    const Size3 size = pyramid.back().source->info().size;
    ASSERT_EQ(sketch->info().size, size);
    const std::vector<double> values = values_of(*sketch);
    EXPECT_LE(2 * file->voxels_read, 256 << 20);
    for (const auto& [at, one] : cut_into_cells({{}, size}, {9, 7, 5})) {
      const glm::dvec3 place = sketch->info().to_world(glm::dvec3(counts_of(at)));
      ASSERT_NEAR(values[(at.z * size.y + at.y) * size.x + at.x], place.x + 3 * place.y + 7 * place.z,
                  chunk.x == 1 ? 20 : 3500);
    }
  }
}

}  // namespace
}  // namespace pitchlight
