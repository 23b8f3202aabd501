#include "tests/files/dicom_files.hpp"

namespace pitchlight::testing {
namespace {

using namespace dicom_tag;
using ::testing::IsNan;

using Ts = gdcm::TransferSyntax;
using DicomValues = DicomFiles;

constexpr std::uint32_t bits_allocated = 0x0028'0100, is_signed = 0x0028'0103, padding = 0x0028'0120;

Dicom holding(const std::vector<double>& values, int z = 0) {
  return small(1, z, z).text(pixels, "OW", encode(values));
}

Dicom with_depth(Dicom image, std::uint16_t allocated, std::uint16_t stored) {
  return image.word(bits_allocated, allocated).word(0x0028'0101, stored).word(0x0028'0102, stored - 1);
}

TEST_F(DicomValues, PaddingHasThePixelsSign) {
  const auto padding_of = [&](const Dicom& image) { return open_volume(write({image}))->info().padding; };
  Dicom image = small(1, 1, 0);
  EXPECT_EQ(padding_of(image), std::nullopt);
  EXPECT_EQ(padding_of(image.word(padding, 63536)), ValueRange(-2000, -2000));
  EXPECT_EQ(padding_of(image.text(0x0028'0121, "SS", encode({-2048}))), ValueRange(-2048, -2000));
  EXPECT_EQ(padding_of(image.word(is_signed, 0)), ValueRange(63488, 63536));
}

TEST_F(DicomValues, PaddingBeyondTheStoredBitsDoesNotBecomeData) {
  const Dicom image =
      with_depth(holding({-2000, 2096, 0x4005, 0, 0, 0}), 16, 12).word(is_signed, 0).word(padding, 63536);
  EXPECT_THAT(values_of(*open_volume(write({image}))), ElementsAre(63536, 2096, 5, 0, 0, 0));
}

TEST_F(DicomValues, PaddingOfSlicesWithTheirOwnRescalingIsNotANumber) {
  const auto source = open_volume(
      write({small(1, 0, 0).word(padding, 4).text(slope, "DS", "2"), small(1, 1, 1).word(padding, 4)}));
  EXPECT_THAT(values_of(*source), ElementsAre(0, 2, 4, 6, IsNan(), 10, 0, 1, 2, 3, IsNan(), 5));
  EXPECT_EQ(source->info().padding, std::nullopt);
}

TEST_F(DicomValues, AModalityTableGivesThePhysicalValues) {
  const auto with_table = [](const std::vector<double>& descriptor, const std::string& data) {
    return holding({-9, -1, 0, 1, 2, 77})
        .sequence(0x0028'3000,
                  {Dicom().text(0x0028'3002, "US", encode(descriptor)).text(0x0028'3006, "OW", data)});
  };
  const Dicom image = with_table({3, -1, 16}, encode({7, 40000, 9}, VoxelType::uint16));
  for (const auto syntax : {Dicom::Syntax::implicit_little, Dicom::Syntax::explicit_big})
    EXPECT_THAT(values_of(*open_volume(write({image}, syntax))), ElementsAre(7, 7, 40000, 9, 9, 9));
  EXPECT_THAT(values_of(*open_volume(write({with_table({3, 0, 8}, "\5\xc8\7")}))),
              ElementsAre(5, 5, 5, 200, 7, 7));
  EXPECT_THAT(refusal(write({with_table({0, 0, 16}, "ab")})), HasSubstr("2 bytes for 65536 entries"));
}

TEST_F(DicomValues, Monochrome1KeepsItsValues) {
  EXPECT_FALSE(open_volume(write({small(1, 1, 0)}))->info().inverted);
  const auto source = open_volume(write({small(1, 1, 0).text(0x0028'0004, "CS", "MONOCHROME1")}));
  EXPECT_TRUE(source->info().inverted);
  EXPECT_EQ(values_of(*source), counting(6));
}

// Rewrites the header of a compressed file.
std::string claiming(std::string file, std::uint16_t depth, std::uint16_t allocated, std::uint16_t stored) {
  const auto elements = [](std::uint16_t word, std::uint16_t used) {
    return with_depth({}, word, used).data_set(Dicom::Syntax::explicit_little);
  };
  EXPECT_THAT(file, HasSubstr(elements(depth, depth)));
  return replaced(std::move(file), elements(depth, depth), elements(allocated, stored));
}

TEST_F(DicomValues, AStreamsDepthCountsOverTheHeaders) {
  // GDCM's RLE encoder needs an even number of bytes.
  std::vector<double> shallow = counting(4290);
  for (double& value : shallow) value = static_cast<int>(value) % 251;
  const std::vector<double> deep = counting(4290, 0, 7);
  for (const auto syntax :
       {Ts::JPEG2000Lossless, Ts::JPEGLosslessProcess14_1, Ts::JPEGLSLossless, Ts::RLELossless}) {
    SCOPED_TRACE(Ts::GetTSString(syntax));
    const auto compressed = [&](const std::vector<double>& values, VoxelType type) {
      const auto depth = static_cast<std::uint16_t>(8 * bytes_of(type));
      const Dicom image = Dicom::slice(1, 1, R"(0\0\0)", 66, 65, encode(values, type)).word(is_signed, 0);
      compress(scratch.write("a.dcm", without_icon(with_depth(image, depth, depth))), syntax);
      return read_file(scratch / "a.dcm");
    };
    const std::string narrow = compressed(shallow, VoxelType::uint8),
                      wide = compressed(deep, VoxelType::uint16);
    EXPECT_EQ(values_of(*open("a.dcm", claiming(narrow, 8, 16, 12))), shallow);
    EXPECT_EQ(values_of(*open("a.dcm", claiming(wide, 16, 8, 8))), deep);
    if (syntax == Ts::RLELossless) continue;  // It states no depth within its words.
    EXPECT_EQ(values_of(*open("a.dcm", claiming(wide, 16, 16, 12))), deep);
  }
}

TEST_F(DicomValues, HighThroughputJpeg2000) {
  using std::operator""sv;
  // 7x5 pixels of 12 bits, from OpenJPH's `ojph_compress -reversible true -num_decomps 1`.
  const std::string stream(
      "\xff\x4f\xff\x51\x00\x29\x40\x00\x00\x00\x00\x07\x00\x00\x00\x05\x00\x00\x00\x00\x00\x00\x00\x00"
      "\x00\x00\x00\x07\x00\x00\x00\x05\x00\x00\x00\x00\x00\x00\x00\x00\x00\x01\x0b\x01\x01\xff\x50\x00"
      "\x08\x00\x02\x00\x00\x00\x07\xff\x52\x00\x0c\x00\x02\x00\x01\x00\x01\x04\x04\x40\x01\xff\x5c\x00"
      "\x07\x20\x70\x70\x70\x78\xff\x90\x00\x0a\x00\x00\x00\x00\x00\x2c\x00\x01\xff\x93\xc0\x01\x6c\x80"
      "\x37\x9f\xd8\x5e\xaf\xf2\x3b\x31\x0c\xc8\x43\x0e\xa9\x2c\x43\x0a\xf9\x02\x4f\x73\x21\x00\xd0\xb8"
      "\x00\x00\xff\xd9"sv);
  const Dicom image = with_depth(Dicom::slice(1, 1, R"(0\0\0)", 7, 5, ""), 16, 12).word(is_signed, 0);
  const std::string syntax = "1.2.840.10008.1.2.4.201";
  EXPECT_EQ(values_of(*open("a.dcm", encapsulated(image, syntax, stream))), counting(35, 100, 111));
  EXPECT_THAT(refusal_on_reading(
                  scratch.write("a.dcm", encapsulated(image, syntax, stream.substr(0, stream.size() - 20)))),
              HasSubstr("corrupt"));
}

}  // namespace
}  // namespace pitchlight::testing
