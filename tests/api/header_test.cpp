#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "pitchlight/pitchlight.hpp"

#if PITCHLIGHT_HAS_CUDA
#include "copy3d/copy3d.hpp"
#endif

namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using Pixels = std::vector<std::uint8_t>;

constexpr copy3d::Extent extent{copy3d::Elements{37}, 29, 23};
constexpr std::uint64_t width = 61, height = 47;

// A ball, in rows of so many values whose padding would show.
std::vector<std::int16_t> ball(int row) {
  std::vector<std::int16_t> voxels(static_cast<std::size_t>(row) * 29 * 23, 30000);
  for (int i = 0; i < 37 * 29 * 23; ++i) {
    const int x = i % 37, y = i / 37 % 29, z = i / 37 / 29;
    voxels[(z * 29 + y) * row + x] =
        static_cast<std::int16_t>(std::max(900 - 90 * std::hypot(x - 14, y - 15, z - 11), 0.0));
  }
  return voxels;
}

Pixels picture_of(const pitchlight_array& array, const pitchlight::Flags& changes = {}) {
  Pixels pixels(width * height * 4);
  pitchlight::Painter(array, {"--image=61x47"}).draw(pixels.data(), width, height, changes);
  EXPECT_GT(std::set(pixels.begin(), pixels.end()).size(), 20U);
  return pixels;
}

TEST(Library, APitchIsHeededAndChangesHoldForOnePicture) {
  const Pixels packed = picture_of(pitchlight::array_of(ball(37).data(), extent));
  EXPECT_EQ(picture_of(pitchlight::array_of(ball(48).data(), extent, copy3d::Bytes{96})), packed);
  EXPECT_NE(picture_of(pitchlight::array_of(ball(37).data(), extent), {"--mode=mip"}), packed);
}

TEST(Library, NoExceptionCrossesTheInterface) {
  const std::vector<std::int16_t> voxels = ball(37);
  pitchlight_array array = pitchlight::array_of(voxels.data(), extent);
  EXPECT_THAT([&] { pitchlight::Painter(array, {"--no-such-flag"}); },
              ThrowsMessage<pitchlight::Failure>(HasSubstr("--no-such-flag")));
  array.shape[0] = array.shape[1] = INT64_MAX;
  EXPECT_THROW(pitchlight::Painter{array}, pitchlight::Failure);
  EXPECT_THAT([] { pitchlight::Painter(pitchlight::array_of<float>(nullptr, extent)); },
              ThrowsMessage<pitchlight::Failure>(HasSubstr("null")));
  EXPECT_EQ(pitchlight_open(nullptr, nullptr), PITCHLIGHT_BAD_USAGE);
}

#if PITCHLIGHT_HAS_CUDA
TEST(Library, PitchedMemoryAndArraysLookAsOnTheHost) {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess || count == 0) GTEST_SKIP() << "No GPU.";
  const std::vector<std::int16_t> voxels = ball(37);
  const Pixels expected = picture_of(pitchlight::array_of(voxels.data(), extent));
  copy3d::Pitched<std::int16_t> pitched(extent);
  copy3d::Array<std::int16_t> array(extent);
  copy3d::copy(copy3d::host(voxels, extent), pitched);
  copy3d::copy(pitched, array);
  EXPECT_EQ(picture_of(pitchlight::array_of(pitched.data(), extent, pitched.pitch())), expected);
  EXPECT_EQ(picture_of(pitchlight::array_of<std::int16_t>(pitched.allocation().pointer, extent,
                                                          cudaStreamPerThread)),
            expected);
  EXPECT_EQ(picture_of(pitchlight::array_of(array.handle())), expected);
  EXPECT_THAT([&] { picture_of(pitchlight::array_of(pitched.data(), extent, copy3d::Bytes{1 << 30})); },
              ThrowsMessage<pitchlight::Failure>(HasSubstr("outside GPU memory")));
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}
#endif

}  // namespace
