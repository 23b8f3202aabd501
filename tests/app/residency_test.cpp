#include "app/residency.hpp"

#include <gmock/gmock.h>
#include <malloc.h>

#include <cmath>
#include <cstring>

#include "app/workbench/geometry.hpp"
#include "app/workbench/layer_samples.hpp"
#include "render/first_scene.hpp"
#include "tests/support/each_backend.hpp"
#include "tests/support/pictures.hpp"

#if PITCHLIGHT_HAS_CUDA
#include "cuda/device.hpp"
#endif

namespace pitchlight::testing {
namespace {

using ::testing::HasSubstr;

constexpr std::uint64_t mebibyte = 1 << 20;
constexpr Size3 large{451, 383, 301}, small{61, 47, 35};  // 99 MiB, and 0.2.

// Waves that differ with channel and time, made as they are read. `origin` is its place in a larger one.
class Waves final : public VolumeSource {
 public:
  explicit Waves(Size3 size, std::uint64_t channels = 1, std::uint64_t frames = 1, Index3 origin = {})
      : info_{.name = "waves",
              .size = size,
              .type = VoxelType::uint16,
              .channels = channels,
              .frames = frames},
        origin_(origin) {
    info_.index_to_world[3] = glm::dvec4(to_vector(origin), 1);
  }

  static std::uint16_t value_at(Index3 at, Selection selection) {
    const auto wave = [](std::uint64_t index, std::uint64_t period) {
      return std::min(index % period, period - index % period);
    };
    return static_cast<std::uint16_t>(4 * (wave(at.x, 190) + wave(at.y, 150) + wave(at.z, 170)) +
                                      100 * selection.channel + 7 * selection.frame);
  }

  const VolumeInfo& info() const override { return info_; }

  void read(const Region& region, Selection selection, std::span<std::byte> out) const override {
    check_read(info_, region, selection, out);
    bytes_read += out.size();
    const Index3 first{origin_.x + region.origin.x, origin_.y + region.origin.y, origin_.z + region.origin.z};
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
  Index3 origin_;
};

Box crop_to(const Region& region, Size3 whole) {
  const glm::dvec3 last = to_vector(whole) - 1.0, origin = to_vector(region.origin);
  return {origin / last, (origin + to_vector(region.size) - 1.0) / last};
}

Scene scene_of(const VolumeSource& source) {
  Scene scene = first_scene(source.info(), sample_values(source, {}));
  scene.camera = framed(scene.camera, source.info(), 1.25);
  return scene;
}

Image picture_of(Backend& backend, const Scene& scene) {
  return render_image(backend, scene, {.image = {100, 80}});
}

float value_in(Backend& backend, glm::dvec3 index) {
  float value = 0;
  backend.sample_plane({.origin = index, .size = {1, 1}, .interpolate = true}, {&value, 1});
  return value;
}

class Residing : public EachBackend {
 protected:
  std::shared_ptr<Residency> within(std::uint64_t mebibytes) {
    return std::make_shared<Residency>(Machine({.backend = GetParam(), .memory = mebibytes * mebibyte}));
  }

