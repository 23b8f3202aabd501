#include "tests/files/headers.hpp"

namespace pitchlight::testing {
namespace {

using Mgh = Files;

TEST_F(Mgh, IsPlacedByItsCentre) {
  for (const char* axes : {"LPS", "LIA", "AIR"}) {
    const Phantom phantom(axes);
    const std::string file =
        mgh(phantom).data + encode(phantom.values, VoxelType::int16, std::endian::big) + noise(20);
    expect_phantom(*open("a.mgh", file));
    expect_phantom(*open("a.mgz", deflated(file)));
  }
  const auto unplaced = open("a.mgh", mgh(Phantom()).put<std::int16_t>(28, {0}).data + noise(1638));
  expect_near(unplaced->info().to_world({7.5, 6.5, 6.5}), {1, -3, -2});
  EXPECT_THAT(
      refusal(scratch.write("a.mgh", mgh(Phantom()).put<std::int32_t>(4, {819, 1, 1}).data + noise(1638))),
      HasSubstr("surface"));
}

}  // namespace
}  // namespace pitchlight::testing
