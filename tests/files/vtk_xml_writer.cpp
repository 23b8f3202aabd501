#include "tests/files/vtk_xml_writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <lz4.h>
#include <lzma.h>
#include <glm/geometric.hpp>

namespace pitchlight::testing {
namespace {

std::string to_base64(std::string_view data) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < data.size(); at += 3) {
    const std::string_view group = data.substr(at, 3);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < 3; ++i)
      bits = bits << 8 | (i < group.size() ? static_cast<std::uint8_t>(group[i]) : 0);
    for (std::size_t i = 0; i < 4; ++i) text += i > group.size() ? '=' : digits[bits >> (18 - 6 * i) & 63];
  }
  return text;
}

std::string compressed(const std::string& compressor, std::string_view block) {
  if (compressor == "ZLib") return deflated(block, Wrapper::zlib);
  std::string out(2 * block.size() + 200, '\0');
  std::size_t size = 0;
  if (compressor == "LZ4") {
    size = LZ4_compress_default(block.data(), out.data(), static_cast<int>(block.size()),
                                static_cast<int>(out.size()));
  } else {
    EXPECT_EQ(lzma_easy_buffer_encode(0, LZMA_CHECK_CRC32, nullptr,
                                      reinterpret_cast<const std::uint8_t*>(block.data()), block.size(),
                                      reinterpret_cast<std::uint8_t*>(out.data()), &size, out.size()),
              LZMA_OK);
  }
  return out.substr(0, size);
}

}  // namespace

std::string VtkXmlWriter::array(const std::string& name, const std::vector<double>& values, VoxelType type,
                                int components) {
  const std::string start = fmt::format(R"(<DataArray type="{}" Name="{}" NumberOfComponents="{}" format=)",
                                        type == VoxelType::int16 ? "Int16" : "Float32", name, components);
  if (form == Form::ascii)
    return fmt::format("{}\"ascii\">\n{}\n</DataArray>\n", start, fmt::join(values, " "));
  const auto count = [&](std::uint64_t number) {
    return wide_counts ? bytes(number, order) : bytes(static_cast<std::uint32_t>(number), order);
  };
  constexpr std::size_t block = 700;
  const std::string plain = encode(values, type, order);
  std::string counts, data = count(plain.size()) + plain;
  if (!compressor.empty()) {
    counts = count(divide_up(plain.size(), block)) + count(block) + count(plain.size() % block);
    data.clear();
    for (std::size_t at = 0; at < plain.size(); at += block) {
      const std::string one = compressed(compressor, std::string_view(plain).substr(at, block));
      counts += count(one.size());
      data += one;
    }
  }
  const std::string spelled =
      form == Form::appended_raw ? counts + data : to_base64(counts) + to_base64(data);
  if (form == Form::base64) return start + "\"binary\">\n" + spelled + "\n</DataArray>\n";
  appended += spelled;
  return fmt::format("{}\"appended\" offset=\"{}  \"/>\n", start, appended.size() - spelled.size());
}

std::string VtkXmlWriter::file(const std::string& type, const std::string& attributes,
                               const std::string& pieces) const {
  const std::string ending = fmt::format("<AppendedData encoding=\"{}\">\n _{}\n</AppendedData>\n",
                                         form == Form::appended_raw ? "raw" : "base64", appended);
  return fmt::format(
      "<?xml version=\"1.0\"?>\n<VTKFile type=\"{0}\" byte_order=\"{1}Endian\" "
      "header_type=\"UInt{2}\"{3}>\n<{0} {4}>\n{5}</{0}>\n{6}</VTKFile>\n",
      type, order == std::endian::big ? "Big" : "Little", wide_counts ? 64 : 32,
      compressor.empty() ? "" : " compressor=\"vtk" + compressor + "DataCompressor\"", attributes, pieces,
      appended.empty() ? "" : ending);
}

std::string VtkXmlWriter::image(const Phantom& phantom) {
  const VolumeInfo grid{.index_to_world = phantom.index_to_lps};
  const glm::dvec3 origin = grid.to_world({-2, 0, 3}), spacing = grid.spacing();
  std::string direction;
  for (int i = 0; i < 9; ++i)
    direction += fmt::format("{} ", grid.index_to_world[i % 3][i / 3] / spacing[i % 3]);
  const std::string extent = fmt::format("2 {} 0 {} -3 {}", phantom.size.x + 1, phantom.size.y - 1,
                                         static_cast<int>(phantom.size.z) - 4);
  const std::string piece =
      vtk_piece(extent, "<PointData Scalars=\"v\">" + array("v", phantom.values) + "</PointData>");
  return file("ImageData",
              fmt::format(R"(WholeExtent="{}" Origin="{} {} {}" Spacing="{} {} {}" Direction="{}")", extent,
                          origin.x, origin.y, origin.z, spacing.x, spacing.y, spacing.z, direction),
              piece);
}

std::string vtk_piece(const std::string& extent, const std::string& content) {
  return "<Piece Extent=\"" + extent + "\">\n" + content + "</Piece>\n";
}

std::vector<VtkXmlWriter> every_vtk_encoding() {
  using enum VtkXmlWriter::Form;
  std::vector<VtkXmlWriter> all{{ascii}};
  for (const VtkXmlWriter::Form form : {base64, appended_base64, appended_raw}) {
    for (const char* compressor : {"", "ZLib", "LZ4", "LZMA"}) {
      for (int way = 0; way < 4; ++way)
        all.push_back({form, compressor, way % 2 == 1, way < 2 ? std::endian::little : std::endian::big});
    }
  }
  return all;
}

}  // namespace pitchlight::testing
