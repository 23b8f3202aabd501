#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace pitchlight::testing {

// Just enough of a DICOM writer to make fixtures, sound or not.
struct Dicom {
  enum class Syntax { implicit_little, explicit_little, explicit_big };
  struct Value {
    std::string vr, bytes;  // Numbers are little endian.
    std::vector<Dicom> items;
  };

  // A CT slice of int16 at `position` in series `series`, with a made-up identifier to look for in output.
  static Dicom slice(int series, int instance, const std::string& position, std::uint16_t columns,
                     std::uint16_t rows, std::string pixels);

  Dicom& text(std::uint32_t tag, const std::string& vr, std::string value);
  Dicom& word(std::uint32_t tag, std::uint16_t value);
  Dicom& sequence(std::uint32_t tag, std::vector<Dicom> items);

  std::string data_set(Syntax syntax) const;
  std::string file(Syntax syntax = Syntax::explicit_little) const;
  static std::string file_start(const std::string& syntax_uid);

  std::map<std::uint32_t, Value> elements;
};

}  // namespace pitchlight::testing
