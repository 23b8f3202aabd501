#include "tests/files/dicom_segmentation.hpp"

namespace pitchlight::testing {

Dicom segmentation(const std::vector<std::string>& names, const std::vector<SegmentFrame>& frames,
                   const std::string& type) {
  const bool binary = type == "BINARY";
  std::vector<Dicom> segments, groups;
  for (const std::string& name : names)
    segments.push_back(Dicom()
                           .word(0x0062'0004, static_cast<std::uint16_t>(segments.size() + 1))
                           .text(0x0062'0005, "LO", name));
  // L* 53.24, a* 80.09 and b* 67.20.
  segments.front().text(0x0062'000d, "US", encode({34891, 53480, 50167}, VoxelType::uint16));
  std::string digits;
  for (const SegmentFrame& frame : frames) {
    groups.push_back(Dicom().sequence(
        0x0020'9113, {Dicom().text(dicom_tag::position, "DS", decimals({10, 20, frame.z}))}));
    if (type != "LABELMAP") groups.back().sequence(0x0062'000a, {Dicom().word(0x0062'000b, frame.segment)});
    digits += frame.pixels;
  }
  std::string pixels(binary ? divide_up(digits.size(), 8) : digits.size(), '\0');
  for (std::size_t i = 0; i < digits.size(); ++i) {
    char& byte = pixels[binary ? i / 8 : i];
    byte = static_cast<char>(byte | (digits[i] - '0') << (binary ? i % 8 : 0));
  }
  Dicom image = Dicom::slice(9, 1, "", 5, 3, "");
  image.elements.erase(dicom_tag::position);
  const std::uint16_t bits = binary ? 1 : 8;
  image.word(0x0028'0100, bits).word(0x0028'0101, bits).word(0x0028'0102, bits - 1).word(0x0028'0103, 0);
  image.text(0x0008'0005, "CS", "ISO_IR 100")
      .text(0x0008'0016, "UI", "1.2.840.10008.5.1.4.1.1.66.4")
      .text(0x0008'0060, "CS", "SEG");
  image.text(0x0062'0001, "CS", type)
      .sequence(0x0062'0002, segments)
      .word(0x0062'000e, 8)
      .text(0x0018'0088, "DS", "4");
  return image.text(dicom_tag::frames, "IS", std::to_string(frames.size()))
      .sequence(0x5200'9230, groups)
      .text(dicom_tag::pixels, "OB", pixels);
}

}  // namespace pitchlight::testing
