#include "render/survey/survey.hpp"

#include <gtest/gtest.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>

#include "render/survey/statistics.hpp"
#include "tests/support/fields.hpp"

namespace pitchlight {
namespace {

using testing::field_volume;

// Each voxel holds its slice's number, times a scale. It counts the bytes of the chunks that reads touch.
class Slices final : public VolumeSource {
 public:
  Slices(Size3 size, Size3 chunk, std::uint16_t scale = 1)
      : info_{.size = size, .type = VoxelType::uint16}, chunk_(chunk), scale_(scale) {}

  const VolumeInfo& info() const override { return info_; }
  Size3 chunk_size() const override { return chunk_; }
  std::vector<Level> levels() const override { return coarser; }

  std::vector<Level> coarser;
  mutable std::atomic<std::uint64_t> decoded_bytes = 0;

 private:
  void read_voxels(const Region& region, Selection /*selection*/, std::span<std::byte> out,
                   const std::stop_token& /*stop*/) const override {
    const auto touched = [](std::uint64_t first, std::uint64_t count, std::uint64_t side) {
      return round_up(first + count, side) - first / side * side;
    };
    decoded_bytes += 2 * touched(region.origin.x, region.size.x, chunk_.x) *
                     touched(region.origin.y, region.size.y, chunk_.y) *
                     touched(region.origin.z, region.size.z, chunk_.z);
    std::vector<std::uint16_t> slice(region.size.x * region.size.y);
    for (std::uint64_t z = 0; z < region.size.z; ++z) {
      std::ranges::fill(slice, static_cast<std::uint16_t>((region.origin.z + z) * scale_));
      std::memcpy(&out[2 * z * slice.size()], slice.data(), 2 * slice.size());
    }
  }

  VolumeInfo info_;
  Size3 chunk_;
  std::uint16_t scale_;
};

constexpr Size3 terabyte{9001, 8003, 7005}, small{41, 37, 31};

double ball(glm::dvec3 index) {
  return 10 + 20 * std::clamp(4 - 0.4 * glm::distance(index, {20, 18, 15}), 0.0, 1.0);
}

TEST(Survey, ReadsLittleOfAHugeVolumeWhateverItsChunks) {
  for (const Size3 chunk : {Size3{1, 1, 1}, {32, 32, 32}, {64, 64, 64}, {1024, 1024, 1}, {9001, 1, 1}}) {
    SCOPED_TRACE(to_string(chunk));
    const Slices source(terabyte, chunk);
    const ValueSample sample = sample_values(source, {});
    EXPECT_LE(source.decoded_bytes, 64U << 20);
    EXPECT_LT(sample.quantile(0), 1500);
    EXPECT_GT(sample.quantile(1), 5500);
    EXPECT_EQ(sample.sorted, sample_values(source, {}).sorted);
  }
}

TEST(Survey, ReadsACoarseLevelOfAHugeVolume) {
  Slices source(terabyte, {64, 64, 64});
  for (const std::uint64_t scale : {8, 64, 512}) {
    const Size3 size{terabyte.x / scale, terabyte.y / scale, terabyte.z / scale};
    source.coarser.push_back(
        {std::make_shared<Slices>(size, Size3{64, 64, 64}, scale), glm::dvec3(static_cast<double>(scale))});
  }
  const Survey survey = survey_of(source, {});
  EXPECT_LE(source.decoded_bytes, 8U << 20);  // Enough to tell that the coarse level is true to it.
  EXPECT_FALSE(survey.fine_grained);
  ASSERT_GT(survey.points.size(), 20000U);
  for (const SurveyPoint& point : survey.points) ASSERT_EQ(point.index.z, point.value);
}

TEST(Survey, LeavesOutFillValuesThatHaveNoTag) {
  for (const double fill : {-777.0, 3e33, 4096.0}) {
    const auto source = field_volume({.size = small, .type = VoxelType::float64},
                                     [fill](glm::dvec3 index) { return index.y > 29 ? fill : ball(index); });
    const ValueSample sample = sample_values(*source, {});
    EXPECT_EQ(sample.survey->fills, std::vector{fill});
    EXPECT_EQ(sample.quantile(0), 10);
    EXPECT_EQ(sample.quantile(1), 30);
  }
}

TEST(Survey, TakesNoBackgroundOrLabelForAFillValue) {
  const std::vector<testing::Field> fields{
      ball, [](glm::dvec3 index) { return ball(index) > 20 ? 900 : 0; },
      [](glm::dvec3 index) { return ball(index) < 20 ? 0 : 1000 + std::floor(index.z / 8); }};
  for (const testing::Field& field : fields)
    EXPECT_TRUE(
        survey_of(*field_volume({.size = small, .type = VoxelType::uint16}, field), {}).fills.empty());
}

TEST(Survey, FindsASpotInNoiseThatItsPointsMiss) {
  const auto source =
      field_volume({.size = {151, 131, 101}, .type = VoxelType::uint16}, [](glm::dvec3 index) {
        if (index == glm::dvec3(77, 9, 70)) return 2000.0;
        return 100 + std::fmod(std::abs(std::sin(glm::dot(index, {12.9, 78.2, 37.7}))) * 43758, 9);
      });
  const Survey survey = survey_of(*source, {});
  ASSERT_EQ(survey.rare.size(), 1U);
  EXPECT_EQ(survey.rare[0].index, glm::vec3(77, 9, 70));
  EXPECT_EQ(sample_values(*source, {}).quantile(1), 2000);
}

}  // namespace
}  // namespace pitchlight
