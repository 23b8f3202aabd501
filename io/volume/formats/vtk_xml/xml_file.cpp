#include "io/volume/formats/vtk_xml/xml_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/base/limits.hpp"
#include "io/base/text.hpp"
#include "io/volume/data/bytes.hpp"
#include "render/base/quantities.hpp"

namespace pitchlight::io::vtk {
namespace {

constexpr std::uint64_t usual_xml_bytes = 64 << 10;
constexpr std::int64_t max_xml_parts = 1 << 22;  // Each takes up to 64 bytes of memory, however short it is.

// Where the underscore lies that appended data follows, or npos.
std::size_t find_appended(std::string_view text) {
  return text.find('_', text.find('>', text.find("<AppendedData")));
}

}  // namespace

XmlFile::XmlFile(std::filesystem::path path) : path_(std::move(path)) {
  const File file(path_);
  for (const std::uint64_t bytes : {usual_xml_bytes, max_header_bytes, file.size()}) {
    if (bytes > max_header_bytes) require_memory(bytes, path_);
    text_ = file.text(0, bytes);
    if (const std::size_t mark = find_appended(text_); mark != std::string::npos) {
      appended_start_ = mark + 1;
      text_ = text_.substr(0, mark) + "</AppendedData></VTKFile>";
    }
    if (appended_start_ || bytes >= file.size()) break;
  }
  if (std::ranges::count_if(text_, [](char letter) { return letter == '<' || letter == '='; }) >
      max_xml_parts)
    refuse(path_,
           fmt::format("The XML has more than the limit of {} tags and attributes.", grouped(max_xml_parts)));
  const pugi::xml_parse_result parsed = document_.load_buffer_inplace(
      text_.data(), text_.size(), pugi::parse_escapes | pugi::parse_cdata, pugi::encoding_utf8);
  if (!parsed) {
    refuse(path_, fmt::format("The file is cut short, or its XML is corrupt near byte {}: {}.",
                              grouped(parsed.offset), parsed.description()));
  }
  if (std::string_view(root().name()) != "VTKFile" || data_set().empty())
    refuse(path_, "The file holds no VTK data set.");
}

std::endian XmlFile::order() const {
  return lower_case(root().attribute("byte_order").value()) == "bigendian" ? std::endian::big
                                                                           : std::endian::little;
}

std::string_view xml_type_in(std::string_view head) {
  head = trimmed(without_byte_order_mark(head.substr(0, usual_xml_bytes)));
  const std::size_t start = head.find("<VTKFile");
  if (!head.starts_with('<') || start == std::string_view::npos) return {};
  const std::vector<std::string_view> words =
      split(head.substr(start, head.find('>', start) - start), " \t\r\n=\"'");
  const auto key = std::ranges::find(words, "type");
  return words.end() - key < 2 ? std::string_view() : *std::next(key);
}

}  // namespace pitchlight::io::vtk
