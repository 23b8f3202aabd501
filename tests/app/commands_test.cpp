#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "app/cli/options/values.hpp"
#include "render/base/errors.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace pitchlight {
namespace {

using ::testing::HasSubstr;

TEST(Values, AreReadAsPeopleTypeThem) {
  for (const char* text : {"61x50x40", "61X50X40", "61,50,40", "61 x 50 x 40", "61×50×40"})
    EXPECT_EQ(cli::parse_size(text), (Size3{61, 50, 40})) << text;
  EXPECT_EQ(cli::parse_vector("+1, -.5,2e3"), glm::dvec3(1, -0.5, 2000));
  EXPECT_EQ(cli::parse_byte_size("1.5 GiB"), 3U << 29);
  EXPECT_EQ(cli::parse_byte_size("2kB"), 2000U);
  EXPECT_EQ(cli::parse_voxel_type("UInt16"), VoxelType::uint16);
}

TEST(Values, TakeTypesAsCSpellsThem) {
  using enum VoxelType;
  for (const auto& [text, type] : {std::pair{"float", float32},
                                   {"double", float64},
                                   {"uchar", uint8},
                                   {"unsigned char", uint8},
                                   {"signed char", int8},
                                   {"short", int16},
                                   {"unsigned short", uint16},
                                   {"Unsigned Short Int", uint16},
                                   {"unsigned_short", uint16},
                                   {"uint32_t", uint32}})
    EXPECT_EQ(cli::parse_voxel_type(text), type) << text;
  for (const char* text : {"", "unsigned", "unsigned float", "long"})
    EXPECT_THROW(cli::parse_voxel_type(text), UsageError) << text;
}

TEST(Values, TakeCommasBetweenTheThousandsOfWholeNumbers) {
  EXPECT_EQ(cli::parse_size("1,024x2,048x61"), (Size3{1024, 2048, 61}));
  EXPECT_EQ(cli::parse_size("(256, 255, 128)"), (Size3{256, 255, 128}));
  EXPECT_EQ(cli::parse_count("1,250"), 1250U);
  EXPECT_EQ(cli::parse_byte_size("1,048,576"), 1U << 20);
  EXPECT_THROW(cli::parse_count("1,25"), UsageError);
  EXPECT_THROW(cli::parse_byte_size("1,024MiB"), UsageError);
}

TEST(Values, ThatMakeNoSenseAreWrongUsage) {
  for (const char* text : {"", "61x50", "61x50x40x2", "-1x2x3", "1.5x2x3", "99999999999999999999x1x1"})
    EXPECT_THROW(cli::parse_size(text), UsageError) << text;
  EXPECT_THROW(cli::parse_vector("1,nan,2"), UsageError);
  EXPECT_THROW(cli::parse_byte_size("3 apples"), UsageError);
}

TEST(Values, TakeADecimalCommaWhereItHasOneSense) {
  EXPECT_EQ(cli::parse_number("1,5"), 1.5);
  EXPECT_EQ(cli::parse_vector("0,5x1,5x2"), glm::dvec3(0.5, 1.5, 2));
  EXPECT_EQ(cli::parse_byte_size("1,5GiB"), 3U << 29);
  const auto names = [](const char* cause) { return ::testing::ThrowsMessage<UsageError>(HasSubstr(cause)); };
  EXPECT_THAT([] { cli::parse_vector("1,5,1,5,2"); }, names("decimal commas"));
  EXPECT_THAT([] { cli::parse_vector("1,5x2"); }, names("three numbers"));
  EXPECT_THAT([] { cli::parse_number("1,250"); }, names("thousands"));
  EXPECT_THAT([] { cli::parse_byte_size("1.5"); }, names("a size"));
}

TEST(Bench, KeepsTheQualityBarOnItsOwnVolumesAndSaysWhatItMeasured) {
  const testing::Outcome outcome =
      testing::run_pitchlight({"bench", "--backend", "cpu", "--image", "192x108", "--views", "3", "--json"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("not CUDA"), HasSubstr("generated")));
  const auto results = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(results["backend"], "cpu");
  ASSERT_EQ(results["scenes"]["rows"].size(), 3U);
  for (const auto& row : results["scenes"]["rows"]) EXPECT_GE(row["worst_db"], 45) << row["scene"];
  const auto& spike = results["spike"]["rows"][0];
  EXPECT_GT(spike["pitchlight_worst_db"], spike["plain_worst_db"]);
}

TEST(Bench, NamesTheVolumeThatAFolderLacks) {
  const testing::Scratch empty;
  const testing::Outcome outcome =
      testing::run_pitchlight({"bench", "--backend", "cpu", "--volumes", empty.path()});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("\"engine\""));
  EXPECT_EQ(outcome.out, "");
}

TEST(Doctor, GivesARemedyForEachThingThatIsMissing) {
  const testing::Outcome outcome =
      testing::run({"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "-u", "XDG_RUNTIME_DIR",
                    "CUDA_VISIBLE_DEVICES=-1", testing::pitchlight_path(), "doctor"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out,
              ::testing::ContainsRegex("CUDA +PROBLEM[^\n]*\n +Remedy: .*Window +PROBLEM[^\n]*\n +Remedy: "));
}

}  // namespace
}  // namespace pitchlight