  // As the driver or the allocator counts it.
  std::int64_t bytes_in_use() const {
#if PITCHLIGHT_HAS_CUDA
    if (machine.uses_cuda()) {
      const cuda::MemoryUse use = machine.cuda_device()->memory();
      return static_cast<std::int64_t>(use.total - use.free);
    }
#endif
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<std::int64_t>(heap.uordblks + heap.hblkhd);
  }
};

TEST_P(Residing, SelectingAnotherShownChannelReadsNothing) {
  const auto source = std::make_shared<Waves>(small, 3);
  const auto residency = within(256);
  Scene scene = scene_of(*source);
  const auto alone = residency->load(wants_of(scene, source, nullptr, {}));
  const Image one_channel = picture_of(*alone->backend, scene);
  scene.other_channels = {{2, scene.transfer}};
  EXPECT_EQ(residency->assemble(wants_of(scene, source, nullptr, {}), alone), nullptr);
  const auto both = residency->load(wants_of(scene, source, nullptr, {}), alone);
  EXPECT_EQ(both->channel(0), alone->channel(0));
  const Image two_channels = picture_of(*both->backend, scene);
  EXPECT_NE(two_channels.pixels, one_channel.pixels);

  source->bytes_read = 0;
  std::swap(scene.selection.channel, scene.other_channels.front().index);
  const auto swapped = residency->assemble(wants_of(scene, source, nullptr, {}), both);
  ASSERT_NE(swapped, nullptr);
  EXPECT_EQ(source->bytes_read, 0);
  EXPECT_EQ(swapped->backend->statistics().min, 200);
  EXPECT_TRUE(pictures_match(two_channels, picture_of(*swapped->backend, scene), 35));
}

TEST_P(Residing, StepsTakeTurnsInTwoSetsOfMemoryAndLeaveTheShownOneWhole) {
  const auto source = std::make_shared<Waves>(small, 2, 6), labels = std::make_shared<Waves>(small, 1, 6);
  const auto residency = within(256);
  const Wants wants{.source = source, .labels = labels, .companions = {1}, .drawing = {.steps = true}};
  const auto expect_step = [](const Volume& volume, std::uint64_t frame) {
    for (const std::shared_ptr<Layer>& layer : volume.layers()) {
      float value = 0;
      layer->sample_plane({.origin = {60, 46, 34}, .size = {1, 1}}, {&value, 1});
      EXPECT_NEAR(value, Waves::value_at({60, 46, 34}, {layer->selection.channel, frame}), 0.1);
    }
  };
  std::shared_ptr<Volume> shown = residency->load(wants);
  for (std::uint64_t frame = 1; frame < 6; ++frame) {
    const auto next = residency->load(wants.at_frame(frame), shown, {}, {.playing = true});
    expect_step(*shown, frame - 1);
    expect_step(*next, frame);
    EXPECT_EQ(next->channels.back()->recycled, frame > 1);
    EXPECT_EQ(next->label_ids.front(), 7 * frame);
    shown = next;
    residency->trim(shown.get());
    EXPECT_EQ(residency->account().layers, 6);
  }
  shown.reset();
  residency->trim(nullptr);
  EXPECT_EQ(residency->account().layers, 0);
}

TEST_P(Residing, AReducedVolumeLooksLikeTheWholeOneAndLiesInItsPlace) {
  const auto source = std::make_shared<Waves>(large);
  const auto volume = within(machine.uses_cuda() ? 36 : 24)->load({source});
  ASSERT_EQ(volume->plan.scan.factor, (Size3{2, 2, 2}));
  EXPECT_NEAR(value_in(*volume->backend, {50, 120, 40}), Waves::value_at({50, 120, 40}, {}), 0.6);
  Scene scene = scene_of(*source);
  scene.crop = {{0.1, 0.2, 0.3}, {0.7, 0.9, 0.8}};
  EXPECT_TRUE(
      pictures_match(picture_of(*machine.load(source), scene), picture_of(*volume->backend, scene), 30));
}

TEST_P(Residing, ACropEqualsItsRegionLoadedAloneAndTheBudgetHolds) {
  constexpr std::int64_t budget = 48;
  const auto source = std::make_shared<Waves>(large);
  const auto residency = within(budget);
  const Region region{{101, 57, 33}, {251, 241, 223}};  // 26 MiB, which leaves no room for the overview.
  const auto part = std::make_shared<Waves>(region.size, 1, 1, region.origin);
  const Scene alone = scene_of(*part);
  // This also loads the kernels, which are the driver's memory.
  const Image expected = picture_of(*machine.load(part), alone);

  const std::int64_t before = bytes_in_use();
  std::mutex mutex;
  std::int64_t peak = 0;
  const Progress measure{{}, [&](double) {
                           const std::scoped_lock lock(mutex);
                           peak = std::max(peak, bytes_in_use() - before);
                         }};
  Wants wants{.source = source, .drawing = {.pixels = expected.pixels.size()}};
  const auto whole = residency->load(wants, nullptr, measure);
  Scene cropped = alone;
  wants.crop = cropped.crop = crop_to(region, large);
  const auto detail = residency->load(wants, whole, measure);
  EXPECT_EQ(detail->plan.scan, Reduction{region});
  EXPECT_TRUE(whole->evicted());
  EXPECT_EQ(coverage(picture_of(*whole->backend, cropped)), 0);
  EXPECT_GT(coverage(expected), 0.1);
  EXPECT_EQ(picture_of(*detail->backend, cropped).pixels, expected.pixels);
  measure.advance(1);
  if (peak == 0 && !machine.uses_cuda()) GTEST_SKIP() << "A sanitizer's allocator cannot be measured.";
  EXPECT_GT(peak, 2 * region.size.voxels());
  EXPECT_LE(peak, budget * mebibyte);
  RecordProperty("peak_bytes", std::to_string(peak));
}

TEST_P(Residing, AnOverviewThatFitsShowsWhatLiesOutsideTheCrop) {
  const auto source = std::make_shared<Waves>(large);
  const auto residency = within(64);
  const auto whole = residency->load({source});
  const auto detail = residency->load({.source = source, .crop = crop_to({{9, 9, 9}, small}, large)}, whole);
  EXPECT_FALSE(detail->plan.scan.coarse());
  EXPECT_NEAR(
      channel_samples(*detail, 0, {.origin = {250, 120, 40}, .size = {1, 1}, .interpolate = true}).front(),
      Waves::value_at({250, 120, 40}, {}), 0.6);
  const Scene scene = scene_of(*source);
  EXPECT_EQ(picture_of(*detail->backend, scene).pixels, picture_of(*whole->backend, scene).pixels);
  EXPECT_NE(residency->assemble({source}, detail), nullptr);
}

PITCHLIGHT_ON_EACH_BACKEND(Residing);

MemoryLimits gpu_with(std::uint64_t mebibytes) {
  return {mebibytes * mebibyte, true, true, {{2048, 2048, 2048}}};
}

TEST(MemoryPlan, EveryChannelStepAndSegmentationCounts) {
  const Size3 size{900, 800, 700};  // 0.94 GiB
  const auto source = std::make_shared<Waves>(size, 2, 9);
  const auto plan = [](const Wants& wants) { return plan_memory(wants, gpu_with(2048)); };
  EXPECT_FALSE(plan({source}).scan.coarse());
  EXPECT_TRUE(plan({.source = source, .companions = {1}}).scan.coarse());
  EXPECT_TRUE(plan({.source = source, .drawing = {.steps = true}}).scan.coarse());
  const MemoryPlan labelled = plan_memory(
      {.source = source, .labels = std::make_shared<Waves>(Size3{2000, 1600, 700})}, gpu_with(256));
  EXPECT_EQ(labelled.labels.value().region.size, size);
  EXPECT_TRUE(labelled.labels.value().picks);
  EXPECT_FALSE(labelled.scan.picks);
  EXPECT_TRUE(plan({.source = source, .holds_ids = true, .drawing = {.steps = true}}).scan.picks);
}

TEST(MemoryPlan, OnlyAnAxisThatIsTooLongForATextureIsReduced) {
  const Wants wants{std::make_shared<Waves>(Size3{301, 5000, 203})};
  const MemoryPlan plan = plan_memory(wants, gpu_with(8192));
  EXPECT_EQ(plan.scan.factor, (Size3{1, 3, 1}));
  EXPECT_EQ(reduction_text(plan, wants.source->info().size), "Reduced 1×3×1");
  EXPECT_THAT(reduction_reason(plan, wants.source->info(), gpu_with(8192)), HasSubstr("2048x2048x2048"));
}

TEST(MemoryPlan, ASmallerCropKeepsARegionThatShowsItAsFinely) {
  Wants wants{.source = std::make_shared<Waves>(Size3{2048, 2048, 2048}),
              .crop = {glm::dvec3(0.2), glm::dvec3(0.5)}};
  const MemoryPlan first = plan_memory(wants, gpu_with(2048));
  wants.crop.high.x = 0.4;
  EXPECT_EQ(plan_memory(wants, gpu_with(2048), &first).scan, first.scan);
  wants.crop.high.x = 0.6;
  EXPECT_NE(plan_memory(wants, gpu_with(2048), &first).scan, first.scan);
}

TEST(MemoryPlan, TheBudgetThatARefusalAdvisesIsEnough) {
  for (const bool on_device : {false, true}) {
    const Wants wants{.source = std::make_shared<Waves>(large, 2, 2),
                      .companions = {1},
                      .drawing = {1 << 20, true, true, true}};
    MemoryLimits limits = gpu_with(1);
    limits.on_device = on_device;
    std::string message;
    try {
      plan_memory(wants, limits);
    } catch (const OutOfMemory& error) {
      message = error.what();
    }
    ASSERT_THAT(message, HasSubstr("1.0 MiB is too small"));
    limits.bytes = std::stoull(message.substr(message.find("--gpu-memory") + 13)) * mebibyte;
    EXPECT_LE(plan_memory(wants, limits).bytes, limits.bytes);
  }
}

}  // namespace
}  // namespace pitchlight::testing
