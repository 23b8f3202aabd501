#include "io/raw/raw_name.hpp"

#include <algorithm>
#include <cctype>

#include "io/text.hpp"

namespace pitchlight::io {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr std::string_view word_breaks = "_-. ,()[]";

// The first run of exactly three whole numbers joined by `joint`.
std::optional<Size3> find_size(std::string_view name, std::string_view joint) {
  for (std::size_t at = name.find_first_of(digits); at < name.size(); at = name.find_first_of(digits, at)) {
    // Neither the 16 of uint16_64_64_32 nor the 5 of 0.5x1x1 begins a size.
    const std::string_view before = name.substr(0, at);
    const bool glued = joint == "_" && at > 0 && std::isalpha(static_cast<unsigned char>(before.back())) != 0;
    std::vector<std::uint64_t> numbers;
    for (bool more = true; more;) {
      const std::size_t end = std::min(name.find_first_not_of(digits, at), name.size());
      numbers.push_back(to_count(name.substr(at, end - at)).value_or(0));
      more = name.substr(end).starts_with(joint) && name.find_first_of(digits, end) == end + joint.size();
      at = more ? end + joint.size() : end;
    }
    if (name.substr(at).starts_with("bit")) numbers.pop_back();
    if (glued && numbers.size() == 4) numbers.erase(numbers.begin());
    const bool fraction = before.ends_with("0.") || name.substr(at).starts_with("mm");
    if (numbers.size() == 3 && !fraction) return Size3{numbers[0], numbers[1], numbers[2]};
  }
  return std::nullopt;
}

}  // namespace

std::optional<VoxelType> type_spelled(std::string_view word) {
  constexpr std::array<std::string_view, all_voxel_types.size()> spellings{"uint8 u8 ui8 uchar ubyte byte",
                                                                           "int8 i8 s8 char schar sint8",
                                                                           "uint16 u16 ui16 ushort",
                                                                           "int16 i16 s16 short sint16",
                                                                           "uint32 u32 ui32 uint",
                                                                           "int32 i32 s32 int sint32",
                                                                           "float32 f32 float",
                                                                           "float64 f64 double"};
  std::string lower = lower_case(word);
  if (lower.ends_with("_t")) lower.resize(lower.size() - 2);
  for (std::size_t i = 0; i < spellings.size(); ++i) {
    if (is_one_of(lower, spellings[i])) return all_voxel_types[i];
  }
  return std::nullopt;
}

RawOptions with_name_hints(RawOptions given, std::string_view file_name) {
  const std::string name = lower_case(file_name);
  for (const std::string_view joint : {"x", "×", " x ", "_"}) {
    if (!given.size) given.size = find_size(name, joint);
  }
  RawOptions hints;
  std::string_view previous;
  for (std::string_view word : split(name, word_breaks)) {
    if (is_one_of(word, "be msb bigendian") || (previous == "big" && word == "endian")) {
      hints.endian = std::endian::big;
    }
    const std::string_view stem = word.substr(0, word.size() - 2);
    if ((word.ends_with("be") || word.ends_with("le")) && type_spelled(stem) &&
        stem.find_first_of(digits) < 6) {
      if (word.ends_with("be")) hints.endian = std::endian::big;
      word = stem;
    }
    // The last type wins, so that double_helix_64x64x64_uint8 is uint8.
    if (const auto type = type_spelled((previous == "unsigned" ? "u" : "") + std::string(word)))
      hints.type = type;
    previous = word;
  }
  if (!given.type) given.type = hints.type;
  if (!given.endian) given.endian = hints.endian;
  return given;
}

}  // namespace pitchlight::io
