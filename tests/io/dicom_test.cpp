#include <fmt/core.h>

#include "io/volume/data/byte_order.hpp"
#include "os/process.hpp"
#include "tests/files/dicom_files.hpp"
#include "tests/support/program.hpp"

namespace pitchlight::testing {
namespace {

namespace fs = std::filesystem;
using Syntax = Dicom::Syntax;
using Ts = gdcm::TransferSyntax;
using namespace dicom_tag;

class DicomSeries : public DicomFiles {
 protected:
  using Saver = std::function<std::string(const Dicom&)>;

  void write_phantom(
      const Phantom& phantom, const Saver& save = [](const Dicom& image) { return image.file(); }) {
    fs::remove_all(folder);
    for (std::uint64_t z = 0; z < phantom.size.z; ++z)
      scratch.write(fmt::format("ct/IM{}", z * 4 % phantom.size.z), save(phantom_slice(phantom, z)));
  }

  void write_small(int series, const std::vector<double>& heights) {
    for (int i = 0; const double z : heights) {
      scratch.write(fmt::format("ct/s{}-{}.dcm", series, i), small(series, i, z, 6 * i).file());
      ++i;
    }
  }
};

TEST_F(DicomSeries, ThePhantomInAnyOrientationFromTheFolderOrOneFile) {
  for (const char* axes : {"LPS", "LPI", "RAS", "PIL", "LIA"}) {
    SCOPED_TRACE(axes);
    write_phantom(Phantom(axes));
    expect_phantom(*open_volume(folder));
    expect_phantom(*open_volume(folder / "IM3"));
    expect_phantom(*open_volume(scratch.path()));
    EXPECT_EQ(files_of(*open_volume(folder)).size(), Phantom(axes).size.z);
  }
}

TEST_F(DicomSeries, EveryUncompressedSyntax) {
  const std::vector<Saver> savers{
      [](const Dicom& image) { return image.file(Syntax::implicit_little); },
      [](const Dicom& image) { return image.file(Syntax::explicit_big); },
      [](const Dicom& image) { return image.data_set(Syntax::implicit_little); },
      [](const Dicom& image) {
        return Dicom::file_start("1.2.840.10008.1.2.1") + image.data_set(Syntax::implicit_little);
      },
      [](const Dicom& image) { return deflated_dicom(image.data_set(Syntax::explicit_little)); }};
  for (const Saver& save : savers) {
    write_phantom(Phantom(), save);
    expect_phantom(*open_volume(folder));
  }
}

TEST_F(DicomSeries, EnhancedMultiFramePlainAndCompressed) {
  expect_phantom(*open("a.dcm", enhanced(Phantom("PIL")).file(Syntax::implicit_little)));
  for (const auto syntax : {Ts::RLELossless, Ts::JPEGLosslessProcess14_1, Ts::JPEGLSLossless}) {
    SCOPED_TRACE(Ts::GetTSString(syntax));
    compress(scratch.write("a.dcm", without_icon(enhanced(Phantom("LPI")))), syntax);
    expect_phantom(*open_volume(scratch / "a.dcm"));
  }
}

TEST_F(DicomSeries, EachCodecDecodesASoundFrameAndRefusesHalfOfOne) {
  for (const auto syntax :
       {Ts::JPEG2000Lossless, Ts::RLELossless, Ts::JPEGLosslessProcess14_1, Ts::JPEGLSLossless}) {
    SCOPED_TRACE(Ts::GetTSString(syntax));
    const fs::path path = scratch.write(
        "a.dcm", without_icon(Dicom::slice(1, 1, R"(0\0\0)", 67, 65, encode(counting(4355, -900)))));
    compress(path, syntax);
    EXPECT_EQ(values_of(*open_volume(path)), counting(4355, -900));

    // The structure stays sound, and the one fragment loses its second half.
    const std::string file = read_file(path);
    const std::size_t item = file.rfind(bytes(0xe000'fffeU)), half = (file.size() - item - 16) / 4 * 2;
    scratch.write("a.dcm", file.substr(0, item + 4) + bytes(static_cast<int>(half)) +
                               file.substr(item + 8, half) + file.substr(file.size() - 8));
    const Outcome outcome = run_pitchlight({"info", path});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out + outcome.err,
                ::testing::MatchesRegex("pitchlight: [^\n]*a.dcm: Compressed frame 1 is corrupt[^\n]*\n"));
  }
}

TEST_F(DicomSeries, AFrameIsDecodedOnlyWhenItIsRead) {
  const Phantom phantom;
  write_phantom(phantom, without_icon);
  for (const auto& file : fs::directory_iterator(folder)) compress(file, Ts::JPEGLSLossless);
  std::string file = read_file(folder / "IM4");  // The second slice.
  scratch.write("ct/IM4", file.replace(file.find("\xff\xd8\xff"), 30, noise(30)));
  const auto source = open_volume(folder);
  EXPECT_EQ(source->chunk_size(), (Size3{13, 9, 1}));
  EXPECT_THAT([&] { read_voxel(*source, {}, {0, 0, 1}); },
              ::testing::ThrowsMessage<InputError>(HasSubstr("IM4: Compressed frame 1 is corrupt")));
  EXPECT_EQ(read_voxel(*source, {}, {12, 8, 6}), phantom.values.back());
}

TEST_F(DicomSeries, CompressedSlicesAreResampledAsPlainOnesAre) {
  for (int i = 0; const double z : {0, 1, 2, 5, 6}) {
    scratch.write(fmt::format("ct/{}", i), without_icon(small(1, i, z, 30 * i)));
    ++i;
  }
  const std::vector<double> plain = values_of(*open_volume(folder));
  ASSERT_EQ(plain.size(), 42U);
  for (const auto& file : fs::directory_iterator(folder)) compress(file, Ts::RLELossless);
  EXPECT_EQ(values_of(*open_volume(folder)), plain);
}

TEST_F(DicomSeries, ACopiedProgramFindsTheDecoderOrSaysThatItIsMissing) {
  write_phantom(Phantom(), without_icon);
  for (const auto& file : fs::directory_iterator(folder)) compress(file, Ts::JPEGLosslessProcess14_1);
  const fs::path prefix = scratch / "my prefix", program = prefix / "bin/pitchlight",
                 beside = prefix / "bin/pitchlight-decode",
                 installed = prefix / "lib/pitchlight/pitchlight-decode";
  fs::create_directories(program.parent_path());
  fs::create_directories(installed.parent_path());
  fs::copy(pitchlight_path(), program);
  const auto info = [&] { return run({program, "info", folder}); };

  const Outcome alone = info(), expected = run_pitchlight({"info", folder});
  EXPECT_EQ(alone.status, 1);
  EXPECT_THAT(alone.err, HasSubstr("pitchlight-decode is missing"));
  ASSERT_EQ(expected.status, 0) << expected.err;
  fs::copy(find_own_program("pitchlight-decode"), beside);
  EXPECT_EQ(info().out, expected.out);
  fs::rename(beside, installed);
  EXPECT_EQ(info().out, expected.out);
}

TEST_F(DicomSeries, FramesSplitOverFragments) {
  const fs::path path = scratch.write("a.dcm", without_icon(enhanced(Phantom("LPI"))));
  compress(path, Ts::JPEGLosslessProcess14_1);
  std::string file = read_file(path);
  const std::string item = bytes(0xe000'fffeU);
  for (std::size_t start = 0; (start = file.find("\xff\xd8\xff", start)) != std::string::npos; start += 20) {
    file.insert(start + 20, item + bytes(io::number_at<int>(file, start - 4) - 20));
    file.replace(start - 4, 4, bytes(20));
  }
  ASSERT_EQ(file.size(), file_size(path) + 8 * Phantom("LPI").size.z);
  expect_phantom(*open("a.dcm", file));
}

TEST_F(DicomSeries, GantryTiltIsAShear) {
  for (int z = 0; z < 3; ++z)
    scratch.write(fmt::format("ct/{}", z),
                  small(1, z, 2.5 * z).text(orientation, "DS", R"(1\0\0\0\0.8\-0.6)").file());
  const VolumeInfo info = open_volume(folder)->info();
  expect_near(info.index_to_world[1], {0, 2.4, -1.8});
  expect_near(info.index_to_world[2], {0, 0, 2.5});
}

TEST_F(DicomSeries, RescalingForTheSeriesOrForEachSlice) {
  scratch.write("ct/0", small(1, 0, 0).text(slope, "DS", "2").text(intercept, "DS", "-1024").file());
  scratch.write("ct/1", small(1, 1, 1, 6).text(slope, "DS", "2").text(intercept, "DS", "-1024").file());
  EXPECT_EQ(values_of(*open_volume(folder)), counting(12, -1024, 2));
  EXPECT_EQ(open_volume(folder)->info().value_unit, "HU");
  scratch.write("ct/1", small(1, 1, 1).text(slope, "DS", "0.5").file());
  EXPECT_THAT(values_of(*open_volume(folder)),
              ElementsAre(-1024, -1022, -1020, -1018, -1016, -1014, 0, 0.5, 1, 1.5, 2, 2.5));
  EXPECT_EQ(read_voxel(*open_volume(folder), {}, {1, 1, 1}), 2);
}

TEST_F(DicomSeries, StoredBitsAndColour) {
  Dicom twelve = Dicom::slice(1, 1, R"(0\0\0)", 2, 1, encode({0x0fff, 0x4005}))
                     .word(0x0028'0101, 12)
                     .word(0x0028'0102, 11);
  EXPECT_THAT(values_of(*open("a.dcm", twelve.file())), ElementsAre(-1, 5));
  EXPECT_THAT(values_of(*open("a.dcm", twelve.word(0x0028'0103, 0).file())), ElementsAre(4095, 5));
  Dicom rgb = twelve.word(0x0028'0002, 3)
                  .word(0x0028'0100, 8)
                  .word(0x0028'0101, 8)
                  .word(0x0028'0102, 7)
                  .text(pixels, "OB", "\1\2\3\4\5\6");
  EXPECT_THAT(values_of(*open("a.dcm", rgb.text(0x0028'0004, "CS", "RGB").file()), {1}), ElementsAre(2, 5));
  EXPECT_THAT(values_of(*open("a.dcm", Dicom(rgb).word(0x0028'0006, 1).file()), {1}), ElementsAre(3, 4));
  rgb.text(0x0028'0004, "CS", "YBR_FULL").text(pixels, "OB", "\x4c\x55\xff\x10\x80\x80");
  EXPECT_THAT(values_of(*open("a.dcm", rgb.file()), {0}), ElementsAre(254, 16));
  EXPECT_TRUE(open("a.dcm", rgb.file())->info().rgb);
  EXPECT_TRUE(open("a.dcm", rgb.text(0x0028'0004, "CS", "RGB").file())->info().rgb);
  EXPECT_FALSE(open("a.dcm", rgb.text(0x0028'0004, "CS", "HSV").file())->info().rgb);
}

TEST_F(DicomSeries, RepeatedPositionsAreTime) {
  for (int i = 0; i < 6; ++i) scratch.write(fmt::format("ct/{}", 9 - i), small(1, i, i % 3, 6 * i).file());
  EXPECT_EQ(values_of(*open_volume(folder), {.frame = 1}), counting(18, 18));
  fs::remove(folder / "4");
  EXPECT_THAT(refusal(folder), HasSubstr("missing or repeated"));
}

TEST_F(DicomSeries, ADoseGridFollowsItsOffsets) {
  Dicom dose = small(1, 1, 10).text(frames, "IS", "2").text(pixels, "OW", encode(counting(12)));
  const auto source =
      open("a.dcm", dose.text(0x3004'000c, "DS", R"(0\-4)").text(0x3004'000e, "DS", "0.5").file());
  expect_near(source->info().to_world({}), {0, 0, 6});
  EXPECT_EQ(values_of(*source).front(), 3);
}

TEST_F(DicomSeries, StraysCopiesAndScoutsChangeNothing) {
  write_phantom(Phantom());
  fs::copy(folder / "IM2", folder / "IM2 - Copy");
  for (const char* stray : {"ct/README.txt", "ct/._IM1.dcm", "ct/.DS_Store"}) scratch.write(stray, "stray");
  scratch.write("ct/DICOMDIR", Dicom().text(0x0004'1130, "CS", "DISC").file());
  scratch.write("ct/scout", small(1, 1, 0).file());
  scratch.write("ct/key image", small(4, 99, 0).text(orientation, "DS", R"(0\1\0\0\0\-1)").file());
  expect_phantom(*open_volume(folder));
  expect_phantom(*open_volume(folder / "IM2 - Copy"));
  expect_phantom(*open_volume(folder / "DICOMDIR"));
}

TEST_F(DicomSeries, SeveralSeriesAreAChoice) {
  write_small(2, {0, 1});
  write_small(10, {0, 1, 2});
  EXPECT_THROW(open_volume(folder), NeedsSeries);
  EXPECT_THAT(refusal(folder), ::testing::ContainsRegex("--series 2 +3x2x2 +CT Head\n +--series 10 +3x2x3"));
  EXPECT_EQ(values_of(*open_volume(folder, {.series = "10"})), counting(18));
  EXPECT_EQ(values_of(*open_volume(folder / "s2-1.dcm")), counting(12));
  EXPECT_THAT(refusal(folder, {.series = "3"}), HasSubstr("no series 3"));
}

TEST_F(DicomSeries, ACineIsNoStrayImage) {
  std::vector<Dicom> images{small(5, 1, 0), small(5, 2, 0, 6), small(5, 3, 0, 12), small(1, 0, 0)};
  EXPECT_EQ(open_volume(write(images))->info().frames, 3);
  for (int z = 1; z < 3; ++z) images.push_back(small(1, z, z));
  EXPECT_THAT(refusal(write(images)), ::testing::ContainsRegex("--series 5 +3x2x1 +CT Head, 3 frames"));
  for (int z = 3; z < 17; ++z) images.push_back(small(1, z, z));
  const VolumeInfo scan = open_volume(write(images))->info();
  EXPECT_EQ(scan.size.z, 17);
  EXPECT_THAT(scan.notes, ElementsAre(HasSubstr("--series 5")));
}

TEST_F(DicomSeries, NoNumberIsCutShort) {
  Dicom image = small(1, 1, 0).text(pixel_spacing, "DS", R"(1,5\0,25)").text(slope, "DS", "2,5");
  const VolumeInfo info = open("a.dcm", image.file())->info();
  expect_near(info.spacing(), {0.25, 1.5, 1});
  EXPECT_EQ(info.slope, 2.5);
  for (const char* wrong : {"1,024.5", "1 5", "1.5mm"})
    EXPECT_THAT(refusal(scratch.write("a.dcm", image.text(slope, "DS", wrong).file())),
                HasSubstr("(0028,1053)"));
}

TEST_F(DicomSeries, MixedAndAbsurdSizesAreNamed) {
  write_small(1, {0, 1});
  scratch.write("ct/odd", Dicom::slice(1, 2, R"(0\0\2)", 2, 3, encode(counting(6))).file());
  EXPECT_THAT(refusal(folder), HasSubstr("odd has 2x3"));
  scratch.write(
      "ct/odd",
      small(1, 2, 2).word(0x0028'0010, 65535).word(0x0028'0011, 65535).text(frames, "IS", "1000").file());
  EXPECT_THAT(refusal(folder), AllOf(HasSubstr("odd: "), HasSubstr("found 12")));
}

TEST_F(DicomSeries, TheLastSliceCutAnywhereIsNeverLeftOutInSilence) {
  write_small(1, {0, 1, 2});
  const std::string file = read_file(folder / "s1-2.dcm");
  for (std::size_t length = 0; length < file.size(); ++length) {
    scratch.write("ct/s1-2.dcm", file.substr(0, length));
    ASSERT_THAT(refusal(folder), HasSubstr("s1-2.dcm: ")) << length;
  }
}

TEST_F(DicomSeries, NoIdentifierIsShown) {
  scratch.write("SECRET-ID/SECRET-ID.dcm", small(1, 1, 0).file());
  EXPECT_EQ(open_volume(scratch / "SECRET-ID")->info().name, "CT series 1");
  for (const Outcome& outcome : {run_pitchlight({"info", scratch / "SECRET-ID"}),
                                 run_pitchlight({"info", scratch / "SECRET-ID", "--json"})}) {
    EXPECT_THAT(outcome.out + outcome.err, AllOf(HasSubstr("dicom"), Not(HasSubstr("SECRET"))));
  }
}

}  // namespace
}  // namespace pitchlight::testing
