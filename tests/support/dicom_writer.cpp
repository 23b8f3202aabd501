#include "tests/support/dicom_writer.hpp"

#include <algorithm>
#include <array>

namespace pitchlight::testing {
namespace {

constexpr std::uint32_t undefined_length = 0xffff'ffff;

std::string number(std::uint64_t value, int bytes, Dicom::Syntax syntax = Dicom::Syntax::explicit_little) {
  std::string letters;
  for (int i = 0; i < bytes; ++i) letters += static_cast<char>(value >> (8 * i));
  if (syntax == Dicom::Syntax::explicit_big) std::ranges::reverse(letters);
  return letters;
}

std::string head(std::uint32_t tag, const std::string& vr, std::uint64_t length, Dicom::Syntax syntax) {
  const std::string name = number(tag >> 16, 2, syntax) + number(tag, 2, syntax);
  if (vr.empty() || syntax == Dicom::Syntax::implicit_little) return name + number(length, 4, syntax);
  return name + vr +
         (vr == "SQ" || vr[0] == 'O' ? number(0, 2) + number(length, 4, syntax) : number(length, 2, syntax));
}

}  // namespace

Dicom Dicom::slice(int series, int instance, const std::string& position, std::uint16_t columns,
                   std::uint16_t rows, std::string pixels) {
  const std::string series_uid = "2.25." + std::to_string(series);
  Dicom image;
  image.text(0x0008'0016, "UI", "1.2.840.10008.5.1.4.1.1.2")
      .text(0x0008'0018, "UI", series_uid + "." + std::to_string(instance));
  image.text(0x0008'0060, "CS", "CT").text(0x0008'103e, "LO", "Head").text(0x0010'0020, "LO", "SECRET-ID");
  image.text(0x0020'000e, "UI", series_uid).text(0x0020'0011, "IS", std::to_string(series));
  image.text(0x0020'0013, "IS", std::to_string(instance)).text(0x0020'0032, "DS", position);
  image.text(0x0020'0037, "DS", R"(1\0\0\0\1\0)").word(0x0028'0002, 1).text(0x0028'0004, "CS", "MONOCHROME2");
  image.word(0x0028'0010, rows).word(0x0028'0011, columns).text(0x0028'0030, "DS", R"(3\2)");
  image.word(0x0028'0100, 16).word(0x0028'0101, 16).word(0x0028'0102, 15).word(0x0028'0103, 1);
  // An icon, whose size and pixels are not the image's.
  image.sequence(0x0088'0200, {Dicom().word(0x0028'0010, 1).text(0x7fe0'0010, "OW", "ic")});
  return image.text(0x7fe0'0010, "OW", std::move(pixels));
}

Dicom& Dicom::text(std::uint32_t tag, const std::string& vr, std::string value) {
  if (value.size() % 2 != 0) value += vr == "UI" || vr[0] == 'O' ? '\0' : ' ';
  elements[tag] = {vr, std::move(value)};
  return *this;
}

Dicom& Dicom::word(std::uint32_t tag, std::uint16_t value) {
  return text(tag, "US", number(value, 2));
}

Dicom& Dicom::sequence(std::uint32_t tag, std::vector<Dicom> items) {
  elements[tag] = {"SQ", "", std::move(items)};
  return *this;
}

std::string Dicom::data_set(Syntax syntax) const {
  std::string data;
  for (const auto& [tag, value] : elements) {
    std::string content = value.bytes;
    if (syntax == Syntax::explicit_big && (value.vr == "US" || value.vr == "OW")) {
      for (std::size_t i = 0; i < content.size(); i += 2) std::swap(content[i], content[i + 1]);
    }
    // Sequences have lengths in the implicit syntax and end marks in the others, so that both are tried.
    const bool marked = value.vr == "SQ" && syntax != Syntax::implicit_little;
    for (const Dicom& item : value.items) {
      const std::string inner = item.data_set(syntax);
      content += head(0xfffe'e000, "", marked ? undefined_length : inner.size(), syntax) + inner;
      if (marked) content += head(0xfffe'e00d, "", 0, syntax);
    }
    data += head(tag, value.vr, marked ? undefined_length : content.size(), syntax) + content;
    if (marked) data += head(0xfffe'e0dd, "", 0, syntax);
  }
  return data;
}

std::string Dicom::file_start(const std::string& syntax_uid) {
  const std::string meta = Dicom().text(0x0002'0010, "UI", syntax_uid).data_set(Syntax::explicit_little);
  return std::string(128, '\0') + "DICM" +
         Dicom().text(0x0002'0000, "UL", number(meta.size(), 4)).data_set(Syntax::explicit_little) + meta;
}

std::string Dicom::file(Syntax syntax) const {
  constexpr std::array uids{"1.2.840.10008.1.2", "1.2.840.10008.1.2.1", "1.2.840.10008.1.2.2"};
  return file_start(uids.at(static_cast<std::size_t>(syntax))) + data_set(syntax);
}

}  // namespace pitchlight::testing
