#include <fmt/core.h>

#include "io/volume/data/byte_order.hpp"
#include "tests/io/tiff_fixture.hpp"

namespace pitchlight::testing {
namespace {

TEST_F(Tiff, ThePhantomInEveryKindOfFile) {
  for (const Style& style :
       {Style{}, Style{"wb"}, Style{"w8"}, Style{"wb", COMPRESSION_LZW},
        Style{"w8", COMPRESSION_ADOBE_DEFLATE, true}, Style{"w", COMPRESSION_PACKBITS}}) {
    const auto path = write("a.TIF", pages_of(Phantom()), style);
    EXPECT_EQ(front_of(*open_volume(path, {.spacing = {{2, 3, 5}}})), lettered_front());
    EXPECT_EQ(values_of(*open_volume(path)), Phantom().values);
    expect_near(open_volume(path)->info().spacing(), {1, 1, 1});
  }
}

TEST_F(Tiff, TheOrientationTagIsFollowed) {
  constexpr std::array orders{"LPS", "RPS", "RAS", "LAS", "PLS", "PRS", "ARS", "ALS"};
  for (std::uint16_t tag = 1; tag <= 8; ++tag) {
    const auto path = write("a.tif", pages_of(Phantom(orders.at(tag - 1))), {.orientation = tag});
    EXPECT_EQ(front_of(*open_volume(path, {.spacing = tag < 5 ? glm::dvec3(2, 3, 5) : glm::dvec3(3, 2, 5)})),
              lettered_front())
        << tag;
  }
}

TEST_F(Tiff, ColourTilesBitsAndThumbnails) {
  const Page rgb{encode(counting(126), VoxelType::uint8), 21, 2, 8, 3};
  EXPECT_EQ(values_of(*open_volume(write("a.tif", {rgb}, {.tiled = true})), {2}), counting(42, 2, 3));
  EXPECT_TRUE(open_volume(write("a.tif", {rgb}))->info().rgb);
  EXPECT_FALSE(
      open_volume(write("a.tif", {{noise(24), 3, 2, 8, 4}}))->info().rgb);  // Grey, with extra samples.
  Page planar = rgb;
  planar.planar = true;
  for (const std::uint16_t compression : std::array<std::uint16_t, 2>{COMPRESSION_NONE, COMPRESSION_LZW}) {
    EXPECT_EQ(values_of(*open_volume(write("a.tif", {planar}, {.compression = compression})), {2}),
              counting(42, 84));
  }
  EXPECT_THAT(values_of(*open_volume(write("a.tif", {{"\xa0\x60", 3, 2, 1}}))),
              ElementsAre(1, 0, 1, 0, 1, 1));
  std::vector<Page> pages = numbered(2);
  pages.insert(pages.begin() + 1, {.pixels = "xy", .width = 1, .height = 1, .thumbnail = true});
  EXPECT_THAT(page_numbers(*open_volume(write("a.tif", pages))), ElementsAre(0, 1));
}

TEST_F(Tiff, ImageJHyperstack) {
  const std::string text =
      "ImageJ=1.54\nimages=12\nchannels=2\nslices=3\nframes=2\nunit=\\u00B5m\nspacing=4\ncf=0\nc0=-32768\nc1="
      "1\n";
  const auto source = open_volume(write("a.tif", numbered(12), {.description = text, .resolution = 2}));
  EXPECT_THAT(page_numbers(*source, {1, 1}), ElementsAre(7, 9, 11));
  expect_near(source->info().spacing(), {0.0005, 0.0005, 0.004});
  EXPECT_EQ(source->info().intercept, -32768);
  EXPECT_THAT(refusal(write("a.tif", numbered(8), {.description = text})), HasSubstr("has 8 page"));
}

TEST_F(Tiff, OnlyTheFirstPageIsListed) {
  const auto entry = [](std::uint16_t tag, std::uint16_t type, int count) {
    return bytes(tag) + bytes(type) + bytes(count);
  };
  for (const std::string description :
       {"ImageJ=1.54\nimages=3\n", R"({"shape": [3, 2, 3], "truncated": true})", "MetaMorph"}) {
    std::string file = read_file(write("a.tif", numbered(1), {.description = description}));
    const std::string strip = entry(TIFFTAG_STRIPOFFSETS, TIFF_LONG, 1);
    const std::string old_entry = strip + bytes(8), new_entry = strip + bytes(static_cast<int>(file.size()));
    file = replaced(file, old_entry, new_entry);
    file += encode(counting(18));
    if (description == "MetaMorph")
      file = replaced(file, entry(TIFFTAG_YRESOLUTION, TIFF_RATIONAL, 1), entry(33629, TIFF_RATIONAL, 3));
    const auto source = open("a.tif", file);
    EXPECT_EQ(values_of(*source), counting(18)) << description;
    EXPECT_TRUE(source->file_layout({}));
    EXPECT_THAT(refusal(scratch.write("a.tif", file.substr(0, file.size() - 1))), HasSubstr("cut short"));
  }
}

TEST_F(Tiff, TheShapeThatTifffileRecords) {
  const auto source =
      open_volume(write("a.tif", numbered(6), {.description = R"({"shape": [2, 3, 2, 3], "axes": "CZYX"})"}));
  EXPECT_THAT(page_numbers(*source, {1}), ElementsAre(3, 4, 5));
}

TEST_F(Tiff, OmeOrderUnitsAndSetsOfFiles) {
  const std::string sizes =
      R"(SizeZ="3" SizeC="2" SizeT="1" DimensionOrder="XYZCT" )"
      R"(PhysicalSizeX="2" PhysicalSizeY="3" PhysicalSizeZ="500" PhysicalSizeZUnit="nm")";
  const auto one_file =
      open_volume(write("one/a.ome.tif", numbered(6), {.description = ome(sizes, "<TiffData/>")}));
  EXPECT_THAT(page_numbers(*one_file, {1}), ElementsAre(3, 4, 5));
  expect_near(one_file->info().spacing(), {0.002, 0.003, 0.0005});
  EXPECT_THAT(refusal(write("one/a.ome.tif", numbered(5), {.description = ome(sizes, "")})),
              HasSubstr("1 are missing"));

  const std::string two_files = R"(<TiffData><UUID FileName="a.ome.tif">urn:a</UUID></TiffData>
      <TiffData FirstC="1" IFD="0" PlaneCount="3"><UUID FileName="b.ome.tif">urn:b</UUID></TiffData>)";
  const auto first = write("set/renamed.ome.tif", numbered(3), {.description = ome(sizes, two_files)});
  EXPECT_THAT(refusal(first), HasSubstr("\"b.ome.tif\" is missing"));
  write("set/b.ome.tif", numbered(3, 7));
  EXPECT_THAT(page_numbers(*open_volume(first), {1}), ElementsAre(7, 8, 9));
}

TEST_F(Tiff, AFolderInNaturalOrderAmongStrays) {
  for (const int z : {8, 9, 10, 11})
    write(fmt::format("scan 2/Schnitt_{}.{}", z, z == 9 ? "TIF" : "tif"), numbered(1, z));
  write("scan 2/preview.tif", {{"xy", 1, 1}});
  for (const char* stray : {"scan 2/._Schnitt_8.tif", "scan 2/Thumbs.db", "scan 2/notes.txt"})
    scratch.write(stray, "stray");
  const auto source = open_volume(scratch / "scan 2/");
  EXPECT_THAT(page_numbers(*source), ElementsAre(8, 9, 10, 11));
  EXPECT_EQ(source->info().name, "scan 2");

  write("scan 2/Schnitt_12.tif", {{"xy", 1, 1}});
  EXPECT_THAT(refusal(scratch / "scan 2"), HasSubstr("Schnitt_12.tif is 1x1"));
  std::filesystem::remove(scratch / "scan 2/Schnitt_10.tif");
  EXPECT_THAT(refusal(scratch / "scan 2"), HasSubstr("gap between Schnitt_9.TIF and Schnitt_11.tif"));
}

TEST_F(Tiff, ChannelsInFileNamesAreNeverInterleaved) {
  for (int i = 0; i < 6; ++i) write(fmt::format("s_z{}_ch{}.tif", i / 3, i % 3), numbered(1, i));
  EXPECT_THROW(open_volume(scratch.path()), NeedsSeries);
  EXPECT_THAT(page_numbers(*open_volume(scratch.path(), {.series = "s_zN_ch1"})), ElementsAre(1, 4));
}

TEST_F(Tiff, ACutThatLibtiffPassesOverIsRefused) {
  const std::string text = "ImageJ=1.54\nimages=2\nchannels=2\n";
  const std::string file = read_file(write("a.tif", numbered(2), {.description = text}));
  const std::size_t directory = io::number_at<std::uint32_t>(file, 4);
  const std::size_t link = directory + 2 + std::size_t{12} * io::number_at<std::uint16_t>(file, directory);
  EXPECT_THAT(refusal(scratch.write("a.tif", file.substr(0, link + 2))), HasSubstr("cut short"));

  // OME's writers put the description last. Without it, the channels would pass for slices.
  const std::string moved =
      replaced(file, bytes(static_cast<int>(text.size() + 1)) + bytes(static_cast<int>(file.find(text))),
               bytes(static_cast<int>(text.size() + 1)) + bytes(static_cast<int>(file.size())));
  EXPECT_EQ(open("a.tif", moved + text + '\0')->info().channels, 2U);
  EXPECT_THAT(refusal(scratch.write("a.tif", moved + text.substr(0, 9))), HasSubstr("cut short"));
}

TEST_F(Tiff, DamageIsNamedAndNothingIsPrinted) {
  const std::string file =
      read_file(write("a.tif", pages_of(Phantom()), {.compression = COMPRESSION_ADOBE_DEFLATE}));
  ::testing::internal::CaptureStderr();
  for (std::size_t length = 4; length < file.size() - 40; length += 3) {
    EXPECT_THAT(refusal(scratch.write("a.tif", file.substr(0, length))), HasSubstr("a.tif: ")) << length;
  }
  EXPECT_THAT(refusal_on_reading(scratch.write("a.tif", std::string(file).replace(10, 40, noise(40)))),
              HasSubstr("Strip 1 of page 1 cannot be decoded"));
  EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");
}

}  // namespace
}  // namespace pitchlight::testing
