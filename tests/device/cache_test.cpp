#include <gmock/gmock.h>

#include <cmath>
#include <cstring>

#include "render/looks/first_scene.hpp"
#include "tests/support/each_device.hpp"
#include "tests/support/pictures.hpp"

#if PITCHLIGHT_HAS_CUDA
#include "cuda/cuda_device.hpp"
#endif

namespace pitchlight::testing {
namespace {

using ::testing::HasSubstr;

constexpr std::uint64_t mebibyte = 1 << 20;
constexpr Size3 large{451, 383, 301}, small{61, 47, 35};  // 99 MiB, and 0.2.

// Waves that differ with channel and time, made as they are read.
class Waves final : public VolumeSource {
 public:
  explicit Waves(Size3 size, std::uint64_t channels = 1, std::uint64_t frames = 1)
      : info_{.name = "waves",
              .size = size,
              .type = VoxelType::uint16,
              .channels = channels,
              .frames = frames} {}

  static std::uint16_t value_at(Index3 at, Selection selection) {
    const auto wave = [](std::uint64_t index, std::uint64_t period) {
      return std::min(index % period, period - index % period);
    };
    return static_cast<std::uint16_t>(4 * (wave(at.x, 190) + wave(at.y, 150) + wave(at.z, 170)) +
                                      100 * selection.channel + 7 * selection.frame);
  }

  const VolumeInfo& info() const override { return info_; }

  void read_voxels(const Region& region, Selection selection, std::span<std::byte> out,
                   const std::stop_token& /*stop*/) const override {
    bytes_read += out.size();
    const Index3 first = region.origin;
    std::vector<std::uint16_t> along(region.size.x), row(region.size.x);
    for (std::uint64_t x = 0; x < along.size(); ++x) along[x] = value_at({first.x + x, 0, 0}, {});
    for (std::uint64_t i = 0; i < region.size.y * region.size.z; ++i) {
      const std::uint16_t base =
          value_at({0, first.y + i % region.size.y, first.z + i / region.size.y}, selection);
      for (std::uint64_t x = 0; x < row.size(); ++x) row[x] = along[x] + base;
      std::memcpy(&out[i * 2 * row.size()], row.data(), 2 * row.size());
    }
  }

  mutable std::atomic<std::uint64_t> bytes_read = 0;

 private:
  VolumeInfo info_;
};

Scene scene_of(const VolumeSource& source) {
  Scene scene = first_scene(source.info(), sample_values(source, {}));
  scene.camera = framed(scene.camera, source.info(), 1.25);
  return scene;
}

class Caching : public EachDevice {
 protected:
  std::shared_ptr<VoxelCache> within(std::uint64_t mebibytes) {
    return std::make_shared<VoxelCache>(device, mebibytes * mebibyte);
  }

  Image picture_of(const Lease& lease, const Scene& scene) const {
    return device->make_renderer()->render(scene, lease, {.image = {100, 80}});
  }

  double value_in(const Lease& lease, const LeasedField& leased, glm::dvec3 index) const {
    return device->make_renderer()
        ->sample(lease, leased, {.origin = index, .size = {1, 1}, .interpolate = true})
        .front();
  }

