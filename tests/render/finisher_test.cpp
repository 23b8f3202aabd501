#include "render/frame/finisher.hpp"

#include <gtest/gtest.h>

namespace pitchlight {
namespace {

TEST(Finisher, CutsATileThatMissesTooManyBricksAndCoversEachPixelOnce) {
  constexpr ImageSize size{101, 57};
  constexpr std::size_t most_misses = 1000;
  Finisher finisher({0, 0, size}, INT32_MAX, most_misses);
  std::vector<int> finished(size.pixels());
  while (!finisher.done()) {
    // Each pixel misses a brick of its own.
    const Tile tile = finisher.next({size}).drawn();
    const bool waits = finisher.record({.missing = tile.size.pixels()}) == Finisher::Outcome::waits;
    ASSERT_EQ(waits, tile.size.pixels() <= most_misses);
    if (!waits) continue;
    finisher.record({.used = tile.size.pixels()});
    for (int y = tile.y; y < tile.y + tile.size.height; ++y) {
      for (int x = tile.x; x < tile.x + tile.size.width; ++x) ++finished[y * size.width + x];
    }
  }
  EXPECT_EQ(finished, std::vector(size.pixels(), 1));
}

TEST(Finisher, WaitsForOnePixelHoweverManyBricksItMisses) {
  Finisher finisher({0, 0, {1, 1}}, INT32_MAX, 10);
  EXPECT_EQ(finisher.record({.missing = 500}), Finisher::Outcome::waits);
}

}  // namespace
}  // namespace pitchlight
