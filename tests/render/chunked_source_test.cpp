#include "render/volume/chunked_source.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <cstring>
#include <future>
#include <latch>
#include <thread>

#include "render/base/errors.hpp"

namespace pitchlight {
namespace {

std::uint32_t value_at(Index3 voxel, Selection selection) {
  return static_cast<std::uint32_t>(voxel.x + 100 * (voxel.y + 100 * (voxel.z + 100 * selection.channel)) +
                                    10'000'000 * selection.frame);
}

class CountingChunks : public ChunkedSource {
 public:
  const VolumeInfo& info() const override { return info_; }
  Size3 chunk_size() const override { return {7, 5, 3}; }
  ChunkDepth chunk_depth() const override { return {2, 2}; }

  std::function<void(const std::stop_token&)> before;
  bool blank = false;
  mutable std::atomic<int> decoded;

 private:
  void read_chunk(Index3 chunk, Selection first, std::span<std::byte> out,
                  const std::stop_token& stop) const override {
    if (before) before(stop);
    ++decoded;
    for (std::uint64_t i = 0; i < out.size() / 4; ++i) {
      const std::uint32_t value =
          blank ? 0x01020304
                : value_at({chunk.x * 7 + i % 7, chunk.y * 5 + i / 7 % 5, chunk.z * 3 + i / 35 % 3},
                           {first.channel + i / 105 % 2, first.frame + i / 210});
      std::memcpy(&out[i * 4], &value, 4);
    }
  }

  VolumeInfo info_{.size = {31, 23, 11}, .type = VoxelType::uint32, .channels = 3, .frames = 3};
};

void expect_region(const VolumeSource& source, Region region, Selection selection) {
  std::vector<std::uint32_t> got(region.size.voxels()), right;
  source.read(region, selection, std::as_writable_bytes(std::span(got)));
  const auto [origin, size] = region;
  for (std::uint64_t i = 0; i < got.size(); ++i) {
    right.push_back(value_at(
        {origin.x + i % size.x, origin.y + i / size.x % size.y, origin.z + i / size.x / size.y}, selection));
  }
  EXPECT_EQ(got, right);
}

TEST(ChunkedSource, AssemblesRegionsOfEveryChannelAndFrame) {
  const CountingChunks source;
  for (std::uint64_t i = 0; i < 9; ++i) {
    expect_region(source, {{6, 4, 2}, {3, 2, 2}}, {i % 3, i / 3});
    expect_region(source, {{}, source.info().size}, {i % 3, i / 3});
  }
  EXPECT_EQ(source.decoded, 5 * 5 * 4 * 2 * 2);
}

TEST(ChunkedSource, DecodesAChunkOnceForManyThreads) {
  const CountingChunks source;
  {
    std::vector<std::jthread> threads;
    threads.reserve(11);
    for (std::uint64_t z = 0; z < 11; ++z)
      threads.emplace_back([&source, z] { expect_region(source, {{0, 0, z}, {31, 23, 1}}, {}); });
  }
  EXPECT_EQ(source.decoded, 5 * 5 * 4);
}

TEST(ChunkedSource, KeepsNoFailure) {
  CountingChunks source;
  source.before = [](const std::stop_token&) { throw InputError("cut"); };
  EXPECT_THROW(read_voxel(source, {}, {1, 2, 3}), InputError);
  source.before = {};
  EXPECT_EQ(read_voxel(source, {}, {1, 2, 3}), 30201);
}

TEST(ChunkedSource, FinishesForAWaiterWhenTheDecodingReaderIsCancelled) {
  CountingChunks source;
  std::latch begun(1);
  source.before = [&](const std::stop_token& stop) {
    if (!stop.stop_possible()) return;
    begun.count_down();
    while (!stop.stop_requested()) std::this_thread::yield();
    throw Cancelled();
  };
  std::jthread cancelled([&](const std::stop_token& stop) {
    std::array<std::byte, 4> voxel{};
    EXPECT_THROW(source.read({{}, {1, 1, 1}}, {}, voxel, stop), Cancelled);
  });
  begun.wait();
  auto waiter = std::async(std::launch::async, [&] { return read_voxel(source, {}, {1, 1, 1}); });
  EXPECT_EQ(waiter.wait_for(std::chrono::milliseconds(20)), std::future_status::timeout);
  cancelled.request_stop();
  EXPECT_EQ(waiter.get(), 10101);
}

TEST(ChunkedSource, HoldsNoVoxelsOfAUniformChunk) {
  const std::uint64_t before = ChunkCache::shared().counts().bytes;
  CountingChunks source;
  source.blank = true;
  EXPECT_EQ(read_voxel(source, {1, 1}, {8, 6, 4}), 0x01020304);
  EXPECT_LT(ChunkCache::shared().counts().bytes - before, 105 * 4);
}

TEST(ChunkCache, EvictsTheLeastRecentlyUsedAndWidensToHalfOfTheFreeMemory) {
  ChunkCache cache;
  cache.fit_to_memory([] { return 140'000; });
  const auto add = [&](std::uint64_t x) {
    cache.get({.chunk = {x, 0, 0}}, 10'000, [&] { return DecodedChunk{cache.buffer(10'000)}; }, {});
  };
  for (const std::uint64_t x : {0U, 1U, 2U, 0U, 3U}) add(x);
  const auto found = cache.find({{.chunk = {0, 0, 0}}, {.chunk = {1, 0, 0}}});
  EXPECT_TRUE(found.at(0));
  EXPECT_FALSE(found.at(1));
  EXPECT_LE(cache.counts().bytes, 35'000);
  cache.widen(100'000);
  EXPECT_EQ(cache.counts().capacity, 35'000);
  cache.widen(60'000);
  EXPECT_EQ(cache.counts().capacity, 60'000);
}

}  // namespace
}  // namespace pitchlight
