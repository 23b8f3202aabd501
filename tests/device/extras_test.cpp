#include "tests/device/stack.hpp"
#include "tests/support/pictures.hpp"

namespace pitchlight::testing {
namespace {

constexpr Size3 size{211, 153, 167};
constexpr ImageSize image_size{197, 171};

class StoredGradientsOnGpu : public OnGpu {
 protected:
  SharedSource volume(VoxelType type) const {
    return field_volume({.size = size, .type = type, .index_to_world = scaling({0.7, 1.3, 1})}, blobs(size));
  }
};

TEST_F(StoredGradientsOnGpu, ShadeAsSixFetchesDoAndAreUsedOnlyOnRequest) {
  for (const VoxelType type : {VoxelType::int16, VoxelType::float32}) {
    const auto loaded = load(volume(type));
    Scene scene = blob_scene(loaded->lease.info());
    const Image plain = loaded->render(scene, {image_size});
    loaded->cache->use_spare_memory(loaded->lease, scene);
    EXPECT_GE(loaded->cache->account().extra_bytes, size.voxels() * Extra::gradient_bytes);
    EXPECT_TRUE(plain == loaded->render(scene, {image_size}));
    const Image quick = loaded->render(scene, {.image = image_size, .uses_extras = true});
    EXPECT_FALSE(plain == quick);
    EXPECT_TRUE(pictures_match(plain, quick, 50));

    scene.layers[0].transfer.gradient_opacities = {{0, 0.2}, {20, 1}};
    EXPECT_TRUE(pictures_match(loaded->render(scene, {image_size}),
                               loaded->render(scene, {.image = image_size, .uses_extras = true}), 50));
  }
}

TEST_F(StoredGradientsOnGpu, NeedRoomToSpareAndAreGivenUpFirst) {
  const SharedSource first = volume(VoxelType::float32);
  const Scene scene = blob_scene(first->info());
  const VoxelRequest request = request_for(scene, {first});
  // The least budget that has room for them.
  std::shared_ptr<VoxelCache> cache;
  Lease lease;
  std::uint64_t budget = 64 << 20;
  for (; !cache || cache->account().extra_bytes == 0; budget += 16 << 20) {
    ASSERT_LT(budget, 1U << 30);
    cache = std::make_shared<VoxelCache>(device, budget);
    lease = cache->load(request);
    cache->use_spare_memory(lease, scene);
  }
  EXPECT_GT(budget, cache->account().bytes + 2 * cache->account().extra_bytes);

  std::vector<Lease> others;
  while (cache->account().extra_bytes > 0) {
    others.push_back(cache->load(request_for(scene, {volume(VoxelType::float32)})));
    const MemoryAccount account = cache->account();
    ASSERT_LE(account.bytes + account.extra_bytes, account.limits.bytes);
    ASSERT_EQ(account.fields, others.size() + 1);
  }
  EXPECT_FALSE(others.back().plan().streams());
}

class QuickLayersOnGpu : public OnGpu {
 protected:
  // As the window draws it, against an export.
  static void expect_alike(Loaded& loaded, const Scene& scene, double least_db) {
    const Image exported = loaded.render(scene, {image_size});
    EXPECT_GT(coverage(exported), 0.05);
    loaded.cache->use_spare_memory(loaded.lease, scene);
    EXPECT_TRUE(
        pictures_match(exported, loaded.render(scene, {.image = image_size, .uses_extras = true}), least_db));
    EXPECT_TRUE(exported == loaded.render(scene, {image_size}));
  }
};

TEST_F(QuickLayersOnGpu, PackedChannelsLookAsSeparateOnesDo) {
  const auto moved = [](double shift) -> Field {
    return
        [shift, field = blobs(size)](glm::dvec3 at) { return field(at + glm::dvec3(shift, -shift, 0)) / 4; };
  };
  const std::array tints{layered::red, layered::green, layered::blue, glm::dvec3(1, 0.7, 0.2)};
  for (const VoxelType type : {VoxelType::uint8, VoxelType::int16}) {
    layered::Stack stack(device, {.size = size, .type = type}, {moved(0), moved(9), moved(-14), moved(25)});
    Scene scene = blob_scene(stack.lease.info());
    scene.layers.clear();
    for (std::uint64_t channel = 0; channel < tints.size(); ++channel) {
      scene.layers.push_back(layered::channel(
          channel, {.colours = {{0, tints.at(channel)}}, .opacities = {{25, 0}, {255, 0.3}}}));
      if (channel == 0) continue;
      SCOPED_TRACE(channel);
      const std::uint64_t before = stack.cache->account().extra_bytes;
      for (const int shaded : {0, 1, 4}) {
        for (int i = 0; i < std::ssize(scene.layers); ++i)
          scene.layers[i].transfer.lighting.shade = i < shaded;
        scene.mode = RenderMode::dvr;
        expect_alike(stack, scene, shaded > 0 ? 48 : 60);
      }
      for (const RenderMode mode : {RenderMode::mip, RenderMode::minip, RenderMode::mean}) {
        scene.mode = mode;
        for (Layer& layer : scene.layers) layer.inverted = mode == RenderMode::minip;
        expect_alike(stack, scene, 60);
      }
      for (Layer& layer : scene.layers) layer.inverted = false;
      // Nothing else: the packed channels give their gradients too.
      const MemoryAccount account = stack.cache->account();
      EXPECT_EQ(account.extra_bytes - before,
                array_bytes(size, bytes_of(type) * (channel == 1 ? 2 : 4), account.limits));
    }
  }
}

TEST_F(QuickLayersOnGpu, LabelsOnTheScansGridLookAsInAnExport) {
  const Field field = blobs(size);
  Loaded loaded(device, {field_volume({.size = size, .type = VoxelType::int16}, field),
                         field_volume({.size = size}, [&](glm::dvec3 at) {
                           return field(at + glm::dvec3(17, 0, 0)) > 400 ? 1 + std::floor(at.z / 20) : 0;
                         })});
  for (const double opacity : {1.0, 0.1}) {
    for (const bool shade : {false, true}) {
      Scene scene = blob_scene(loaded.lease.info());
      scene.layers[0].transfer.opacities = {{100, 0}, {900, 0.1}};
      scene.layers[0].transfer.lighting.shade = shade;
      scene.layers.push_back(layered::segmentation({.opacity = opacity}, true));
      scene.crop.low.z = 0.3;
      expect_alike(loaded, scene, 48);
    }
  }
}

}  // namespace
}  // namespace pitchlight::testing
