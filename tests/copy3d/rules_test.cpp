#include <gmock/gmock.h>

#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/copy3d/random_copies.hpp"
#include "tests/support/program.hpp"

namespace pitchlight::testing {
namespace {

using namespace copy3d;
using ::testing::HasSubstr;

TEST(Rules, VerdictMatchesWhatTheModelDoesToTheVoxels) {
  for (const Api api : {Api::runtime, Api::driver}) {
    RandomCopies random(1, api);
    std::map<Verdict, int> seen;
    for (int i = 0; i < 5000; ++i) {
      const RandomCopy copy = random.next();
      const Judgement judgement = judge(copy.call, copy.aim);
      ++seen[judgement.verdict];
      ASSERT_EQ(judgement.findings.empty(), judgement.verdict == Verdict::ok) << describe(copy);
      ASSERT_EQ(judge(copy.call).status, judgement.status) << describe(copy);
      if (judgement.verdict == Verdict::refused) continue;
      bool met = true;
      // A wrong byte can be right by chance, but not four times.
      for (int fill = 0; fill < 4 && met; ++fill) {
        const auto src = random.noise(room_for(copy, End::src)),
                   before = random.noise(room_for(copy, End::dst));
        auto after = before;
        copy3d::apply(copy.call, src, after);
        met = aim_was_met(copy, src, before, after);
      }
      ASSERT_EQ(met, judgement.verdict == Verdict::ok) << describe(copy);
    }
    for (const Verdict verdict : {Verdict::ok, Verdict::refused, Verdict::silently_wrong})
      EXPECT_GT(seen[verdict], 400);
  }
}

TEST(Rules, HugeNumbersAreRefusedInsteadOfWrappingRound) {
  const Extent size{Elements{5}, 4, 3};
  const Aim whole{size, {}, {}};
  Call call =
      right_call(memory_of(Space::device, Bytes{4}, size), memory_of(Space::array, Bytes{4}, size), whole);
  call.src.position.z = std::uint64_t{1} << 60;  // Times a slice of 80 bytes, this is 0 modulo 2^64.
  EXPECT_EQ(judge(call, whole).verdict, Verdict::refused);
}

Outcome explain(const std::string& line) {
  std::vector<std::string> words{"explain"};
  std::istringstream stream(line);
  for (std::string word; stream >> word;) words.push_back(word);
  return run_pitchlight(words);
}

TEST(Explain, NamesTheRealCause) {
  struct Row {
    const char *flags, *verdict, *rules;
  };
  const std::vector<Row> rows{
      {"--from host --to array --extent 60,50,40", "ok", ""},
      {"--from host --to array --extent 240,50,40", "refused", "extent-in-bytes "},
      {"--from host --to array --extent 240,50,40 --src-pitch 60", "refused",
       "extent-in-bytes pitch-in-elements "},
      {"--from host --to array --src-pitch 60", "refused", "pitch-in-elements "},
      {"--from host --to array --src-pitch 241", "silently-wrong", "wrong-pitch "},
      {"--from host --to array --src-height 49", "refused", "wrong-ysize "},
      {"--from host --to array --src-height 51", "silently-wrong", "wrong-ysize "},
      {"--from host --to array --extent 60,50,0", "silently-wrong", "empty-extent "},
      {"--from host --to array --dst-pos 0,0,1", "refused", "wrong-position "},
      {"--from host --to array --kind cudaMemcpyDeviceToDevice", "refused", "wrong-kind "},
      {"--from host --to array --kind host-to-host", "ok", ""},
      {"--from array --to host --kind host-to-host", "refused", "wrong-kind "},
      {"--from host --to array --dst-type uint8", "silently-wrong", "element-size "},
      {"--from host --to array --dst-size 20000x50x40", "refused", "array-too-large "},
      {"--from host --to device --extent 60,50,40", "silently-wrong", "extent-in-elements "},
      {"--from host --to device --extent 480000,1,1 --src-pitch 480000 --dst-pitch 480000", "ok", ""},
      {"--from device --to array --src-real-pitch 512 --src-pitch 240", "silently-wrong", "tight-pitch "},
      {"--from device --to array --src-size 60x50x39", "refused", "outside-allocation "},
      {"--from device --to device --src-real-pitch 512 --dst-real-pitch 512 --extent 512,50,40", "ok", ""},
      {"--from host --to array --region 10x9x8 --extent 10,9,8 --src-pos 20,3,2 --dst-pos 5,5,5", "ok", ""},
      {"--from host --to array --region 10x9x8 --src-pos 80,3,2", "refused", "position-in-bytes "},
      {"--from host --to array --region 10x9x8 --src-pos 20,3,2 --src-origin 5,3,2", "silently-wrong",
       "position-in-bytes "},
      {"--from host --to array --region 10x9x8 --dst-pos 55,0,0", "refused", "outside-array "},
      {"--from host --to array --region 10x9x8 --src-pitch 40 --src-height 9", "silently-wrong",
       "wrong-pitch wrong-ysize "},
      {"--from host --to array --region 10x9x8 --src-pos 55,0,0", "refused", "outside-volume "},
      {"--from host --to array --region 10x9x8 --src-pos 0,0,33", "silently-wrong", "outside-allocation "},
      {"--from host --to array --region 10x9x1 --src-height 9", "ok", ""},
      {"--from device --to device --region 10x9x8 --src-pos 5,0,0", "silently-wrong",
       "position-in-elements "}};
  for (const Row& row : rows) {
    SCOPED_TRACE(row.flags);
    const Outcome outcome = explain(std::string("--json --type float32 --size 60x50x40 ") + row.flags);
    const auto json = nlohmann::json::parse(outcome.out);
    std::string rules;
    for (const auto& finding : json.at("findings")) rules += finding.at("rule").get<std::string>() + ' ';
    EXPECT_EQ(json.at("verdict"), row.verdict);
    EXPECT_EQ(rules, row.rules);
    EXPECT_EQ(outcome.status, rules.empty() ? 0 : 1);
  }
}

TEST(Explain, GivesBothVerdictsWhereTheAllocationDecides) {
  const std::vector<std::pair<std::string, std::string>> rows{
      {"--from device --to array --src-pitch 512", "ok refused"},
      {"--from array --to device --dst-pitch 256", "ok refused silently-wrong"},
      {"--from device --to array --src-pitch 240", "ok silently-wrong"},
      {"--from device --to array --src-pitch 60", "refused refused"},
      {"--from device --to device --src-pitch 512 --dst-pitch 512", "ok refused refused"},
      {"--from host --to array --src-pitch 256", "silently-wrong ok"},
      {"--from pinned --to array --src-height 64", "refused ok"},
      {"--from device --to array --src-pitch 512 --src-real-pitch 240", "refused"},
      {"--from device --to array", "ok"}};
  for (const auto& [flags, expected] : rows) {
    const auto json = nlohmann::json::parse(explain("--json --type float32 --size 60x50x40 " + flags).out);
    std::string verdicts = json.at("verdict");
    for (const auto& other : json.at("alternatives"))
      verdicts += ' ' + other.at("verdict").get<std::string>();
    EXPECT_EQ(verdicts, expected) << flags;
  }
  const Outcome padded = explain("--type float32 --size 60x50x40 --from device --to array --src-pitch 512");
  EXPECT_EQ(padded.status, 0);
  EXPECT_THAT(padded.out, HasSubstr("- The source is device memory from cudaMalloc3D"));
  EXPECT_THAT(padded.out, HasSubstr("If instead the source is device memory from cudaMalloc "));
}

TEST(Explain, BlamesTheExtentAndNotThePitch) {
  const Outcome outcome = explain("--type int16 --size 61x50x40 --from host --to array --extent 122,50,40");
  EXPECT_THAT(outcome.out, HasSubstr("Set extent.width to 61."));
  EXPECT_THAT(outcome.out, Not(HasSubstr("pitch")));
}

TEST(Explain, TakesTheTypesOfC) {
  for (const auto& [type, row] : std::map<std::string, int>{{"float", 240},
                                                            {"unsigned short", 120},
                                                            {"float4", 960},
                                                            {"half", 120},
                                                            {"uchar4", 240},
                                                            {"double", 480}}) {
    EXPECT_THAT(explain("--type " + type + " --size 60x50x40 --from host --to array").out,
                HasSubstr("rows of " + std::to_string(row) + " bytes"))
        << type;
  }
  EXPECT_THAT(explain("--type float3 --size 60x50x40 --from host --to array").out,
              HasSubstr("[channel-format]"));
  EXPECT_THAT(explain("--type float5 --size 60x50x40 --from host --to array").err,
              HasSubstr("such as float,"));
  const std::string help = explain("--help").out, start = "Example:\n  pitchlight explain ";
  EXPECT_THAT(explain(help.substr(help.find(start) + start.size())).out, HasSubstr("[extent-in-bytes]"));
}

TEST(Explain, RefusesNumbersThatDescribeNoMemory) {
  const std::string start = "--type float32 --from device --to array ";
  EXPECT_THAT(explain(start + "--size 60x0x40").err, HasSubstr("holds no voxels"));
  EXPECT_THAT(explain(start + "--size 60x50x40 --src-real-pitch 60").err, HasSubstr("a row takes 240 bytes"));
  EXPECT_EQ(explain(start + "--size 60x50x40 --dst-pitch 240").status, 2);
  EXPECT_EQ(explain(start + "--size 9999999999x9999999999x9999999999").status, 1);
}

}  // namespace
}  // namespace pitchlight::testing
