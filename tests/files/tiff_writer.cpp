#include "tests/files/tiff_writer.hpp"

namespace pitchlight::testing {
namespace {

void write_pixels(TIFF* file, const Page& page, bool tiled) {
  const std::size_t pictures = page.planar ? page.samples : 1,
                    row_bytes = page.pixels.size() / pictures / page.height;
  const std::uint32_t width = tiled ? 16 : page.width, height = tiled ? 16 : 4;
  if (tiled) TIFFSetField(file, TIFFTAG_TILEWIDTH, width);
  TIFFSetField(file, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, height);
  const std::size_t pitch = tiled ? TIFFTileRowSize64(file) : row_bytes;
  int index = 0;
  for (std::size_t picture = 0; picture < pictures; ++picture) {
    for (std::uint32_t top = 0; top < page.height; top += height) {
      for (std::uint32_t left = 0; left < page.width; left += width, ++index) {
        if (index == page.unwritten_tile) continue;
        const std::size_t rows = std::min(height, page.height - top);
        std::string tile(pitch * (tiled ? height : rows), '\0');
        for (std::size_t y = 0; y < rows; ++y)
          page.pixels.copy(&tile[y * pitch], pitch,
                           (picture * page.height + top + y) * row_bytes + left / width * pitch);
        const auto encoded = tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip,
                   as_it_is = tiled ? TIFFWriteRawTile : TIFFWriteRawStrip;
        ASSERT_GT(
            (index == page.corrupt_tile ? as_it_is : encoded)(file, index, tile.data(), std::ssize(tile)), 0);
      }
    }
  }
}

void write_private_field(TIFF* file, std::uint32_t tag, TIFFDataType type, std::size_t count,
                         const void* values) {
  static std::string name = "Private";
  const TIFFFieldInfo field{tag, TIFF_VARIABLE2, TIFF_VARIABLE2, type, FIELD_CUSTOM, 1, 1, name.data()};
  TIFFMergeFieldInfo(file, &field, 1);
  TIFFSetField(file, tag, static_cast<std::uint32_t>(count), values);
}

void write_records(TIFF* file, const Style& style) {
  if (!style.lsm_record.empty())
    write_private_field(file, 34412, TIFF_BYTE, style.lsm_record.size(), style.lsm_record.data());
  if (style.imagej_record.empty()) return;
  std::string record;
  std::vector<std::uint32_t> lengths;
  for (const std::string& part : style.imagej_record) {
    record += part;
    lengths.push_back(static_cast<std::uint32_t>(part.size()));
  }
  write_private_field(file, 50838, TIFF_LONG, lengths.size(), lengths.data());
  write_private_field(file, 50839, TIFF_BYTE, record.size(), record.data());
}

void write_page(TIFF* file, const Page& page, const Style& style) {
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
  TIFFSetField(file, TIFFTAG_IMAGEDESCRIPTION,
               (page.description.empty() ? style.description : page.description).c_str());
  const std::vector<std::uint64_t> places(page.copies.size());
  if (!places.empty()) TIFFSetField(file, TIFFTAG_SUBIFD, static_cast<int>(places.size()), places.data());
  write_pixels(file, page, style.tiled);
  TIFFWriteDirectory(file);
}

}  // namespace

void write_tiff(const std::filesystem::path& path, const std::vector<Page>& pages, const Style& style) {
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> file(TIFFOpen(path.c_str(), style.mode), TIFFClose);
  write_records(file.get(), style);
  for (const Page& page : pages) {
    write_page(file.get(), page, style);
    for (const Page& copy : page.copies) write_page(file.get(), copy, style);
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
