#include "tests/device/scenery.hpp"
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
    EXPECT_GE(loaded->cache->account().extra_bytes, size.voxels() * StoredGradients::voxel_bytes);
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

}  // namespace
}  // namespace pitchlight::testing
