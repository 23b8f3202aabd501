#include "tests/files/dicom_segmentation.hpp"

namespace pitchlight::testing {
namespace {

using Segmentations = DicomFiles;

const std::string none = "000000000000000", corner = "100000000000001", block = "111001110000000";

std::string digits_of(const VolumeSource& source) {
  std::string digits;
  for (const double value : values_of(source)) digits += static_cast<char>('0' + static_cast<int>(value));
  return digits;
}

TEST_F(Segmentations, SegmentsBecomeNamedIdsAndGapsStayEmpty) {
  const Dicom file = segmentation({"Liver", "L\xe4sion"}, {{1, 42, block}, {1, 30, block}, {2, 42, corner}});
  for (const Dicom::Syntax syntax : {Dicom::Syntax::implicit_little, Dicom::Syntax::explicit_little}) {
    const auto source = open("a.dcm", file.file(syntax));
    const VolumeInfo& info = source->info();
    EXPECT_EQ(digits_of(*source), fmt::format("{0}{1}{1}211001110000002", block, none));
    expect_near(info.to_world({1, 1, 3}), {12, 23, 42});
    EXPECT_EQ(info.kind, DataKind::labels);
    ASSERT_EQ(info.label_info.size(), 2);
    EXPECT_EQ(info.label_info[1].name, "Läsion");
    EXPECT_LT(glm::distance(info.label_info[0].colour.value_or(glm::dvec3(0.0)), {1, 0, 0}), 0.005);
    EXPECT_THAT(source->overlaps()->info().label_sets, ::testing::Contains(ElementsAre(2, 1)));
  }
}

TEST_F(Segmentations, FramesThatEachBeginWithAByte) {
  Dicom file = segmentation({"a"}, std::vector<SegmentFrame>(17, {1, 0, corner}));
  std::string padded;
  for (int i = 0; i < 17; ++i) padded += "\x01\x40";
  EXPECT_EQ(digits_of(*open("a.dcm", file.text(dicom_tag::pixels, "OB", padded).file())), corner);
}

TEST_F(Segmentations, TheSpacingIsFoundWhereItIsNotStatedOrIsUneven) {
  const auto at = [&](const std::vector<double>& heights) {
    std::vector<SegmentFrame> frames;
    frames.reserve(heights.size());
    for (const double z : heights) frames.push_back({1, z, block});
    return digits_of(
        *open("a.dcm",
              segmentation({"a"}, frames).text(0x0018'0088, "DS", "").text(0x0018'0050, "DS", "1").file()));
  };
  EXPECT_EQ(at({0, 2, 4, 8}), block + block + block + none + block);
  EXPECT_EQ(at({0, 2}), block + none + block);
  const std::string uneven = at({0, 1, 2, 4.5, 7, 30});
  EXPECT_EQ(uneven.size(), 31 * block.size());
  for (const std::size_t z : {0, 3, 6, 7, 15, 25, 30})
    EXPECT_EQ(uneven.substr(z * 15, 15), z == 15 || z == 25 ? none : block) << z;
}

TEST_F(Segmentations, LabelMapsAndFractions) {
  EXPECT_EQ(
      digits_of(*open(
          "a.dcm", segmentation({"a", "b"}, {{0, 0, "012000000000210"}, {0, 8, block}}, "LABELMAP").file())),
      "012000000000210" + none + block);
  const auto path =
      scratch.write("a.dcm", segmentation({"a", "b"}, {{2, 0, "013458000000000"}}, "FRACTIONAL").file());
  EXPECT_EQ(digits_of(*open_volume(path)), "000222000000000");
  EXPECT_EQ(digits_of(*open_volume(path, {.series = "9:fractions"})), "013458000000000");
}

TEST_F(Segmentations, FilesOfOneSeriesThatEachCountFromOne) {
  const auto source =
      open_volume(write({segmentation({"left"}, {{1, 0, block}}),
                         segmentation({"right"}, {{1, 4, corner}}).text(0x0008'0018, "UI", "2.25.77")}));
  EXPECT_EQ(digits_of(*source), block + "200000000000002");
  EXPECT_EQ(source->info().label_info.back().name, "right");
}

TEST_F(Segmentations, TheScanBesideOneStillOpensUnderItsId) {
  write({segmentation({"a"}, {{1, 0, block}, {1, 4, block}}).text(0x0020'000e, "UI", "1.1"), small(9, 1, 0),
         small(9, 2, 4)});
  const auto scan = open_volume(folder);
  EXPECT_EQ(scan->info().name, "CT series 9");
  EXPECT_THAT(scan->info().notes, ElementsAre(HasSubstr("--series 9.2")));
  EXPECT_EQ(digits_of(*open_volume(folder, {.series = "9.2"})), block + block);
}

}  // namespace
}  // namespace pitchlight::testing
