#include <future>

#include "render/volume/chunk_cache.hpp"
#include "tests/io/tiff_fixture.hpp"

namespace pitchlight::testing {
namespace {

using ::testing::IsEmpty;

// Their values count up from `first`, through all the pages.
std::vector<Page> counted(int count, std::uint32_t width, std::uint32_t height, double first = 0) {
  std::vector<Page> pages;
  pages.reserve(count);
  for (int i = 0; i < count; ++i)
    pages.push_back(
        {encode(counting(std::size_t{width} * height, first + width * height * i)), width, height});
  return pages;
}

const Style packed_tiles{.compression = COMPRESSION_ADOBE_DEFLATE, .tiled = true};

TEST_F(Tiff, OnlyTheTilesThatAreReadAreDecoded) {
  const auto decoded = [start = ChunkCache::shared().counts().decoded] {
    return ChunkCache::shared().counts().decoded - start;
  };
  const auto source = open_volume(write("a.tif", counted(5, 53, 37), packed_tiles));
  EXPECT_EQ(source->chunk_size(), (Size3{16, 16, 1}));
  EXPECT_EQ(decoded(), 0U);
  std::string box(24, '\0');
  source->read({{15, 33, 3}, {3, 2, 2}}, {}, std::as_writable_bytes(std::span(box)));
  EXPECT_EQ(box, encode({7647, 7648, 7649, 7700, 7701, 7702, 9608, 9609, 9610, 9661, 9662, 9663}));
  EXPECT_EQ(decoded(), 4U);
  std::vector<std::future<std::vector<double>>> readers(8);
  for (auto& reader : readers) reader = std::async(std::launch::async, [&] { return values_of(*source); });
  for (auto& reader : readers) EXPECT_EQ(reader.get(), counting(9805));
  EXPECT_EQ(decoded(), 60U);
}

TEST_F(Tiff, ADamagedTileIsNamedAndTheOthersAreRead) {
  std::vector<Page> pages = counted(5, 53, 37);
  pages[3].corrupt_tile = 6;
  const auto path = write("a.tif", pages, packed_tiles);
  const auto source = open_volume(path);
  EXPECT_THROW(read_voxel(*source, {}, {32, 16, 3}), InputError);
  EXPECT_EQ(read_voxel(*source, {}, {31, 16, 3}), 6762);
  EXPECT_THAT(refusal_on_reading(path), HasSubstr("a.tif: Tile 7 of page 4 cannot be decoded"));
  resize_file(path, 900);
  EXPECT_THROW(read_voxel(*source, {}, {0, 0, 4}), InputError);
}

TEST_F(Tiff, SlicesThatAreStoredInDifferentWays) {
  const std::vector<Page> pages = counted(3, 53, 37);
  write("s/0.tif", {pages[0]}, packed_tiles);
  write("s/1.tif", {pages[1]}, {.mode = "wb"});
  write("s/2.tif", {pages[2]}, {.compression = COMPRESSION_LZW});
  EXPECT_EQ(values_of(*open_volume(scratch / "s")), counting(5883));
}

TEST_F(Tiff, LevelsInSubDirectories) {
  std::vector<Page> pages = counted(6, 53, 37);
  const std::vector<Page> halves = counted(6, 27, 19, 15000), quarters = counted(6, 13, 9, 20000);
  for (std::size_t i = 0; i < pages.size(); ++i) pages[i].copies = {halves[i], quarters[i]};
  for (Style style : {packed_tiles, Style{"w8b"}}) {
    style.description = ome(R"(SizeZ="3" SizeC="2" DimensionOrder="XYZCT")", "");
    const auto source = open_volume(write("a.ome.tif", pages, style), {.spacing = {{2, 3, 5}}});
    EXPECT_EQ(values_of(*source, {1}), counting(5883, 5883));
    const std::vector<Level> levels = source->levels();
    ASSERT_EQ(levels.size(), 2U);
    EXPECT_EQ(values_of(*levels[0].source, {1}), counting(1539, 16539));
    EXPECT_EQ(values_of(*levels[1].source), counting(351, 20000));
    EXPECT_EQ(levels[1].scale, glm::dvec3(4, 4, 1));
    expect_near(levels[1].source->info().to_world({1, 0, 2}), {11, 4.5, 10});
  }
  // A level that is reduced along time would have other steps.
  EXPECT_THAT(open_volume(scratch / "a.ome.tif", {.axes = "cxyt"})->levels(), IsEmpty());
  pages[1].copies[0].corrupt_tile = 0;
  const auto damaged = open_volume(write("a.tif", pages, packed_tiles));
  EXPECT_THAT([&] { values_of(*damaged->levels().at(0).source); },
              ::testing::ThrowsMessage<InputError>(HasSubstr("Tile 1 of reduced copy 1 of page 2")));
}

TEST_F(Tiff, ReducedPagesAreLevelsButThumbnailsAreNot) {
  const auto with_reduced = [&](int count, std::uint32_t width, std::uint32_t height) {
    std::vector<Page> pages = counted(3, 53, 37);
    for (Page& page : counted(count, width, height, 9000)) {
      page.thumbnail = true;
      pages.push_back(page);
    }
    return open_volume(write("a.tif", pages, packed_tiles))->levels();
  };
  EXPECT_EQ(values_of(*with_reduced(3, 26, 18).at(0).source), counting(1404, 9000));
  EXPECT_THAT(with_reduced(1, 26, 18), IsEmpty());
  EXPECT_THAT(with_reduced(3, 32, 22), IsEmpty());
}

TEST_F(Tiff, OmeNamesAndColoursItsChannels) {
  const auto described = [&](std::string_view channels, const OpenOptions& options = {}) {
    return open_volume(write("a.tif", numbered(6), {.description = ome(R"(SizeZ="3" SizeC="2")", channels)}),
                       options)
        ->info();
  };
  const std::string two = R"(<Channel Name="Kern µ" Color="65535"/><Channel Fluor="Cy3" Color="-16776961"/>)";
  const VolumeInfo info = described(two);
  EXPECT_EQ(info.kind, DataKind::light_microscopy);
  ASSERT_EQ(info.channel_info.size(), 2U);
  EXPECT_EQ(std::pair(info.channel_info[0].name, info.channel_info[1].name),
            std::pair(std::string("Kern µ"), std::string("Cy3")));
  EXPECT_EQ(info.channel_info[0].colour, glm::dvec3(0, 0, 1));
  EXPECT_EQ(info.channel_info[1].colour, glm::dvec3(1, 0, 0));
  EXPECT_THAT(described(two, {.axes = "czyx"}).channel_info, IsEmpty());
  EXPECT_THAT(described(R"(<Channel Color="-1"/><Channel Color="-1"/>)").channel_info, IsEmpty());
  EXPECT_EQ(described(R"(<Channel AcquisitionMode="SEM"/>)").kind, DataKind::electron_microscopy);
}

TEST_F(Tiff, ImageJNamesColoursAndWindowsItsChannels) {
  constexpr auto big = std::endian::big;
  const std::string black(256, '\0'), bright = black.substr(1) + '\xff';
  const std::string a("\0A\0\xb5", 4), b("\0B", 2);
  const Style style{
      .description = "ImageJ=1.54\nimages=4\nchannels=2\nslices=2\nmode=composite\ncf=0\nc0=100\nc1=2\n",
      .imagej_record = {"IJIJlabl" + bytes(4, big) + "rang" + bytes(1, big) + "luts" + bytes(2, big), a, b, a,
                        b, bytes(1.0, big) + bytes(9.0, big) + bytes(2.0, big) + bytes(7.0, big),
                        black + bright + black, bright + black + bright}};
  const VolumeInfo info = open_volume(write("a.tif", numbered(4), style))->info();
  EXPECT_EQ(info.kind, DataKind::light_microscopy);
  ASSERT_EQ(info.channel_info.size(), 2U);
  EXPECT_EQ(info.channel_info[0].name, "Aµ");
  EXPECT_EQ(info.channel_info[1].colour, glm::dvec3(1, 0, 1));
  EXPECT_EQ(info.channel_info[1].window, (ValueRange{104, 114}));

  const VolumeInfo ct =
      open_volume(write("a.tif", numbered(3), {.description = "ImageJ=1.54\nunit=mm\nmin=3.0\nmax=50.0\n"}))
          ->info();
  EXPECT_EQ(ct.kind, DataKind::unknown);
  EXPECT_EQ(ct.channel_info.at(0).window, (ValueRange{3, 50}));
}

}  // namespace
}  // namespace pitchlight::testing