  // As the driver counts it.
  std::int64_t bytes_in_use() const {
#if PITCHLIGHT_HAS_CUDA
    if (device->is_gpu()) {
      const cuda::MemoryUse use = cuda::context_of(*device).memory();
      return static_cast<std::int64_t>(use.total - use.free);
    }
#endif
    return 0;
  }
};

TEST_P(Caching, AnotherOrderOfTheSameChannelsReadsNothing) {
  const auto source = std::make_shared<Waves>(small, 3);
  const auto cache = within(256);
  Scene scene = scene_of(*source);
  const Lease alone = cache->load(request_for(scene, {source}));
  const Image one_channel = picture_of(alone, scene);
  scene.layers.push_back({.channel = 2, .transfer = scene.layers[0].transfer});
  EXPECT_FALSE(cache->find(request_for(scene, {source})));
  const Lease both = cache->load(request_for(scene, {source}), &alone);
  EXPECT_EQ(&both.first(), &alone.first());
  const Image two_channels = picture_of(both, scene);
  EXPECT_NE(two_channels.pixels, one_channel.pixels);

  source->bytes_read = 0;
  std::swap(scene.layers[0], scene.layers[1]);
  const Lease swapped = cache->find(request_for(scene, {source}), &both).value();
  EXPECT_EQ(source->bytes_read, 0);
  EXPECT_EQ(swapped.first().contents()->statistics.min, 200);
  EXPECT_TRUE(pictures_match(two_channels, picture_of(swapped, scene), 60));
}

TEST_P(Caching, StepsTakeTurnsInTwoSetsOfMemoryAndLeaveTheShownOneWhole) {
  const auto source = std::make_shared<Waves>(small, 2, 6), labels = std::make_shared<Waves>(small, 1, 6);
  const auto cache = within(256);
  const VoxelRequest request{
      {source, labels}, {{0, 0}, {0, 1}, {1, 0, true}}, 0, Pooling::mean, {.steps = true}};
  const auto expect_step = [&](const Lease& lease, std::uint64_t step) {
    for (const LeasedField& leased : lease.fields())
      EXPECT_NEAR(value_in(lease, leased, {60, 46, 34}),
                  Waves::value_at({60, 46, 34}, {leased.name.channel, step}), 0.1);
  };
  Lease shown = cache->load(request);
  for (std::uint64_t step = 1; step < 6; ++step) {
    Lease next = cache->load(request.at_step(step), &shown, {.playing = true});
    expect_step(shown, step - 1);
    expect_step(next, step);
    EXPECT_EQ(next.first().recycled, step > 1);
    EXPECT_EQ(next.label_ids().front(), 7 * step);
    shown = std::move(next);
    cache->trim(&shown);
    EXPECT_EQ(cache->account().fields, 6);
  }
  shown.release();
  cache->trim(nullptr);
  EXPECT_EQ(cache->account().fields, 0);
}

TEST_P(Caching, EachStepIsDrawnOnItsOwnGrid) {
  class Moving final : public VolumeSource {
   public:
    const VolumeInfo& info() const override { return waves_.info(); }
    VolumeInfo info_at(std::uint64_t step) const override {
      VolumeInfo moved = info();
      moved.index_to_world[3].x = 20 * static_cast<double>(step);
      return moved;
    }
    void read_voxels(const Region& region, Selection, std::span<std::byte> out,
                     const std::stop_token& /*stop*/) const override {
      waves_.read(region, {}, out);
    }

   private:
    Waves waves_{small, 1, 2};
  };
  const auto volume = load(std::make_shared<Moving>());
  Scene scene = scene_of(*volume->sources[0]);
  const Image first = volume->render(scene, {{100, 80}});
  scene.step = 1;
  EXPECT_LT(psnr_db(first, volume->render(scene, {{100, 80}})), 25);
  scene.camera.eye.x += 20;
  scene.camera.target.x += 20;
  EXPECT_TRUE(pictures_match(first, volume->render(scene, {{100, 80}}), 60));
}

TEST_P(Caching, AStreamedVolumeStaysWithinTheBudget) {
  constexpr std::int64_t budget = 48;
  const auto source = std::make_shared<Waves>(large);
  const Scene scene = scene_of(*source);
  const auto finish = [&](std::uint64_t mebibytes, const Progress& progress) {
    Lease lease = within(mebibytes)->load({.sources = {source}, .drawing = {.pixels = 8000}});
    lease.survey({});
    Film film(device);
    device->make_renderer()->finish(scene, lease, {{100, 80}}, film, progress);
    return film.image();
  };
  // This also loads the kernels, which are the driver's memory.
  const Image expected = finish(budget + 8, {});

  const std::int64_t before = bytes_in_use();
  std::int64_t peak = 0;
  const Image image = finish(budget, {{}, [&](double) { peak = std::max(peak, bytes_in_use() - before); }});
  EXPECT_TRUE(testing::pictures_match(expected, image, 60));
  EXPECT_GT(coverage(expected), 0.1);
  if (!device->is_gpu()) return;  // The heap also holds decoded chunks, which are no part of the budget.
  EXPECT_GT(peak, budget * mebibyte / 2);
  EXPECT_LE(peak, budget * mebibyte);
}

TEST_P(Caching, ALoadWaitsForAPinAndNeverTakesItsMemory) {
  const auto first = std::make_shared<Waves>(large), second = std::make_shared<Waves>(large);
  const auto cache = within(160);
  const Lease pinned = cache->load({{first}});
  const Scene scene = scene_of(*first);
  const Image before = picture_of(pinned, scene);
  std::stop_source stop;
  EXPECT_THROW(cache->load({{second}}, nullptr,
                           {.progress = {stop.get_token()}, .on_crowded = [&] { stop.request_stop(); }}),
               Cancelled);
  EXPECT_EQ(picture_of(pinned, scene), before);
}

PITCHLIGHT_ON_EACH_DEVICE(Caching);

MemoryLimits gpu_with(std::uint64_t mebibytes) {
  return {mebibytes * mebibyte, true, true, {{2048, 2048, 2048}}};
}

TEST(MemoryPlan, EveryChannelStepAndSegmentationCounts) {
  const Size3 size{900, 800, 700};  // 0.94 GiB
  const auto source = std::make_shared<Waves>(size, 2, 9);
  const auto streams = [](const VoxelRequest& request) {
    return plan_memory(request, gpu_with(2048)).streams();
  };
  EXPECT_FALSE(streams({{source}}));
  EXPECT_TRUE(streams({{source}, {{0, 0}, {0, 1}}}));
  EXPECT_TRUE(streams({.sources = {source}, .drawing = {.steps = true}}));
  EXPECT_TRUE(streams({{source, std::make_shared<Waves>(size)}, {{0, 0}, {1, 0, true}}}));
}

TEST(MemoryPlan, AVolumeThatIsTooLongForATextureStreamsAndTakesNoMoreSlotsThanItNeeds) {
  const MemoryPlan plan = plan_memory({{std::make_shared<Waves>(Size3{301, 5000, 203})}}, gpu_with(8192));
  ASSERT_TRUE(plan.streams());
  EXPECT_GE(plan.pools.front().slots, 6 * 84 * 4);
  EXPECT_LT(plan.bytes, 2400 * mebibyte);
}

TEST(MemoryPlan, WhetherAnExportTakesCoarserLevelsDoesNotDependOnTheBudget) {
  for (const std::uint64_t mebibytes : {300, 3000, 300000}) {
    MemoryLimits limits = gpu_with(mebibytes);
    limits.largest = {{16384, 16384, 16384}};
    EXPECT_FALSE(plan_memory({{std::make_shared<Waves>(Size3{3001, 2999, 2997})}}, limits).by_levels);
    EXPECT_TRUE(plan_memory({{std::make_shared<Waves>(Size3{4001, 3999, 3997})}}, limits).by_levels);
  }
}

TEST(MemoryPlan, AWindowKeepsItsPoolsWhenItGrowsALittle) {
  VoxelRequest request{.sources = {std::make_shared<Waves>(Size3{2047, 2049, 2051})},
                       .drawing = {1 << 20, true}};
  const MemoryPlan first = plan_memory(request, gpu_with(2048));
  request.drawing.pixels *= 2;
  EXPECT_EQ(plan_memory(request, gpu_with(2048), &first).pools, first.pools);
  request.drawing.pixels *= 8;
  EXPECT_NE(plan_memory(request, gpu_with(2048), &first).pools, first.pools);
}

TEST(MemoryPlan, TheBudgetThatARefusalAdvisesIsEnough) {
  for (const bool on_gpu : {false, true}) {
    const VoxelRequest request{.sources = {std::make_shared<Waves>(large, 2, 2)},
                               .fields = {{0, 0}, {0, 1}},
                               .drawing = {1 << 20, true, true, true}};
    MemoryLimits limits = gpu_with(1);
    limits.on_gpu = on_gpu;
    std::string message;
    try {
      plan_memory(request, limits);
    } catch (const OutOfMemory& error) {
      message = error.what();
    }
    ASSERT_THAT(message, HasSubstr("1.0 MiB is too small"));
    limits.bytes = std::stoull(message.substr(message.find("--gpu-memory") + 13)) * mebibyte;
    EXPECT_LE(plan_memory(request, limits).bytes, limits.bytes);
  }
}

}  // namespace
}  // namespace pitchlight::testing
