#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>

#include "render/base/errors.hpp"
#include "tests/support/scratch.hpp"
#include "tests/trace/traced_fixture.hpp"

namespace pitchlight::testing {
namespace {

using namespace trace;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

TEST_F(Traced, AFlatFillReadByThePitchIsAnErrorOfTheFill) {
  flat_fill(480'000);
  upload(pitched, 512);
  ASSERT_THAT(rules(), ElementsAre("flat-copy-of-pitched"));
  EXPECT_EQ(record.calls.at(record.findings[0].call).function, "cudaMemcpy");
  EXPECT_EQ(record.findings[0].finding.field, "count");
}

TEST_F(Traced, AFlatFillThatOnlyKernelsReadIsASuspicion) {
  flat_fill(480'000);
  EXPECT_THAT(rules(), ElementsAre("flat-copy-of-pitched?"));
}

TEST_F(Traced, OnePitchUsedThroughoutIsNoFinding) {
  flat_fill(480'000);
  upload(pitched, 240);
  flat_fill(1'024'000);
  upload(pitched, 512);
  EXPECT_THAT(rules(), IsEmpty());
}

TEST_F(Traced, ATightPitchIsCertainOnceThePaddedRowsWereSeenWritten) {
  upload(pitched, 240);
  EXPECT_THAT(rules(), ElementsAre("tight-pitch?"));
  copy({host, 0, 240, 50}, {pitched, 0, 512, 50}, {240, 50, 40});
  upload(pitched, 240);
  EXPECT_THAT(rules(), ElementsAre("tight-pitch"));
}

TEST_F(Traced, ARefusalIsBlamedOnTheMistakeAndCountedOnce) {
  for (int i = 0; i < 3; ++i) upload(host, 240, 240, 1);
  upload(host, 60, 60, 1);
  ASSERT_THAT(rules(), ElementsAre("extent-in-bytes", "pitch-in-elements"));
  EXPECT_EQ(record.findings[0].count, 3);
}

TEST_F(Traced, AQuarterOfEveryRowIsSuspectedButACropIsNot) {
  copy({pitched, 0, 512, 50}, {host, 0, 60, 50}, {60, 50, 40});
  EXPECT_THAT(rules(), IsEmpty());
  copy({host, 0, 240, 50}, {pitched, 0, 512, 50}, {60, 50, 40});
  EXPECT_THAT(rules(), ElementsAre("extent-in-elements?"));
}

TEST_F(Traced, AnArrayThatStaysThreeQuartersEmptyIsSuspected) {
  make_array(240);
  upload(host, 240);
  EXPECT_THAT(rules(), ElementsAre("array-width-in-bytes?"));
}

TEST_F(Traced, AnAtlasIsNot) {
  make_array(240);
  upload(host, 240);
  copy({host, 0, 240, 50}, {.array = array, .position = {60, 0, 0}}, {60, 50, 40});
  EXPECT_THAT(rules(), IsEmpty());
}

TEST_F(Traced, OddNumbersInAcceptedCallsAreSuspected) {
  copy({pitched, 0, 512, 51}, {.array = array}, {60, 50, 39});
  copy({host, 0, 240, 50}, {.array = array}, {60, 50, 0});
  upload(host, 241);
  upload(host, 480);
  EXPECT_THAT(rules(), ElementsAre("wrong-ysize?", "empty-extent?", "wrong-pitch?", "element-size?"));
}

TEST_F(Traced, RegionsPaddingAndSkippedRowsAreNot) {
  copy({pitched, 0, 512, 50, {20, 3, 2}}, {.array = array, .position = {5, 5, 5}}, {15, 9, 8});
  copy({pitched, 0, 1024, 25}, {.array = array}, {60, 25, 40});
  upload(host, 512);
  EXPECT_THAT(rules(), IsEmpty());
}

TEST_F(Traced, ACallThatCrashesIsReported) {
  copy({host, 0, 240, 50, {}, true, true}, {.array = array}, {60, 50, 40}, std::nullopt);
  ASSERT_THAT(rules({128 + SIGSEGV, SIGSEGV}), ElementsAre("address-of-pointer"));
  EXPECT_THAT(report_of(record), HasSubstr("cudaMemcpy3D: never returned"));
}

TEST_F(Traced, ACallThatIsInterruptedIsNot) {
  copy({host, 0, 240, 50}, {.array = array}, {60, 50, 40}, std::nullopt);
  EXPECT_THAT(rules({128 + SIGINT, SIGINT}), IsEmpty());
}

TEST_F(Traced, TheRecordSurvivesSaving) {
  flat_fill(480'000);
  upload(host, 240, 240, 1);
  ASSERT_EQ(rules().size(), 2);
  EXPECT_EQ(record_from_json(to_json(record)), record);
}

TEST(TraceRecord, Version1OpensAndDamageIsNamed) {
  const std::string text = read_file(std::filesystem::path(TRACE_TESTS_DIR) / "fixtures/version-1.pltrace");
  const Record record = record_from_json(text);
  ASSERT_EQ(record.errors(), 1);
  EXPECT_EQ(record.findings[0].finding.rule, "flat-copy-of-pitched");
  EXPECT_EQ(to_json(record), text);
  EXPECT_THAT(record.calls.at(record.findings[0].call).stack.at(0), HasSubstr("runtime_mistakes.cpp:"));

  const auto changed = [&](const std::string& from, const std::string& to) {
    return [=] { record_from_json(std::string(text).replace(text.find(from), from.size(), to)); };
  };
  EXPECT_THAT(changed("\"version\": 1", "\"version\": 2"), ThrowsMessage<InputError>(HasSubstr("version 2")));
  EXPECT_THAT(changed("\"call\": ", "\"call\": 9"), ThrowsMessage<InputError>(HasSubstr("does not hold")));
  for (const auto& [key, number] : {std::pair<std::string, std::string>{"version", "1.3e76"},
                                    {"status", "4294967296"},
                                    {"copies", "-2"},
                                    {"call", "0.5"},
                                    {"count", "1e30"}}) {
    const std::size_t at = text.find('"' + key + "\":");
    EXPECT_THAT(
        changed(text.substr(at, text.find_first_of(",\n", at) - at), fmt::format("\"{}\": {}", key, number)),
        ThrowsMessage<InputError>(HasSubstr(key + "\" is not a whole number")));
  }
  EXPECT_THAT(changed("pitchlight-trace", "other"),
              ThrowsMessage<InputError>(HasSubstr("not a trace record")));
  for (std::size_t size = 0; size + 2 < text.size(); size += 37)
    EXPECT_THROW(record_from_json(text.substr(0, size)), InputError);
}

}  // namespace
}  // namespace pitchlight::testing
