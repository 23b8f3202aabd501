// NRRD, MetaImage, .dat and VTK.
#include <fmt/core.h>

#include "tests/files/phantom.hpp"

namespace pitchlight::testing {
namespace {

// All three describe Phantom("ASR"), in "my däta.raw".
constexpr std::array<std::pair<std::string_view, std::string_view>, 3> detached_headers{
    {{".nhdr",
      "NRRD0005\ntype: short\ndimension: 3\nspace: right-anterior-superior\nsizes: 9 7 13\n"
      "space directions: (0,3,0) (0,0,5) (2,0,0)\nspace origin: (-14,-44,35)\nendian: little\nencoding: raw\n"
      "data file: my däta.raw\n"},
     {".mhd",
      "ObjectType = Image\nNDims = 3\nTransformMatrix = 0 -1 0 0 0 1 -1 0 0\nOffset = 14 44 35\n"
      "ElementSpacing = 3 5 2\nDimSize = 9 7 13\nElementType = MET_SHORT\nElementDataFile = my däta.raw\n"},
     {".dat",
      "RawFile: my däta.raw\nResolution: 9 7 13\nFormat: INT16\nBasisVector1: 0 -27 0\nBasisVector2: 0 0 35\n"
      "BasisVector3: -26 0 0\nOffset: 15 45.5 32.5\n"}}};

class Detached : public Files, public ::testing::WithParamInterface<std::size_t> {
 protected:
  const std::string name = "header" + std::string(detached_headers.at(GetParam()).first);
  const std::string text{detached_headers.at(GetParam()).second};
  const std::filesystem::path data = scratch.write("my däta.raw", encode(Phantom("ASR").values));
};

INSTANTIATE_TEST_SUITE_P(Formats, Detached, ::testing::Values(0, 1, 2));

TEST_P(Detached, StreamsThePhantomFromTheHeaderOrTheData) {
  const auto source = open(name, text);
  expect_phantom(*source);
  EXPECT_TRUE(source->file_layout({}));
  EXPECT_THAT(files_of(*source), ElementsAre(scratch / name, data));
  scratch.write("another.mhd", "damaged");
  expect_phantom(*open_volume(data));
}

TEST_P(Detached, AsPeopleSaveThem) {
  for (const std::string& variant :
       {replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"), "\xef\xbb\xbf" + text,
        replaced(text, "\n", " \t\n"), replaced(text, "\n", "\n# a note: x = 1\n\n"),
        replaced(text, "\n", "  # checked\n"), text.substr(0, text.size() - 1),
        replaced(text, "9 7 13", "9\t7   13"), replaced(text, "my däta.raw", "C:\\Users\\me\\MY däta.RAW"),
        replaced(text, "my däta.raw", "\"my däta.raw\"")}) {
    SCOPED_TRACE(variant);
    expect_phantom(*open(name, variant));
  }
  std::string upper = name;
  for (char& letter : upper) letter = static_cast<char>(std::toupper(letter));
  expect_phantom(*open(upper, text));
}

TEST_P(Detached, DamageIsNamed) {
  const auto refused = [&](const std::string& header) { return refusal(scratch.write(name, header)); };
  EXPECT_THAT(refused(replaced(text, "my däta", "gone")),
              AllOf(HasSubstr(name), HasSubstr("\"gone.raw\" is missing")));
  EXPECT_THAT(refused(replaced(text, "9 7 13", "9 7 14")),
              AllOf(HasSubstr("my däta.raw"), HasSubstr("expected 1,764 bytes, found 1,638")));
  EXPECT_THAT(refused(replaced(text, "9 7 13", "9 7 12")), HasSubstr("holds more"));
  EXPECT_THAT(refused(replaced(text, "9 7 13", "2000000 2000000 2000")), HasSubstr("impossible"));
  for (const char* size : {"9 7", "9 -7 13", "9 seven 13", "0 7 13"})
    EXPECT_THAT(refused(replaced(text, "9 7 13", size)), HasSubstr(name));
}

using Nrrd = Files;

std::string nrrd(std::string_view fields, std::string_view sizes = "3 2 2",
                 std::string_view encoding = "raw") {
  return fmt::format(
      "NRRD0004\ntype: int16\ndimension: {}\nsizes: {}\nendian: little\nencoding: {}\nnote:=a: b\n{}\n",
      std::ranges::count(sizes, ' ') + 1, sizes, encoding, fields);
}

TEST_F(Nrrd, EveryEncoding) {
  const std::string voxels = encode(counting(12, 10));  // The first byte is a line feed.
  const std::vector<std::pair<std::string, std::string>> encodings{
      {"raw", voxels},
      {"gzip", deflated(voxels)},
      {"bz2", bzipped(voxels)},
      {"ASCII", "10 11 12\r\n13 14 15 16,17 18 19 20 21"},
      {"hex", "0a000B000c000d00 0e000f00\n100011001200130014001500"}};
  for (const auto& [encoding, data] : encodings) {
    EXPECT_EQ(values_of(*open("a.nrrd", nrrd("", "3 2 2", encoding) + data)), counting(12, 10)) << encoding;
    EXPECT_THAT(
        refusal(scratch.write("a.nrrd", nrrd("", "3 2 2", encoding) + data.substr(0, data.size() - 3))),
        HasSubstr("a.nrrd: "))
        << encoding;
  }
  EXPECT_EQ(values_of(*open("a.nrrd", replaced(nrrd(""), "\n", "\r\n") + voxels)), counting(12, 10));
}

TEST_F(Nrrd, AVolumeTooLargeToDecodeIsRefusedAtOnce) {
  EXPECT_THROW(open("a.nrrd", nrrd("", "50000 50000 50000", "bz2") + bzipped("ab")), OutOfMemory);
}

TEST_F(Nrrd, SkipsPatternsAndLists) {
  const std::string voxels = encode(counting(12));
  scratch.write("d", "one\ntwo\nxyz" + voxels);
  scratch.write("d.gz", deflated("xyz" + voxels));
  scratch.write("s09.raw", voxels.substr(12));
  scratch.write("s10.raw", voxels.substr(0, 12));
  for (const std::string& header :
       {nrrd("line skip: 2\nbyte skip: 3\ndata file: d"), nrrd("byteskip: -1\ndatafile: d"),
        nrrd("byte skip: -1\ndata file: d.gz", "3 2 2", "gz"), nrrd("data file: s%02d.raw 10 9 -1"),
        nrrd("data file: LIST\ns10.raw\ns09.raw")}) {
    EXPECT_EQ(values_of(*open("a.nhdr", header)), counting(12)) << header;
  }
  EXPECT_EQ(open_volume(scratch / "s09.raw")->info().size, (Size3{3, 2, 2}));
  EXPECT_THAT(refusal(scratch.write("a.nhdr", nrrd("data file: s%n%s 1 2 1"))),
              HasSubstr("Expected data files"));
  EXPECT_THAT(refusal(scratch.write("a.nhdr", nrrd("data file: s%02d.raw 9 11 1"))), HasSubstr("s11.raw"));
}

TEST_F(Nrrd, ChannelsAndTimeOnAnyAxis) {
  const std::string data = encode(counting(24));
  const auto values = [&](std::string_view fields, std::string_view sizes, Selection selection) {
    return values_of(*open("a.nrrd", nrrd(fields, sizes) + data), selection);
  };
  EXPECT_EQ(values("space: LPS\nspace directions: none (1,0,0) (0,1,0) (0,0,1)\n", "2 3 2 2", {1}),
            counting(12, 1, 2));
  EXPECT_EQ(values("kinds: domain domain domain list\n", "3 2 2 2", {.frame = 1}), counting(12, 12));
  EXPECT_EQ(values("kinds: vector space space space time\n", "2 3 2 1 2", {1, 1}), counting(6, 13, 2));
  EXPECT_EQ(values("", "3 2 2 2", {2}), counting(8, 2, 3));
}

TEST_F(Nrrd, OnlyColourKindsAreColours) {
  const auto is_rgb = [&](const std::string& kind, std::size_t count) {
    const std::string header = nrrd("kinds: " + kind + " domain domain\n", fmt::format("{} 5 2", count));
    return open("a.nrrd", header + encode(counting(count * 10)))->info().rgb;
  };
  EXPECT_TRUE(is_rgb("RGB-color", 3) && is_rgb("3-color", 3));
  EXPECT_TRUE(is_rgb("RGBA-color", 4) && is_rgb("4-color", 4));
  EXPECT_FALSE(is_rgb("HSV-color", 3) || is_rgb("vector", 3) || is_rgb("domain", 3));
}

TEST_F(Nrrd, SpacingsUnitsAndHandedness) {
  const auto info = [&](std::string_view fields) {
    return open("a.nrrd", nrrd(fields) + encode(counting(12)))->info();
  };
  expect_near(info("spacings: 2 3 4\nspace: 3D-left-handed\n").spacing(), {2, 3, 4});
  expect_near(info("spacings: 2 3 4\nunits: \"µm\" \"um\" \"nm\"\n").spacing(), {2e-3, 3e-3, 4e-6});
  const std::string directions = "space directions: (2,0,0) (0,3,0) (0,1,4)\n";
  expect_near(info("space dimension: 3\nspace units: \"microns\" \"microns\" \"microns\"\n" + directions)
                  .to_world({1, 1, 1}),
              {2e-3, 4e-3, 4e-3});
  expect_near(info("space: left-anterior-superior\n" + directions).to_world({1, 1, 1}), {2, -4, 4});
  EXPECT_THAT(refusal(scratch.write("a.nrrd", replaced(nrrd(""), "endian: little\n", "") + noise(24))),
              HasSubstr("byte order"));
}

TEST_F(Nrrd, AnOpenQuoteNeverReachesTheLibraryWhichLeaksOnIt) {
  for (const char* units : {R"("mm" "mm" "mm)", R"("mm" "mm" "mm\")"}) {
    EXPECT_THAT(refusal(scratch.write("a.nrrd", nrrd(fmt::format("units: {}\n", units)) + noise(24))),
                HasSubstr("not closed"));
  }
  // Nor does a zero byte, which would end the line within the quotes.
  const std::string zero = replaced(nrrd("units: \"m@\" \"mm\" \"mm\"\n"), "@", std::string(1, '\0'));
  EXPECT_EQ(refusal(scratch.write("a.nrrd", zero + noise(24))), "opened");
}

TEST_F(Nrrd, NorDoKindsWithNoDimension) {
  EXPECT_THAT(refusal(scratch.write("a.nrrd", "NRRD0005\nkinds: domain\n\nx")),
              HasSubstr("has no dimension"));
}

using MetaImage = Files;

std::string meta(std::string_view fields, std::string_view file = "LOCAL") {
  return fmt::format("NDims = 3\nDimSize = 3 2 2\nElementType = MET_SHORT\n{}ElementDataFile = {}\n", fields,
                     file);
}

TEST_F(MetaImage, AttachedCompressedAndListedData) {
  const std::string voxels = encode(counting(12));
  scratch.write("d", "xyz" + voxels);
  scratch.write("s1", voxels.substr(0, 12));
  scratch.write("s2", voxels.substr(12));
  for (const std::string& file :
       {meta("") + voxels, replaced(meta(""), "DimSize = 3 2 2", "DimSize\u00a0= \"3\u00a02 2\"") + voxels,
        meta("CompressedData = True\nCompressedDataSize = 5\n") + deflated(voxels, Wrapper::zlib),
        meta("ElementByteOrderMSB = true\n") + encode(counting(12), VoxelType::int16, std::endian::big),
        meta("BinaryData = False\n") + "0 1 2 3 4 5 6 7 8 9 10 11", meta("HeaderSize = -1\n", "d"),
        meta("", "d") + "HeaderSize = 3\n", meta("", "LIST 2D") + "s1\ns2\n", meta("", "s%d 1 2 1")}) {
    EXPECT_EQ(values_of(*open("a.mha", file)), counting(12)) << file;
  }
}

TEST_F(MetaImage, ChannelsTimeAndDecimalCommas) {
  const std::string header = replaced(meta("ElementNumberOfChannels = 2\nElementSize = 0,5 1,5e+000 2 1\n"),
                                      "3\nDimSize = 3 2", "4\nDimSize = 3 1 2");
  const auto source = open("a.mha", header + encode(counting(24)));
  EXPECT_EQ(values_of(*source, {1, 1}), counting(6, 13, 2));
  expect_near(source->info().spacing(), {0.5, 1.5, 2});
}

using Dat = Files;

TEST_F(Dat, VoreenInviwoAndBinaryDialects) {
  scratch.write("d.raw", encode(counting(24), VoxelType::uint16, std::endian::big));
  const auto voreen = open(
      "a.dat",
      "ObjectFileName:\td.raw\nResolution:\t3 2 2\nSliceThickness: 1 2 3\nFormat: USHORT_12\nObjectModel: I\n"
      "NumFrames: 2\nByteOrder: big-endian\nUnit: cm\nTransformMatrix: row0 0 1 0 7\nTransformMatrix: row1 1 "
      "0 0 0\n");
  EXPECT_EQ(values_of(*voreen, {.frame = 1}), counting(12, 12));
  expect_near(voreen->info().to_world({1, 1, 1}), {90, 10, 30});
  const auto inviwo = open("a.dat",
                           "Rawfile: d.raw\nDimensions: 3 2 2\nFormat: Vec2UINT16\nByteOrder: "
                           "BigEndian\nDataRange: 0 100\nValueRange: -10 40\nUnit: K\n");
  EXPECT_EQ(values_of(*inviwo, {1}), counting(12, -9.5));
  EXPECT_EQ(inviwo->info().value_unit, "K");
  EXPECT_EQ(values_of(*open("beetle.dat", encode({3, 2, 2}) + encode(counting(12)))), counting(12));
  EXPECT_EQ(values_of(*open("plain_3x2x2_int16.dat", encode(counting(12)))), counting(12));
}

TEST_F(Dat, TheObjectModelTellsColours) {
  scratch.write("d.raw", noise(18));
  const std::string start = "ObjectFileName: d.raw\nResolution: 3 2 1\n";
  EXPECT_TRUE(open("a.dat", start + "Format: UCHAR\nObjectModel: RGB\n")->info().rgb);
  EXPECT_FALSE(open("a.dat", start + "Format: Vec3UINT8\n")->info().rgb);
}

using Vtk = Files;

std::string vtk(std::string_view rest, std::string_view encoding = "BINARY") {
  return fmt::format("# vtk DataFile Version 3.0\n\n{}\n\nDATASET STRUCTURED_POINTS\n{}", encoding, rest);
}

TEST_F(Vtk, PointsCellsAndFieldArrays) {
  const std::string voxels = encode(Phantom().values, VoxelType::int16, std::endian::big);
  const std::string points = "DIMENSIONS 13 9 7\nASPECT_RATIO 2 3 5\nORIGIN -10 20 35\nPOINT_DATA 819\n";
  expect_phantom(*open("a.vtk", vtk(points + "SCALARS v short 1\nLOOKUP_TABLE default\n") + voxels + "\n"));
  expect_phantom(*open("a.vtk", replaced(vtk(points + "scalars v short\n"), "\n", "\r\n") + voxels));
  expect_phantom(*open("a.vtk", vtk("FIELD FieldData 1\nTIME 1 1 double\n\n\n\n45678\n" + points +
                                    "FIELD FieldData 1\nv 1 819 short\n") +
                                    voxels));
  expect_phantom(*open("a.vtk", vtk("DIMENSIONS 14 10 8\nSPACING 2 3 5\nORIGIN -11 18.5 32.5\nCELL_DATA "
                                    "819\nSCALARS v short\nLOOKUP_TABLE default\n") +
                                    voxels));
}

TEST_F(Vtk, ColourScalarsAreColours) {
  const std::string start = vtk("DIMENSIONS 2 1 1\nPOINT_DATA 2\n");
  EXPECT_TRUE(open("a.vtk", start + "COLOR_SCALARS c 4\n" + noise(8))->info().rgb);
  EXPECT_FALSE(open("a.vtk", start + "COLOR_SCALARS c 1\n" + noise(2))->info().rgb);
  EXPECT_FALSE(open("a.vtk", start + "VECTORS v unsigned_char\n" + noise(6))->info().rgb);
}

TEST_F(Vtk, AsciiAndDamage) {
  const std::string header = vtk("DIMENSIONS 2 1 1\nPOINT_DATA 2\nVECTORS v float\n", "ASCII");
  EXPECT_THAT(values_of(*open("a.vtk", header + "1 2 3\n4 -5e-1 6\n"), {1}), ElementsAre(2, -0.5));
  EXPECT_THAT(refusal(scratch.write("a.vtk", header + "1 2 3 4")), HasSubstr("expected 6 values, found 4"));
  EXPECT_THAT(refusal(scratch.write("a.vtk", header + "1 2 x 4 5 6")), HasSubstr("Value 3"));
  EXPECT_THAT(refusal(scratch.write("a.vtk", replaced(header, "POINT_DATA 2", "POINT_DATA 3"))),
              HasSubstr("DIMENSIONS"));
  EXPECT_THAT(refusal(scratch.write("a.vtk", replaced(header, "STRUCTURED_POINTS", "POLYDATA"))),
              HasSubstr("polydata"));
}

}  // namespace
}  // namespace pitchlight::testing
