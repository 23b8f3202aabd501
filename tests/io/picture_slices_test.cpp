#include <fmt/core.h>

#include <functional>

#include "io/picture/scene_keyword.hpp"
#include "tests/files/headers.hpp"
#include "tests/files/picture_writer.hpp"
#include "tests/files/tiff_writer.hpp"

namespace pitchlight::testing {
namespace {

constexpr int pixels = 13 * 9;

// The greys of one slice, each `samples` times.
std::string greys(int z, int samples = 1) {
  std::string row;
  for (int i = 0; i < pixels; ++i) row.append(samples, static_cast<char>(i + 10 * z));
  return row;
}

std::vector<double> all_greys(int slices = 11) {
  std::vector<double> values;
  values.reserve(static_cast<std::size_t>(pixels) * slices);
  for (int i = 0; i < pixels * slices; ++i)
    values.push_back(i % pixels + 10 * (i / pixels));  // NOLINT(*-integer-division)
  return values;
}

std::string inverse(std::string bytes) {
  for (char& byte : bytes) byte = static_cast<char>(~byte);
  return bytes;
}

class PictureSlices : public Files {
 protected:
  // Replaces the folder's files.
  const std::filesystem::path& write(const std::string& extension,
                                     const std::function<std::string(int z)>& slice, int count = 11) const {
    remove_all(folder);
    for (int z = 0; z < count; ++z)
      scratch.write(fmt::format("scan/bone_rec{}{}", z + 5, extension), slice(z));
    return folder;
  }

  static std::string grey_bmp(int z) { return bmp_file({.palette = grey_palette()}, greys(z)); }

