#include <gtest/gtest.h>

#include <random>

#include "tests/fuzz/targets/targets.hpp"

namespace pitchlight::testing {
namespace {

// A fuzzer that starts from refused input never gets past the first check.
TEST(FuzzTargets, AcceptTheirSeeds) {
  for (const FuzzTarget& target : fuzz_targets()) {
    const Scratch scratch;
    EXPECT_FALSE(target.seeds.empty()) << target.name;
    for (const std::string& seed : target.seeds) EXPECT_NO_THROW(target.parse(seed, scratch)) << target.name;
  }
}

TEST(FuzzTargets, KeepTheirPromisesForDamagedSeeds) {
  std::mt19937 random(1);
  for (const FuzzTarget& target : fuzz_targets()) {
    const Scratch scratch;
    for (std::size_t round = 0; round < 100; ++round) {
      std::string input = target.seeds[round % target.seeds.size()];
      for (std::size_t i = 0; i <= round % 3; ++i)
        input[random() % input.size()] = input[random() % input.size()];
      EXPECT_NO_THROW(feed(target, input, scratch)) << target.name << ", round " << round;
    }
  }
}

}  // namespace
}  // namespace pitchlight::testing
