// Small files that claim too much. The program runs under caps, so a refusal that came late would be a crash.
#include <fmt/core.h>
#include <sched.h>

#include "tests/files/archive_writer.hpp"
#include "tests/files/dicom_files.hpp"
#include "tests/files/dicom_segmentation.hpp"
#include "tests/files/hdf5_writer.hpp"
#include "tests/files/headers.hpp"
#include "tests/files/picture_writer.hpp"
#include "tests/files/tiff_writer.hpp"
#include "tests/files/vtk_xml_writer.hpp"
#include "tests/support/program.hpp"

namespace pitchlight::testing {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20;

std::string repeated(const std::string& piece, std::size_t count) {
  std::string whole;
  for (std::size_t i = 0; i < count; ++i) whole += piece;
  return whole;
}

std::string nrrd(std::string_view sizes, std::string_view encoding, std::string_view more = "") {
  return fmt::format("NRRD0004\ntype: uchar\ndimension: 3\nsizes: {}\nencoding: {}\n{}\n", sizes, encoding,
                     more);
}

class Limits : public Files {
 protected:
  // With 1 GiB of memory and a minute of processor time. On one core, since each thread reserves addresses.
  std::string capped(std::vector<std::string> words, int status = 1) const {
    words.insert(words.begin(), {"prlimit", "--cpu=60", "--as=1073741824", "taskset", "-c",
                                 std::to_string(sched_getcpu()), pitchlight_path()});
    const Outcome outcome = run(words);
    EXPECT_EQ(outcome.status, status) << outcome.err;
    return outcome.err;
  }
  std::string refusal_of(const std::string& name, std::string_view content) const {
    return capped({"info", scratch.write(name, content)});
  }

#ifdef PITCHLIGHT_SANITIZED
  void SetUp() override { GTEST_SKIP() << "A sanitizer cannot run under a cap on memory."; }
#endif
};

TEST_F(Limits, HeadersThatClaimMoreThanTheFileCanHold) {
  const Record large = nifti1(Phantom()).put<std::int16_t>(42, {30000, 30000, 30000});
  EXPECT_THAT(refusal_of("a.nii", large.data + noise(99)), HasSubstr("cut short"));
  EXPECT_THAT(refusal_of("a.nii.gz", deflated(large.data + noise(99))), HasSubstr("cannot hold"));
  EXPECT_THAT(refusal_of("a.nrrd", nrrd("2000000 1 1", "raw") + "x"), HasSubstr("from 1 to 1,048,576"));
  EXPECT_THAT(refusal_of("a.nrrd", nrrd("9000 9000 9000", "text") + "1 2"), HasSubstr("cannot hold"));
  EXPECT_THAT(refusal_of("a.nhdr", nrrd("1 1 1", "raw", "data file: s%d 0 999999999 1")),
              HasSubstr("limit of 1,048,576"));
}

TEST_F(Limits, ACompressedFileThatFitsOnlyOnceIsStreamed) {
  const std::string voxels = repeated(deflated(std::string(std::size_t{2} * 1021 * 509, '\1')), 601);
  const auto path = scratch.write(
      "a.nrrd",
      "NRRD0004\ntype: uint16\ndimension: 3\nsizes: 1021 509 601\nendian: little\nencoding: gz\n\n" + voxels);
  capped({"render", path, "--backend=cpu", "--image=33x21", "-o", scratch / "a.png"}, 0);
  EXPECT_TRUE(exists(scratch / "a.png"));
}

TEST_F(Limits, CompressedFilesThatReallyHoldTooMuch) {
  const std::string zeros(4 * mebibyte, '\0');
  // A tebibyte in a few megabytes, and 4 GiB.
  const std::string bzip2 = repeated(bzipped(zeros), 1 << 18), gzip = repeated(deflated(zeros), 1024);
  EXPECT_THAT(refusal_of("a.nrrd", nrrd("16384 8192 8192", "bz2") + bzip2), HasSubstr("three quarters"));
  EXPECT_THAT(refusal_of("a.nrrd", nrrd("2048 2048 1024", "gz") + gzip), HasSubstr("three quarters"));
  EXPECT_THAT(refusal_of("a.raw.gz", gzip), HasSubstr("three quarters"));
  EXPECT_THAT(refusal_of("a.nrrd", nrrd("2 2 2", "bz2") + bzip2), HasSubstr("holds more"));
  EXPECT_THAT(refusal_of("a.nrrd", nrrd("2 2 2", "gz", "byte skip: -1\n") + gzip), HasSubstr("limit of 256"));
  EXPECT_THAT(refusal_of("a.nrrd", nrrd("2 2 2", "bz2", "byte skip: 999999999999\n") + bzip2),
              HasSubstr("limit of 256"));
}

TEST_F(Limits, TiffPagesAndTiles) {
  const auto path = scratch / "a.tif";
  const auto with_sides = [&](std::uint16_t first_tag) {
    write_tiff(path, {{noise(512), 16, 16}}, {.compression = COMPRESSION_LZW, .tiled = true});
    std::string file = read_file(path);
    const auto set = [&](int tag, int from) {
      const std::string entry =
          bytes(static_cast<std::uint16_t>(tag)) + bytes<std::uint16_t>(TIFF_SHORT) + bytes(1);
      file = replaced(file, entry + bytes(from), entry + bytes(32000));
    };
    set(first_tag, 16);
    set(first_tag + 1, 16);
    if (first_tag == TIFFTAG_IMAGEWIDTH) {
      set(TIFFTAG_TILEWIDTH, 16);
      set(TIFFTAG_TILELENGTH, 16);
    }
    return file;
  };
  EXPECT_THAT(refusal_of("a.tif", with_sides(TIFFTAG_IMAGEWIDTH)), HasSubstr("three quarters"));
  EXPECT_THAT(refusal_of("a.tif", with_sides(TIFFTAG_TILEWIDTH)), HasSubstr("far larger than their page"));
}

TEST_F(Limits, Hdf5DataSetsAndChunks) {
  const auto path = scratch / "a.h5";
  Hdf5Writer(path).add("a", {{3, 5, 2000000}, {}, {3, 5, 7}});
  EXPECT_THAT(capped({"info", path}), HasSubstr("from 1 to 1,048,576"));
  Hdf5Writer(path).add("a", {{1001, 1003, 1005}, {}, {1001, 1003, 1005}, {hdf5_deflate}});
  EXPECT_THAT(capped({"info", path}), HasSubstr("three quarters"));
  Hdf5Writer(path)
      .add("a", {{19, 37, 41}, {}, {19, 37, 41}, {hdf5_deflate}})
      .stored_chunk("a", {0, 0, 0}, deflated(std::string(64 * mebibyte, '\0'), Wrapper::zlib));
  EXPECT_THAT(capped({"info", path}), HasSubstr("The chunk at (0, 0, 0) of a"));
}

TEST_F(Limits, CompressedSlicesThatTogetherExceedMemory) {
  const std::string slice = encode(counting(1021, 1));
  write_tiff(scratch / "a.tif", {{repeated(slice, 1019), 1021, 1019}}, {.compression = COMPRESSION_ZSTD});
  create_directory(scratch / "s");
  for (int z = 0; z < 541; ++z) create_hard_link(scratch / "a.tif", scratch / fmt::format("s/{}.tif", z));
  EXPECT_EQ(capped({"info", scratch / "s"}, 0), "");
}

TEST_F(Limits, DicomFramesAndHeaders) {
  const auto path = scratch.write("a.dcm", without_icon(phantom_slice(Phantom(), 0)));
  compress(path, gdcm::TransferSyntax::RLELossless);
  const auto with_sides = [sound = read_file(path)](std::uint16_t side) {
    const auto element = [](std::uint32_t tag, std::uint16_t value) {
      return Dicom().word(tag, value).data_set(Dicom::Syntax::explicit_little);
    };
    return replaced(replaced(sound, element(0x0028'0010, 9), element(0x0028'0010, side)),
                    element(0x0028'0011, 13), element(0x0028'0011, side));
  };
  EXPECT_THAT(refusal_of("a.dcm", with_sides(65535)), HasSubstr("larger than the limit of 1"));
  EXPECT_THAT(refusal_of("a.dcm", with_sides(16000)), HasSubstr("three quarters"));

  const std::string sequence = bytes(0x9230'5200) + bytes(-1), empty_item = bytes(0xe000'fffe) + bytes(0);
  EXPECT_THAT(refusal_of("a.dcm", deflated_dicom(sequence + repeated(empty_item, 5 * mebibyte))),
              HasSubstr("header is larger than the limit"));
}

TEST_F(Limits, Archives) {
  // The sizes of the one member, after its data and in the list at the end.
  const std::string zip = packed({{"a.dcm", noise(77777)}});
  EXPECT_THAT(refusal_of("a.zip", replaced(zip, bytes(77777), bytes(2'000'000'000))),
              HasSubstr("for one of its size"));
  EXPECT_THAT(refusal_of("a.zip", replaced(zip, bytes(77777), bytes(77))), HasSubstr("corrupt"));
  EXPECT_THAT(refusal_of("a.zip", packed({{repeated("d/", 40) + "a", "x"}})), HasSubstr("limit of 32"));
  const std::string zeros = repeated(deflated(std::string(4 * mebibyte, '\0')), 1024);
  EXPECT_THAT(refusal_of("a.dcm.gz", deflated(small(1, 1, 0).file()) + zeros), HasSubstr("three quarters"));
  EXPECT_THAT(refusal_of("a.npz", packed({{"a.npy", npy("<f8", "9000, 9000, 9000") + noise(99)}})),
              HasSubstr("cut short"));
}

TEST_F(Limits, SlicesGridsAndSegmentations) {
  EXPECT_THAT(refusal_of("a.png", png_file({30000, 30000}, "x")), HasSubstr("cannot hold"));
  EXPECT_THAT(refusal_of("a.bmp", bmp_file({90000, 90000, 8, 1, grey_palette()}, "xx", 1)),
              HasSubstr("limit of 1"));
  EXPECT_THAT(refusal_of("a.bmp", bmp_file({8965, 65536, 8, 1, grey_palette()}, {0, 1}, 1)),
              HasSubstr("cannot hold"));
  const auto side = [](std::uint16_t count) { return bytes(count, std::endian::big); };
  EXPECT_THAT(
      refusal_of("a.jpg", replaced(jpeg_file({}, noise(117)), side(9) + side(13), side(30000) + side(30000))),
      HasSubstr("three quarters"));
  EXPECT_THAT(refusal_of("a.mgz", deflated(mgh(Phantom()).put<std::int32_t>(4, {9000, 9000, 9000}).data)),
              HasSubstr("cannot hold"));
  const std::string image = VtkXmlWriter{VtkXmlWriter::Form::base64, "LZMA"}.image(Phantom());
  EXPECT_THAT(refusal_of("a.vti", replaced(image, "2 14 0 8", "2 90000 0 90000")),
              HasSubstr("three quarters"));
  EXPECT_THAT(refusal_of("a.vti", replaced(image, "2 14 0 8", "2 9000000 0 8")),
              HasSubstr("from 1 to 1,048,576"));
  EXPECT_THAT(refusal_of("a.vti", replaced(image, "<Piece", repeated("<a/>", 5 * mebibyte) + "<Piece")),
              HasSubstr("limit of 4,194,304"));
  const std::string pixels(15, '1');
  EXPECT_THAT(refusal_of("a.dcm", segmentation({"a"}, {{1, 0, pixels}, {1, 4e9, pixels}}).file()),
              HasSubstr("limit of 1,048,576"));
}

TEST_F(Limits, TextHeaders) {
  const auto notes = [](std::size_t size) {
    return repeated("# " + std::string(1021, 'x') + "\n", size / 1024);
  };
  capped({"info", scratch.write("a.nrrd", nrrd("1 1 1", "raw", notes(15 * mebibyte)) + "x")}, 0);
  const std::string too_long = notes(17 * mebibyte);
  EXPECT_THAT(refusal_of("a.nrrd", nrrd("1 1 1", "raw", too_long) + "x"), HasSubstr("limit of 16"));
  EXPECT_THAT(refusal_of("a.mha", too_long + "NDims = 3\n"), HasSubstr("limit of 16"));
  EXPECT_THAT(refusal_of("a.vtk", "# vtk DataFile\n" + too_long), HasSubstr("limit of 16"));
  EXPECT_THAT(refusal_of("a.dat", "Resolution: 1 1 1\n" + too_long), HasSubstr("limit of 16"));
  EXPECT_THAT(refusal_of("a.nrrd", nrrd("1 1 1", "raw", "space: " + std::string(5000, 'x') + "\n") + "x"),
              HasSubstr("is unknown"));
  EXPECT_THAT(refusal_of("a.nhdr",
                         nrrd("1 1 1", "raw",
                              std::string(8 * mebibyte, '\n') + "data file: " + std::string(mebibyte, '#'))),
              HasSubstr("longer than any path"));
}

TEST_F(Limits, ScenesPresetsRecordsAndPictures) {
  const auto render = [&](std::vector<std::string> words, int status = 1) {
    words.insert(words.begin(), {"render", "--backend", "cpu", "-o", scratch / "a.png"});
    return capped(words, status);
  };
  const std::string start = R"({"format": "pitchlight-scene", "version": 1, "x": )";
  resize_file(scratch.write("a.json", start), 513 * mebibyte);
  EXPECT_THAT(render({scratch / "a.json"}), HasSubstr("limit of 512"));
  EXPECT_THAT(render({scratch.write("a.json", start + std::string(mebibyte, '['))}),
              HasSubstr("not valid JSON"));
  EXPECT_THAT(render({"--transfer", "/dev/zero"}), HasSubstr("limit of 16"));
  EXPECT_THAT(render({"--image", "100000x100000"}, 2), HasSubstr("16384"));
  EXPECT_THAT(capped({"--window", "100000x100000"}, 2), HasSubstr("16384"));
  EXPECT_THAT(capped({"trace", "--show", scratch.write("a.pltrace", "[" + repeated("{},", 20 * mebibyte))}),
              HasSubstr("too many values"));
}

TEST_F(Limits, AnUncompressedVolumeFarLargerThanMemoryOpens) {
  const auto path = scratch.write("a.nrrd", nrrd("8192 8192 4096", "raw"));
  std::filesystem::resize_file(path, file_size(path) + (std::uint64_t{1} << 38));  // Sparse.
  EXPECT_EQ(read_voxel(*open_volume(path), {}, {8191, 8191, 4095}), 0);
}

}  // namespace
}  // namespace pitchlight::testing
