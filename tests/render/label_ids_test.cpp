#include "render/volume/label_ids.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "render/volume/placement.hpp"
#include "tests/support/fields.hpp"

namespace pitchlight::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr Size3 size{23, 17, 11};

TEST(LabelCensus, ValuesThatAreNoIdsAreNamed) {
  const auto ids_with = [](double odd) {
    const auto field = [odd](glm::dvec3 index) { return index == glm::dvec3(22, 16, 10) ? odd : 3.0; };
    return find_label_ids(*field_volume({.name = "seg", .size = size, .type = VoxelType::float64}, field),
                          {});
  };
  EXPECT_THAT(ids_with(0x1p52 + 1), ElementsAre(3, (LabelId{1} << 52) + 1));
  EXPECT_THAT(ids_with(NAN), ElementsAre(3));
  EXPECT_THAT(ids_with(-1), ElementsAre(3));
  EXPECT_THAT([&] { ids_with(2.5); }, ThrowsMessage<InputError>(AllOf(HasSubstr("seg"), HasSubstr("2.5"))));
  EXPECT_THAT([&] { ids_with(1e20); }, ThrowsMessage<InputError>(HasSubstr("64 bits")));
}

TEST(LabelCensus, LabelsReachTheScanWhereTheirOuterVoxelsTouch) {
  VolumeInfo labels{.size = {5, 7, 3}};
  labels.index_to_world[3] = {22, -6, 0, 1};
  EXPECT_TRUE(overlap(labels, {.size = size}));
  labels.index_to_world[3].x = 23;
  EXPECT_FALSE(overlap(labels, {.size = size}));
}

}  // namespace
}  // namespace pitchlight::testing
