#include "tests/files/phantom.hpp"
#include "tests/support/program.hpp"

namespace pitchlight::testing {
namespace {

using ForeignFormats = Files;

TEST_F(ForeignFormats, AreNamedWithAWayToConvertThem) {
  struct Case {
    std::string name, start, format, advice;
  };
  for (const auto& [name, start, format, advice] :
       std::vector<Case>{{"a.bin", "ZISRAWFILE", "CZI", "bfconvert"},
                         {"a.ND2", "", "ND2", "bfconvert"},
                         {"a.lif", "", "LIF", "bfconvert"},
                         {"a.mnc", "CDF\1", "MINC", "mnc2nii"},

                         {"a.vdb", "", "OpenVDB", ".npy"},
                         {"a_64x64x64", "# AmiraMesh 3D", "Amira", "TIFF"},
                         {"a.hdr", "!INTERFILE", "Interfile", "medcon"}}) {
    const auto path = scratch.write(name, start + noise(4096));
    EXPECT_THAT(refusal(path), AllOf(HasSubstr(format), HasSubstr(advice), Not(HasSubstr("--size"))));
    EXPECT_EQ(refusal(path, {.raw = {.size = Size3{start.size() + 4096, 1, 1}}}), "opened");
  }
  EXPECT_THAT(run_pitchlight({"guess", scratch / "a.bin"}).err, HasSubstr("CZI"));
  EXPECT_THAT(refusal(scratch.write("store/attributes.json", R"({"n5": "2.0.0"})").parent_path()),
              HasSubstr("N5"));
  EXPECT_THAT(refusal(scratch.write("folder/a.czi", "x").parent_path()), HasSubstr("CZI"));
  EXPECT_EQ(refusal(scratch.write("a_5x3x2.cube", noise(30))), "opened");
}

}  // namespace
}  // namespace pitchlight::testing
