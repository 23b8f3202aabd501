#include "io/volume/formats/segments.hpp"

#include <fmt/format.h>

#include "tests/files/phantom.hpp"

namespace pitchlight::testing {
namespace {

// A row of six voxels in three layers, which Slicer interleaves.
std::string layered(std::string_view segments, const std::array<std::vector<double>, 3>& layers) {
  std::vector<double> values;
  for (std::size_t x = 0; x < 6; ++x) {
    for (const std::vector<double>& layer : layers) values.push_back(layer.at(x));
  }
  return fmt::format(
             "NRRD0004\ntype: short\nendian: big\ndimension: 4\nspace: left-posterior-superior\nsizes: 3 6 1 "
             "1\n"
             "space directions: none (2,0,0) (0,3,0) (0,0,5)\nkinds: list domain domain domain\nencoding: "
             "gzip\n"
             "space origin: (1,2,3)\n{}\n",
             segments) +
         deflated(encode(values, VoxelType::int16, std::endian::big));
}

std::string segment(int number, int layer, std::int64_t value) {
  return fmt::format("Segment{0}_LabelValue:={2}\nSegment{0}_Layer:={1}\n", number, layer, value);
}

using Segments = Files;

TEST_F(Segments, LayersBecomeOneVolumeThatKeepsItsOverlaps) {
  const auto source =
      open("a.seg.nrrd", layered(segment(0, 0, 1) + segment(1, 0, 7) + segment(2, 1, 1) + segment(3, 2, 1),
                                 {{{0, 1, 0, 0, 7, 0}, {1, 1, 1, 1, 0, 0}, {0, 0, 0, 1, 0, 0}}}));
  EXPECT_EQ(source->info().channels, 1U);
  EXPECT_THAT(values_of(*source), ElementsAre(8, 1, 8, 9, 7, 0));
  std::vector<std::vector<std::uint64_t>> sets;
  for (const double place : values_of(*source->overlaps()))
    sets.push_back(source->overlaps()->info().label_sets.at(static_cast<std::size_t>(place)));
  EXPECT_EQ(sets, (decltype(sets){{8}, {1, 8}, {8}, {9, 8}, {7}, {}}));
  // As scenes of version 1 know them.
  EXPECT_THAT(values_of(*open_volume(scratch / "a.seg.nrrd", {.segments_by_place = true})),
              ElementsAre(3, 1, 3, 4, 2, 0));
  expect_near(source->info().to_world({1, 1, 1}), {3, 5, 8});
  EXPECT_THAT(files_of(*source), ElementsAre(scratch / "a.seg.nrrd"));
}

TEST_F(Segments, KeepIdsOfAnySize) {
  for (const std::int64_t id : {614454277LL, 1LL << 40, -7LL}) {
    const auto path = scratch.write("a.seg.nrrd",
                                    "NRRD0004\ntype: int64\nendian: little\ndimension: 4\nsizes: 2 2 1 1\n"
                                    "kinds: list domain domain domain\n" +
                                        segment(0, 0, id) + "\n" + bytes(id) + std::string(24, '\0'));
    EXPECT_EQ(io::read_segments(io::Input(path)).at(0).id, id);
    EXPECT_THAT(values_of(*open_volume(path)), ElementsAre(static_cast<double>(id), 0));
  }
}

TEST_F(Segments, OldFilesGiveEachALayer) {
  const auto source =
      open("a.seg.nrrd", layered("Segment0_Name:=a\nSegment1_Name:=b\nSegment2_Name:=c\n",
                                 {{{1, 0, 0, 0, 0, 0}, {0, 255, 0, 0, 0, 0}, {0, 0, 0, 1, 1, 0}}}));
  EXPECT_THAT(values_of(*source), ElementsAre(1, 2, 0, 3, 3, 0));
}

TEST_F(Segments, AreFoundInAHeaderThatWasEditedByHand) {
  scratch.write("a.raw", std::string("\1\0\0\1", 4));
  const auto source = open("a.seg.nhdr",
                           "# Checked\r\n\r\nNRRD0004\r\ntype: uchar\r\ndimension: 4\r\nsizes: 2 2 1 "
                           "1\r\nkinds: list domain domain domain\r\n"
                           "encoding: raw\r\ndata file: a.raw\r\n\r\n" +
                               segment(0, 0, 1) + "\n" + segment(1, 1, 1));
  EXPECT_EQ(source->info().channels, 1U);
  EXPECT_THAT(values_of(*source), ElementsAre(1, 2));
}

TEST_F(Segments, FractionsStayChannelsAndABrokenListIsNamed) {
  const auto with = [&](const std::string& segments) {
    return scratch.write("a.seg.nrrd", layered(segments, {counting(6), counting(6), counting(6)}));
  };
  const std::string fractions = "Segment0_Name:=a\nSegmentation_MasterRepresentation:=Fractional labelmap\n";
  EXPECT_EQ(open_volume(with(fractions))->info().channels, 3U);
  EXPECT_THAT(refusal(with(segment(0, 3, 1))), AllOf(HasSubstr("a.seg.nrrd"), HasSubstr("layer 3")));
  EXPECT_THAT(refusal(with(segment(4, -1, 1))), HasSubstr("Segment4_Layer"));
}

}  // namespace
}  // namespace pitchlight::testing
