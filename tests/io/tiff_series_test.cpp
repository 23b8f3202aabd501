// What a TIFF file's pages mean: tifffile's shapes, OME, LSM, previews, and files with several arrays.
#include "io/volume/array_choices.hpp"
#include "tests/io/tiff_fixture.hpp"

namespace pitchlight::testing {
namespace {

using ::testing::IsEmpty;

// The values 0, 1, 2 and so on, cut into pages.
std::vector<Page> counted_pages(std::size_t count, std::uint32_t width, std::uint32_t height,
                                std::uint16_t samples = 1) {
  const std::size_t values = std::size_t{width} * height * samples;
  std::vector<Page> pages;
  pages.reserve(count);
  for (std::size_t i = 0; i < count; ++i)
    pages.push_back({encode(counting(values, static_cast<double>(i * values))), width, height, 16, samples});
  return pages;
}

Page thumbnail() {
  return {.pixels = "xy", .width = 1, .height = 1, .thumbnail = true};
}

std::vector<Page> joined(std::vector<Page> first, const std::vector<Page>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

TEST_F(Tiff, ChannelsComeLastWithinPages) {
  for (const char* description : {R"({"shape": [3, 5, 7, 2], "axes": "ZYXC"})", R"({"shape":[3,5,7,2]})"}) {
    const auto source = open_volume(write("a.tif", counted_pages(15, 2, 7), {.description = description}));
    EXPECT_EQ(source->info().size, (Size3{7, 5, 3}));
    EXPECT_EQ(values_of(*source, {1}), counting(105, 1, 2));
  }
}

TEST_F(Tiff, AxesOfLengthOneChangeNothing) {
  for (const char* shape :
       {"1, 1, 3, 5, 7", "1, 3, 1, 5, 7", "3, 1, 5, 7", "3, 5, 7, 1", "1, 1, 1, 3, 5, 7"}) {
    const auto source = open_volume(
        write("a.tif", counted_pages(3, 7, 5), {.description = fmt::format(R"({{"shape": [{}]}})", shape)}));
    EXPECT_EQ(source->info().size, (Size3{7, 5, 3})) << shape;
    EXPECT_EQ(values_of(*source), counting(105)) << shape;
    EXPECT_THAT(source->info().notes, IsEmpty()) << shape;
  }
}

TEST_F(Tiff, FieldsAreFoundOnlyAtTheTopOfTheJson) {
  const std::string text =
      R"({"about": {"shape": [6, 2, 3], "axes": "TYX", "truncated": true}, "axes" : "CZYX", "shape": [2, 3, 2, 3]})";
  EXPECT_THAT(page_numbers(*open_volume(write("a.tif", numbered(6), {.description = text})), {1}),
              ElementsAre(3, 4, 5));
  const std::string mention = R"({"shape": [2, 2, 3], "from": "<OME> file"})";
  EXPECT_EQ(open_volume(write("a.tif", numbered(2), {.description = mention}))->info().size.z, 2U);
}

TEST_F(Tiff, GuessedAxesAreNamedAndCanBeSet) {
  const auto shaped = write("a.tif", counted_pages(15, 7, 5), {.description = R"({"shape": [3, 5, 5, 7]})"});
  EXPECT_THAT(open_volume(shaped)->info().notes,
              ElementsAre(AllOf(HasSubstr("as tzyx"), HasSubstr("--axes"))));
  EXPECT_EQ(read_voxel(*open_volume(shaped, {.axes = "zcyx"}), {1}, {0, 0, 2}), 11 * 35);

  const auto imagej =
      write("b.tif", numbered(3), {.description = "ImageJ=1.11a\nimages=3\nchannels=3\nspacing=4\n"});
  EXPECT_THAT(open_volume(imagej)->info().notes, ElementsAre(HasSubstr("--axes zyx")));
  for (const char* axes : {"zyx", "TCZYX"}) {
    const auto source = open_volume(imagej, {.axes = axes});
    EXPECT_THAT(page_numbers(*source), ElementsAre(0, 1, 2));
    EXPECT_EQ(source->info().spacing().z, 4);
    EXPECT_THAT(source->info().notes, IsEmpty());
  }
  const auto cut = write("c.tif", numbered(4), {.description = R"({"shape": [2, 3, 2, 3], "axes": "CZYX"})"});
  EXPECT_THAT(open_volume(cut)->info().notes, ElementsAre(HasSubstr("does not fit")));
}

TEST_F(Tiff, EveryArrayIsOfferedByNameAndNumber) {
  std::vector<Page> mask = numbered(3, 20), scan = numbered(5);
  mask.front().description = R"({"shape": [3, 2, 3], "name": "mask"})";
  scan.front().description = R"({"shape": [5, 2, 3], "name": "scan"})";
  const auto path = write("a.tif", joined(mask, scan));
  const auto source = open_volume(path);
  EXPECT_THAT(page_numbers(*source), ElementsAre(0, 1, 2, 3, 4));
  EXPECT_THAT(source->info().notes, ElementsAre(HasSubstr("1 \"mask\" (3x2x3)")));
  EXPECT_EQ(io::choices_of(*source).shown, 1U);
  for (const char* series : {"mask", "1"})
    EXPECT_THAT(page_numbers(*open_volume(path, {.series = series})), ElementsAre(20, 21, 22));
  EXPECT_THROW(open_volume(path, {.series = "other"}), NeedsSeries);

  for (const char* step : {"run/t1.tif", "run/t2.tif"}) write(step, joined(mask, scan));
  EXPECT_THAT(page_numbers(*open_volume(scratch / "run", {.series = "mask"}), {0, 1}),
              ElementsAre(20, 21, 22));
}

TEST_F(Tiff, SlicesThatWereWrittenSinglyAreOneStack) {
  EXPECT_THAT(
      page_numbers(*open_volume(write("a.tif", numbered(3), {.description = R"({"shape": [2, 3]})"}))),
      ElementsAre(0, 1, 2));
}

TEST_F(Tiff, PreviewsAndPagesOfOtherShapesAreNoSlices) {
  const auto marked = open_volume(write("a.tif", joined({thumbnail()}, numbered(3))));
  EXPECT_THAT(page_numbers(*marked), ElementsAre(0, 1, 2));
  EXPECT_THAT(marked->info().notes, IsEmpty());

  const auto path = write("b.tif", joined(counted_pages(1, 9, 7), numbered(3)));
  EXPECT_THAT(page_numbers(*open_volume(path)), ElementsAre(0, 1, 2));
  EXPECT_THAT(open_volume(path)->info().notes, ElementsAre(HasSubstr("9x7x1")));
  EXPECT_EQ(values_of(*open_volume(path, {.series = "1"})), counting(63));

  std::vector<Page> reduced = numbered(3);
  for (Page& page : reduced) page.thumbnail = true;
  EXPECT_THAT(page_numbers(*open_volume(write("c.tif", reduced))), ElementsAre(0, 1, 2));
}

TEST_F(Tiff, OmeCountsEveryPageAndEachImageHasItsOwnSamples) {
  const std::string text =
      R"(<OME><Image Name="overview"><Pixels SizeX="5" SizeY="7" SizeC="3"><TiffData IFD="0"/></Pixels></Image>)"
      R"(<Image Name="stack"><Pixels SizeX="3" SizeY="2" SizeC="3" SizeZ="2" DimensionOrder="XYCZT">)"
      R"(<TiffData IFD="2" PlaneCount="6"/></Pixels></Image></OME>)";
  const auto path = write("a.ome.tif", joined(joined(counted_pages(1, 5, 7, 3), {thumbnail()}), numbered(6)),
                          {.description = text});
  EXPECT_THAT(page_numbers(*open_volume(path), {2}), ElementsAre(2, 5));
  EXPECT_TRUE(open_volume(path, {.series = "overview"})->info().rgb);
}

TEST_F(Tiff, EachFileOfAnOmeSetOpensItsOwnPosition) {
  std::string text = "<OME>";
  for (const char* name : {"p1", "p2"}) {
    text += fmt::format(R"(<Image Name="{0}"><Pixels SizeX="3" SizeY="2" SizeZ="3"><TiffData>)"
                        R"(<UUID FileName="{0}.ome.tif"/></TiffData></Pixels></Image>)",
                        name);
  }
  write("p1.ome.tif", numbered(3), {.description = text + "</OME>"});
  const auto second = write("p2.ome.tif", numbered(3, 7), {.description = text + "</OME>"});
  EXPECT_THAT(page_numbers(*open_volume(second)), ElementsAre(7, 8, 9));
  EXPECT_EQ(open_volume(scratch.path())->info().frames, 1U);
  EXPECT_THAT(page_numbers(*open_volume(scratch.path(), {.series = "p2"})), ElementsAre(7, 8, 9));
}

TEST_F(Tiff, OmeDepthComesFromThePlanesAndNumbersStayWhole) {
  const auto info_with = [&](std::string_view sizes, std::array<const char*, 3> positions) {
    std::string planes;
    for (std::size_t z = 0; z < positions.size(); ++z)
      planes += fmt::format(R"(<Plane TheZ="{}" PositionZ="{}" PositionZUnit="mm"/>)", z, positions.at(z));
    return open_volume(write("a.ome.tif", numbered(3), {.description = ome(sizes, planes)}))->info();
  };
  const VolumeInfo even = info_with(R"(SizeZ="3" PhysicalSizeX="1,5")", {"10", "7,5", "5"});
  expect_near(even.spacing() * 1e3, {1.5, 1.5, 2500});
  EXPECT_THAT(even.notes, IsEmpty());
  EXPECT_THAT(info_with(R"(SizeZ="3" PhysicalSizeX="1")", {"0", "1", "9"}).notes,
              ElementsAre(HasSubstr("uneven")));
  EXPECT_THAT(info_with(R"(SizeZ="3" PhysicalSizeX="1")", {"", "", ""}).notes,
              ElementsAre(HasSubstr("no distance")));
  EXPECT_THAT(refusal(write("a.tif", numbered(3), {.description = ome(R"(SizeZ="3 slices")", "")})),
              HasSubstr("SizeZ"));
  const std::string imagej = "ImageJ=1.54\nimages=3\nunit=mm\nspacing=1,5\n";
  EXPECT_EQ(open_volume(write("a.tif", numbered(3), {.description = imagej}))->info().spacing().z, 1.5);
}

std::string lsm_record(int slices, int steps, int positions) {
  std::string record(512, '\0');
  const auto put = [&](std::size_t at, const std::string& value) { record.replace(at, value.size(), value); };
  put(0, bytes(0x0400494C) + bytes(512));
  put(16, bytes(slices));
  put(24, bytes(steps));
  put(40, bytes(2e-7) + bytes(3e-7) + bytes(5e-6));
  put(264, bytes(positions));
  return record;
}

TEST_F(Tiff, LsmKeepsTimeAndPositionsOutOfTheDepth) {
  std::vector<Page> pages;
  for (const Page& page : numbered(12)) pages.insert(pages.end(), {page, thumbnail()});
  for (const std::uint16_t compression : std::array<std::uint16_t, 2>{COMPRESSION_NONE, COMPRESSION_LZW}) {
    const auto path = write("a.lsm", pages, {.compression = compression, .lsm_record = lsm_record(3, 2, 2)});
    const auto source = open_volume(path);
    EXPECT_THAT(page_numbers(*source, {0, 1}), ElementsAre(3, 4, 5));
    expect_near(source->info().spacing() * 1e3, {0.2, 0.3, 5});
    EXPECT_THAT(source->info().notes, ElementsAre(HasSubstr("position 2")));
    EXPECT_THAT(page_numbers(*open_volume(path, {.series = "position 2"}), {0, 1}), ElementsAre(9, 10, 11));
  }
  const auto stopped = open_volume(write("a.lsm", numbered(7), {.lsm_record = lsm_record(3, 9, 0)}));
  EXPECT_EQ(stopped->info().frames, 2U);
  EXPECT_THAT(stopped->info().notes, ElementsAre(HasSubstr("9 time steps")));
}

TEST_F(Tiff, LsmWithTwoChannelsKeepsItsBitDepthsElsewhere) {
  std::vector<Page> pages = counted_pages(3, 7, 5, 2);
  for (Page& page : pages) page.planar = true;
  const std::string file = read_file(write("a.lsm", pages, {.lsm_record = lsm_record(3, 1, 0)}));
  const std::string entry =
      bytes<std::uint16_t>(TIFFTAG_BITSPERSAMPLE) + bytes<std::uint16_t>(TIFF_SHORT) + bytes(2);
  const std::string depths = bytes<std::uint16_t>(16) + bytes<std::uint16_t>(16);
  ASSERT_THAT(file, HasSubstr(entry + depths));
  const auto source =
      open("a.lsm", replaced(file, entry + depths, entry + bytes(static_cast<int>(file.size()))) + depths);
  EXPECT_EQ(read_voxel(*source, {1}, {0, 0, 2}), 175);
}

TEST_F(Tiff, UnwrittenTilesAndStripsHoldZeros) {
  for (const std::uint16_t compression : std::array<std::uint16_t, 2>{COMPRESSION_NONE, COMPRESSION_LZW}) {
    for (const bool tiled : {false, true}) {
      std::vector<Page> pages = counted_pages(1, 37, 21);
      pages.front().unwritten_tile = 1;
      std::vector<double> expected = counting(37 * 21);
      for (std::size_t i = 0; i < expected.size(); ++i) {
        if (tiled ? i % 37 / 16 == 1 && i / 37 < 16 : i / 37 / 4 == 1) expected[i] = 0;
      }
      const auto source = open_volume(write("a.tif", pages, {.compression = compression, .tiled = tiled}));
      EXPECT_EQ(values_of(*source), expected);
      EXPECT_THAT(source->info().notes, ElementsAre(HasSubstr("never written")));
    }
  }
}

TEST_F(Tiff, UncompressedTilesStayOnDisk) {
  for (const bool planar : {false, true}) {
    std::vector<Page> pages = counted_pages(3, 37, 21, 3);
    for (Page& page : pages) page.planar = planar;
    const auto decoded = open_volume(write("b.tif", pages, {.compression = COMPRESSION_LZW}));
    const auto path = write("a.tif", pages, {.mode = "wb", .tiled = true});
    const auto source = open_volume(path);
    EXPECT_EQ(values_of(*source, {2}), values_of(*decoded, {2}));
    EXPECT_EQ(read_voxel(*source, {1}, {33, 17, 2}), read_voxel(*decoded, {1}, {33, 17, 2}));
    const auto unread = open_volume(path);
    std::filesystem::resize_file(path, 100);
    EXPECT_THROW(values_of(*unread), InputError);
  }
}

TEST_F(Tiff, SlicesMayDifferInByteOrder) {
  for (const int z : {1, 2, 3})
    write(fmt::format("s{}.tif", z), numbered(1, z), {.mode = z == 2 ? "wb" : "wl"});
  EXPECT_THAT(page_numbers(*open_volume(scratch.path())), ElementsAre(1, 2, 3));
}

TEST_F(Tiff, AFirstSliceMayHaveNoNumber) {
  const auto folder_of = [&](const std::string& folder, const std::vector<std::string>& stems) {
    int z = 0;
    for (const std::string& stem : stems) write(fmt::format("{}/{}.tif", folder, stem), numbered(1, z++));
    return open_volume(scratch / folder);
  };
  EXPECT_THAT(page_numbers(*folder_of("a", {"scan", "scan_1", "scan_2"})), ElementsAre(0, 1, 2));
  EXPECT_THAT(page_numbers(*folder_of("b", {"Run7", "Run7 (2)", "Run7 (3)"})), ElementsAre(0, 1, 2));
  EXPECT_THAT(page_numbers(*folder_of("c", {"scan", "scan-1"})), ElementsAre(0, 1));
  const auto from_zero = folder_of("d", {"scan", "scan_0", "scan_1"});
  EXPECT_THAT(page_numbers(*from_zero), ElementsAre(1, 2));
  EXPECT_THAT(from_zero->info().notes, ElementsAre(HasSubstr("scan.tif is not numbered")));
}

}  // namespace
}  // namespace pitchlight::testing
