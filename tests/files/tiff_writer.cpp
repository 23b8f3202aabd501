#include "tests/files/tiff_writer.hpp"

namespace pitchlight::testing {
namespace {

void write_pixels(TIFF* file, const Page& page, bool tiled) {
  const std::size_t pictures = page.planar ? page.samples : 1,
                    row_bytes = page.pixels.size() / pictures / page.height;
  if (tiled) {
    constexpr std::uint32_t side = 16;
    TIFFSetField(file, TIFFTAG_TILEWIDTH, side);
    TIFFSetField(file, TIFFTAG_TILELENGTH, side);
    const std::size_t pixel = row_bytes / page.width;
    for (std::uint32_t left = 0; left < page.width; left += side) {
      std::string tile(pixel * side * side, '\0');
      for (std::size_t y = 0; y < page.height; ++y)
        page.pixels.copy(&tile[y * side * pixel], side * pixel, y * row_bytes + left * pixel);
      ASSERT_GT(TIFFWriteTile(file, tile.data(), left, 0, 0, 0), 0);
    }
    return;
  }
  TIFFSetField(file, TIFFTAG_ROWSPERSTRIP, 4);
  for (std::uint32_t row = 0; row < pictures * page.height; ++row) {
    std::string line = page.pixels.substr(row * row_bytes, row_bytes);
    ASSERT_EQ(TIFFWriteScanline(file, line.data(), row % page.height,
                                static_cast<std::uint16_t>(row / page.height)),
              1);
  }
}

}  // namespace

void write_tiff(const std::filesystem::path& path, const std::vector<Page>& pages, const Style& style) {
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> owner(TIFFOpen(path.c_str(), style.mode), TIFFClose);
  TIFF* file = owner.get();
  for (const Page& page : pages) {
    const std::vector<std::pair<std::uint32_t, std::uint32_t>> tags{
        {TIFFTAG_IMAGEWIDTH, page.width},
        {TIFFTAG_IMAGELENGTH, page.height},
        {TIFFTAG_BITSPERSAMPLE, page.bits},
        {TIFFTAG_SAMPLESPERPIXEL, page.samples},
        {TIFFTAG_PLANARCONFIG, page.planar ? 2 : 1},
        {TIFFTAG_SUBFILETYPE, page.thumbnail},
        {TIFFTAG_PHOTOMETRIC, page.samples == 3 ? 2 : 1},
        {TIFFTAG_COMPRESSION, style.compression},
        {TIFFTAG_ORIENTATION, style.orientation}};
    for (const auto& [tag, value] : tags) TIFFSetField(file, tag, value);
    TIFFSetField(file, TIFFTAG_XRESOLUTION, style.resolution);
    TIFFSetField(file, TIFFTAG_YRESOLUTION, style.resolution);
    TIFFSetField(file, TIFFTAG_IMAGEDESCRIPTION, style.description.c_str());
    write_pixels(file, page, style.tiled);
    TIFFWriteDirectory(file);
  }
}

std::vector<Page> pages_of(const Phantom& phantom) {
  std::vector<Page> pages(phantom.size.z);
  for (std::size_t z = 0; z < pages.size(); ++z) {
    pages[z] = {encode(phantom.slice(z)), static_cast<std::uint32_t>(phantom.size.x),
                static_cast<std::uint32_t>(phantom.size.y)};
  }
  return pages;
}

}  // namespace pitchlight::testing
