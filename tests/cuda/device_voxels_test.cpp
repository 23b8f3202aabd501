// Voxels that lie in GPU memory draw as the same ones on the host do, and are not read through the host.

#include <gmock/gmock.h>

#include "cuda/arrays/device_array.hpp"
#include "cuda/runtime/handles.hpp"
#include "render/volume/magnitude.hpp"
#include "tests/bricks/streamed.hpp"
#include "tests/device/stack.hpp"
#include "tests/support/pictures.hpp"

namespace pitchlight::testing {
namespace {

constexpr ImageSize picture{150, 130};

class NeverOnTheHost final : public VolumeSource {
 public:
  explicit NeverOnTheHost(const VolumeSource& source) {
    const VolumeInfo& own = source.info();
    std::vector<std::byte> voxels(own.stored_bytes() * own.channels);
    for (std::uint64_t channel = 0; channel < own.channels; ++channel)
      source.read({{}, own.size}, {channel},
                  std::span(voxels).subspan(channel * own.stored_bytes(), own.stored_bytes()));
    const auto memory = std::make_shared<cuda::DeviceBuffer<std::byte>>(voxels.size());
    const cuda::Stream stream;
    memory->write(voxels, stream);
    stream.wait();
    array_ = cuda::device_array(own, packed_layout(memory->data(), own), memory);
  }

  const VolumeInfo& info() const override { return array_->info(); }
  const DeviceVoxels* on_device() const override { return array_->on_device(); }

 private:
  void read_voxels(const Region& /*region*/, Selection /*selection*/, std::span<std::byte> /*out*/,
                   const std::stop_token& /*stop*/) const override {
    throw std::logic_error("the host was given voxels");
  }

  SharedSource array_;
};

Sources on_the_gpu(Sources sources) {
  for (SharedSource& source : sources) source = std::make_shared<NeverOnTheHost>(*source);
  return sources;
}

SharedSource rods(VoxelType type, double first_id) {
  return field_volume({.name = "rods", .size = shell_size, .type = type}, [=](glm::dvec3 at) {
    if (at.z < 2) return type == VoxelType::uint8 ? 0.0 : -1.0;
    return static_cast<int>(at.x) % 29 < 3 && static_cast<int>(at.y) % 31 > 27
               ? first_id + at.x + std::floor(at.y / 31)
               : 0;
  });
}

class InGpuMemory : public Streamed {
 protected:
  // Whole, as surveyed bricks, and as the window's coarser levels.
  void expect_alike(const Scene& scene, const Sources& on_host, const Sources& on_device) {
    const auto pictures = [&](const Sources& sources) {
      Lease surveyed = stream(scene, sources, 40);
      surveyed.survey({});
      return std::array{Loaded(device, sources).render(scene, {picture}), finished(scene, surveyed, picture),
                        watched(scene, stream(scene, sources, 72, true), {.image = {60, 50}})};
    };
    const auto expected = pictures(on_host), found = pictures(on_device);
    EXPECT_EQ(renderer->detail().coarsest_level, 1);
    EXPECT_GT(coverage(expected[0]), 0.02);
    EXPECT_TRUE(pictures_match(expected[0], found[0], INFINITY));
    EXPECT_TRUE(pictures_match(expected[1], found[1], INFINITY));
    EXPECT_TRUE(pictures_match(expected[2], found[2], 55));
  }

  void expect_alike(const Scene& scene, const Sources& sources) {
    expect_alike(scene, sources, on_the_gpu(sources));
  }
};

TEST_P(InGpuMemory, ScansOfAnyTypeAndWithGaps) {
  Scene scene = shell_scene();
  for (const VoxelType type : {VoxelType::uint8, VoxelType::int16, VoxelType::int64})
    expect_alike(scene, {shell(type)});
  const auto holed = field_volume({.size = shell_size, .type = VoxelType::float32},
                                  [](glm::dvec3 at) { return at.x > 119 && at.z > 58 ? NAN : shell_at(at); });
  expect_alike(scene, {holed});
  scene.mode = RenderMode::mip;
  expect_alike(scene, {holed});
}

TEST_P(InGpuMemory, LabelsOfAnyWidth) {
  Scene scene = shell_scene();
  scene.layers.push_back({.source = 1, .look = Look::labels});
  for (const auto& [type, first_id] :
       {std::pair(VoxelType::uint8, 1.0), {VoxelType::int64, 5e12}, {VoxelType::float32, 7e4}})
    expect_alike(scene, {shell(), rods(type, first_id)});
}

TEST_P(InGpuMemory, ManyLabelsAreAllFoundAndFractionsAreRefused) {
  const Size3 size{67, 59, 53};
  const SharedSource many = field_volume({.size = size, .type = VoxelType::int32},
                                         [](glm::dvec3 at) { return 3 * (at.x + 67 * (at.y + 59 * at.z)); });
  const std::vector<LabelId> ids = find_label_ids(NeverOnTheHost(*many), {});
  EXPECT_EQ(ids.size(), size.voxels() - 1);
  EXPECT_TRUE(ids == find_label_ids(*many, {}));
  EXPECT_THAT([] { find_label_ids(NeverOnTheHost(*rods(VoxelType::float32, 0.5)), {}); },
              ::testing::ThrowsMessage<InputError>(::testing::HasSubstr("is not a segmentation")));
}

TEST_P(InGpuMemory, UnderScissorsAndMoved) {
  Scene scene = shell_scene();
  scene.layers.push_back({.source = 1, .look = Look::labels, .placement = {.shift = {4, 0, 0}}});
  scene.mask = {{Lasso{scene.camera, {{0, -1}, {1, -1}, {1, 1}, {0, 1}}}}};
  expect_alike(scene, {shell(), rods(VoxelType::int32, 1e6)});
}

TEST_P(InGpuMemory, TheMagnitudeOfVectors) {
  const Sources vectors{std::make_shared<layered::ChannelSource>(
      VolumeInfo{.size = shell_size, .type = VoxelType::int16},
      std::vector<Field>{shell_at, [](glm::dvec3 at) { return -0.1 * at.x; }})};
  expect_alike(shell_scene(), {magnitude_of(vectors[0])}, {magnitude_of(on_the_gpu(vectors)[0])});
}

INSTANTIATE_TEST_SUITE_P(, InGpuMemory, ::testing::Values(DeviceChoice::cuda), device_name);

}  // namespace
}  // namespace pitchlight::testing
