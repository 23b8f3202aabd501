#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "render/select/box_bits.hpp"
#include "render/select/sums.hpp"

namespace pitchlight {
namespace {

TEST(BoxBits, RunsAreTheChosenVoxelsAtAnyWidth) {
  std::mt19937 random(5);
  for (const std::uint64_t width : {1, 63, 64, 65, 128, 199}) {
    const Region box{{11, 5, 7}, {width, 5, 3}};
    std::vector<std::uint8_t> expected;
    const BoxBits bits(box, [&](Index3 first, std::span<std::uint8_t> chosen) {
      // From rows with none to rows with all.
      for (std::uint8_t& one : chosen) one = expected.emplace_back(random() % 4 < first.y - 5);
    });
    std::vector<std::uint8_t> found(expected.size());
    for (const kernel::GroupRun run : bits.runs()) {
      EXPECT_FALSE(bits.at({10 + run.first, 5 + run.row % 5, 7 + run.row / 5}));
      EXPECT_TRUE(bits.at({10 + run.end, 5 + run.row % 5, 7 + run.row / 5}));
      std::fill_n(&found[run.row * width + run.first], run.end - run.first, 1);
    }
    EXPECT_EQ(found, expected);
    const std::vector<kernel::GroupRun> all = BoxBits(box, true).runs();
    EXPECT_EQ(std::ranges::count(all, width, &kernel::GroupRun::end), 15);
  }
}

constexpr std::uint32_t row_voxels = 37;
constexpr Index3 origin{5, 1000, 70};

Sums tallied(const std::vector<double>& values, const std::vector<std::uint32_t>& rows) {
  kernel::Tally tally{};
  for (const bool is_counted : {false, true}) {
    for (const std::uint32_t row : rows) {
      const kernel::GroupRun run{row, 3, row_voxels, 0};
      const auto value_at = [&](std::uint32_t x) { return values[row * row_voxels + x]; };
      is_counted ? tally.add_up(run, value_at) : tally.count(run, row % 7, row / 7, value_at);
    }
  }
  return {tally, origin};
}

TEST(Tally, GivesTheSumsOfTheHostInAnyOrder) {
  std::mt19937 random(9);
  for (const auto& [mean, spread] :
       {std::pair(0.0, 1.0), {-7e4, 3e2}, {1e12, 0.5}, {1e-120, 1e-121}, {0, 1e140}, {-3, 0}}) {
    std::vector<double> values(std::size_t{200} * row_voxels);
    std::normal_distribution noise;
    for (double& value : values) value = random() % 9 == 0 ? NAN : mean + spread * noise(random);
    Sums expected;
    std::vector<std::uint32_t> rows;
    for (std::uint32_t row = 0; row < 200; ++row) {
      rows.push_back(row);
      expected.add_run({origin.x + 3, origin.y + row % 7, origin.z + row / 7},
                       std::span(values).subspan(row * row_voxels + 3, row_voxels - 3));
    }
    const Sums found = tallied(values, rows);
    EXPECT_EQ(found.voxels(), expected.voxels());
    EXPECT_EQ(found.centroid(), expected.centroid());
    EXPECT_EQ(found.least(), expected.least());
    EXPECT_EQ(found.greatest(), expected.greatest());
    EXPECT_NEAR(found.mean(), expected.mean(), 1e-12 * spread + 1e-15 * std::abs(mean));
    EXPECT_NEAR(found.deviation(), expected.deviation(), 1e-12 * spread);

    std::ranges::shuffle(rows, random);
    EXPECT_EQ(tallied(values, rows).mean(), found.mean());
    EXPECT_EQ(tallied(values, rows).deviation(), found.deviation());
  }
}

TEST(Tally, CountsVoxelsWithNoValue) {
  const Sums found = tallied(std::vector<double>(row_voxels, NAN), {0});
  EXPECT_EQ(found.voxels(), row_voxels - 3);
  EXPECT_TRUE(std::isnan(found.mean()) && std::isnan(found.least()));
}

}  // namespace
}  // namespace pitchlight