  const std::filesystem::path folder = scratch / "scan";
};

TEST_F(PictureSlices, SixteenBitsKeepTheirValuesAndAnyOneSliceOpensAll) {
  write(".PNG", [](int z) {
    return png_file({.bits = 16},
                    encode(counting(pixels, 47.0 * pixels * z, 47), VoxelType::uint16, std::endian::big));
  });
  for (const auto& path : {folder, folder / "bone_rec9.PNG"}) {
    const auto source = open_volume(path);
    EXPECT_EQ(source->info().size, (Size3{13, 9, 11}));
    EXPECT_EQ(values_of(*source), counting(11UL * pixels, 0, 47));
  }
}

TEST_F(PictureSlices, GreysAreOneChannelHoweverTheyAreSaved) {
  for (const auto make :
       {+[](const PictureShape& shape, const std::string& rows) { return png_file(shape, rows); },
        +[](const PictureShape& shape, const std::string& rows) { return bmp_file(shape, rows); }}) {
    const auto source = open_volume(write(".png", [&](int z) {
      if (z % 3 == 0) return make({.samples = 3}, greys(z, 3));
      return z % 3 == 1 ? make({.palette = grey_palette()}, greys(z))
                        : make({.palette = grey_palette(true)}, inverse(greys(z)));
    }));
    EXPECT_EQ(source->info().channels, 1);
    EXPECT_EQ(values_of(*source), all_greys());
  }
  const auto jpeg = open_volume(write(".jpg", [](int z) { return jpeg_file({.samples = 3}, greys(z, 3)); }));
  EXPECT_EQ(jpeg->info().channels, 1);
  EXPECT_THAT(values_of(*jpeg), ::testing::Pointwise(::testing::DoubleNear(2), all_greys()));
}

TEST_F(PictureSlices, ColourInOneSliceMakesThemAllColour) {
  const auto source = open_volume(write(".bmp", [](int z) {
    return z == 7 ? bmp_file({.samples = 3}, "\1\2\3" + greys(z, 3).substr(3)) : grey_bmp(z);
  }));
  ASSERT_TRUE(source->info().rgb);
  for (std::uint64_t channel = 0; channel < 3; ++channel) {
    EXPECT_EQ(read_voxel(*source, {channel}, {0, 0, 7}), channel + 1);
    EXPECT_EQ(read_voxel(*source, {channel}, {1, 2, 3}), 57);
  }
}

TEST_F(PictureSlices, ASharedPaletteOfColoursGivesIndices) {
  const PictureShape shape{3, 1, 4, 1, "\1\2\3\4\5\6\7\1\2"};
  const std::vector<double> expected{2, 0, 1, 2, 0, 1};
  EXPECT_EQ(
      values_of(*open_volume(write(".png", [&](int) { return png_file(shape, "\x20\x10"); }, 2))), expected);
  EXPECT_EQ(
      values_of(*open_volume(write(".bmp", [&](int) { return bmp_file(shape, "\x20\x10"); }, 2))), expected);
}

TEST_F(PictureSlices, RunsInBmpAndSlicesThatWereSavedWithFewerBits) {
  // A run and the end of the bottom row, three values spelled out, a move to the right, and the end.
  const std::string runs = encode({5, 9, 0, 0, 0, 3, 1, 2, 3, 0, 0, 2, 1, 0, 1, 7, 0, 1}, VoxelType::uint8);
  EXPECT_THAT(values_of(*open("a.bmp", bmp_file({5, 2, 8, 1, grey_palette()}, runs, 1))),
              ElementsAre(1, 2, 3, 0, 7, 9, 9, 9, 9, 9));
  // A blank slice may end at once.
  EXPECT_EQ(read_voxel(*open("a.bmp", bmp_file({2001, 1003, 8, 1, grey_palette()}, {0, 1}, 1)), {},
                       {2000, 1002, 0}),
            0);
  write(
      ".png",
      [](int z) { return z == 0 ? png_file({3, 1, 1}, "\xa0") : png_file({3, 1, 16}, "\1\2\1\3\1\4"); }, 2);
  EXPECT_THAT(values_of(*open_volume(folder)), ElementsAre(65535, 0, 65535, 258, 259, 260));
}

TEST_F(PictureSlices, AScannersFolderOpensItsReconstructionAtItsSize) {
  write(".bmp", [](int z) { return bmp_file({.palette = grey_palette(true)}, greys(z)); });
  for (const char* preview : {"bone_rec_spr.bmp", "bone_pp1.bmp", "bone_pp2.bmp", "photo.jpg"})
    scratch.write(folder / preview, "BM");
  for (int i = 0; i < 12; ++i) write_tiff(folder / fmt::format("bone{}.tif", i), {{noise(512), 16, 16}}, {});
  scratch.write(folder / "bone.log", "[Acquisition]\r\nImage Pixel Size (um)=  3.25\r\n");
  scratch.write(folder / "bone_rec.log",
                "[System]\r\nCamera Pixel Size (um)=9\r\nUnit=\xb5m\r\n[Acquisition]\r\nImage Pixel Size "
                "(um)=  3.25\r\n"
                "[Reconstruction]\r\nSection to Section Step=2\r\nPixel Size (um)=6,5\r\n");
  const auto source = open_volume(folder);
  EXPECT_EQ(values_of(*source), all_greys());
  expect_near(source->info().spacing() * 1000.0, {6.5, 6.5, 13});
  EXPECT_TRUE(source->info().in_millimetres && source->info().inverted);
  EXPECT_EQ(source->info().kind, DataKind::industrial_ct);
  EXPECT_THAT(source->info().notes, ElementsAre(HasSubstr("and 3 more")));
  EXPECT_EQ(open_volume(folder, {.series = "boneN"})->info().kind, DataKind::industrial_ct);
}

TEST_F(PictureSlices, AVolumeComesBeforeTheFiguresBesideIt) {
  write(".bmp", grey_bmp);
  write_tiff(folder / "stack.tif", {{noise(512), 16, 16}}, {});
  EXPECT_EQ(open_volume(folder)->info().format, "bmp");
  write_tiff(folder / "stack.tif", pages_of(Phantom()), {});
  EXPECT_EQ(open_volume(folder)->info().format, "tiff");
  EXPECT_EQ(open_volume(folder, {.series = "bone_recN.bmp"})->info().format, "bmp");
}

TEST_F(PictureSlices, OurOwnPicturesAreNoSlices) {
  const std::string own =
      png_file({}, greys(0), png_chunk("tEXt", std::string(png_scene_keyword) + '\0' + "{}"));
  EXPECT_EQ(
      values_of(*open_volume(write(".png", [&](int z) { return z == 10 ? own : png_file({}, greys(z)); }))),
      all_greys(10));
  EXPECT_THAT(refusal(folder / "bone_rec15.png"), HasSubstr("Pitchlight drew"));
  EXPECT_THAT(refusal(write(".png", [&](int) { return std::string(own); })), HasSubstr("no slices"));
}

TEST_F(PictureSlices, GapsOtherSizesAndRivalStacksAreNotPassedOver) {
  remove(write(".bmp", grey_bmp) / "bone_rec9.bmp");
  EXPECT_THAT(refusal(folder), HasSubstr("gap between bone_rec8.bmp and bone_rec10.bmp"));
  scratch.write(folder / "bone_rec9.bmp", bmp_file({9, 13, 8, 1, grey_palette()}, greys(0)));
  EXPECT_THAT(refusal(folder), HasSubstr("bone_rec9.bmp is 9x13"));
  for (int z = 0; z < 9; ++z) scratch.write(folder / fmt::format("mask{}.bmp", z), grey_bmp(z));
  EXPECT_THROW(open_volume(folder), NeedsSeries);
}

TEST_F(PictureSlices, ASliceIsDecodedOnlyWhenItIsRead) {
  const auto source = open_volume(write(".png", [](int z) {
    const std::string file = png_file({}, greys(z));
    return z == 4 ? file.substr(0, file.size() - 30) : file;
  }));
  EXPECT_EQ(read_voxel(*source, {}, {0, 0, 5}), 50);
  EXPECT_THAT([&] { values_of(*source); }, ::testing::ThrowsMessage<InputError>(HasSubstr("bone_rec9.png")));
}

}  // namespace
}  // namespace pitchlight::testing
