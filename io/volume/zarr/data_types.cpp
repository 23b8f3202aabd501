#include "io/volume/zarr/data_types.hpp"

#include <fmt/core.h>
#include <glm/gtc/packing.hpp>

#include <charconv>
#include <cmath>

#include "io/base/text.hpp"

namespace pitchlight::io::zarr {
namespace {

[[noreturn]] void refuse_type(const json::Field& field) {
  field.refuse(fmt::format("is {}, which is not a number that can be drawn",
                           field.is_text() ? field.text().substr(0, 40) : "a compound type"));
}

std::uint64_t float_bits(const json::Field& field, std::uint64_t bytes) {
  if (field.is_text() && field.text().starts_with("0x")) {
    const std::string digits = field.text().substr(2);
    std::uint64_t bits = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), bits, 16).ec == std::errc())
      return bits;
  }
  const std::string word = field.is_text() ? field.text() : "";
  const double value = word == "NaN"         ? NAN
                       : word == "Infinity"  ? HUGE_VAL
                       : word == "-Infinity" ? -HUGE_VAL
                                             : field.number();
  if (bytes == 8) return std::bit_cast<std::uint64_t>(value);
  const auto single = static_cast<float>(value);
  return bytes == 4 ? std::bit_cast<std::uint32_t>(single) : glm::packHalf1x16(single);
}

std::uint64_t integer_bits(const json::Field& field, StoredType type) {
  // Some writers put a number in quotes, or give it a decimal point.
  const std::string text = field.is_text() ? field.text() : field.written();
  if (text == "true" || text == "false") return text == "true" ? 1 : 0;
  const std::string_view digits =
      std::string_view(text).substr(0, text.size() - (text.ends_with(".0") ? 2 : 0));
  const std::uint64_t unused_bits = 64 - 8 * type.bytes;
  if (type.kind == NumberKind::unsigned_integer) {
    if (const auto value = to_count(digits); value && *value <= UINT64_MAX >> unused_bits) return *value;
  } else if (const auto value = to_integer(digits);
             value && *value >= INT64_MIN >> unused_bits && *value <= INT64_MAX >> unused_bits) {
    return static_cast<std::uint64_t>(*value);
  }
  field.refuse("must be a whole number that the array's type can hold");
}

}  // namespace

StoredType parse_type_name(const json::Field& name) {
  const std::string text = name.is_text() ? name.text() : "";
  if (text == "bool") return {};
  if (text == "float16") return {NumberKind::floating, 2};
  for (const VoxelType type : all_voxel_types) {
    if (name_of(type) == text) return stored_type(type);
  }
  refuse_type(name);
}

std::pair<StoredType, std::endian> parse_numpy_type(const json::Field& code) {
  const std::string text = code.is_text() ? code.text() : "";
  const std::string_view bare = trimmed(text, "<>|=");
  if (!is_one_of(bare, "b1 u1 u2 u4 u8 i1 i2 i4 i8 f2 f4 f8")) refuse_type(code);
  const NumberKind whole = bare[0] == 'i' ? NumberKind::signed_integer : NumberKind::unsigned_integer;
  return {{bare[0] == 'f' ? NumberKind::floating : whole, static_cast<std::uint64_t>(bare[1] - '0')},
          text.starts_with('>') ? std::endian::big : std::endian::little};
}

StoredVoxel parse_fill(const json::Field& value, StoredType type, std::endian order) {
  const std::uint64_t bits =
      type.kind == NumberKind::floating ? float_bits(value, type.bytes) : integer_bits(value, type);
  StoredVoxel voxel{};
  for (std::uint64_t byte = 0; byte < type.bytes; ++byte)
    voxel.at(order == std::endian::big ? type.bytes - 1 - byte : byte) =
        static_cast<std::byte>(bits >> 8 * byte);
  return voxel;
}

}  // namespace pitchlight::io::zarr
