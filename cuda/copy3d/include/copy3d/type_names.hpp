#pragma once

#include <optional>

#include "copy3d/texture_rules.hpp"

namespace copy3d {

// The format of a type as C and CUDA spell it on 64-bit Linux: "unsigned char", "uint16_t", "half" or
// "float4".
constexpr std::optional<Format> format_named(std::string_view name) {
  using enum Number;
  struct Scalar {
    std::string_view name;
    Number number;
    std::uint64_t bits;
  };
  // CUDA has vectors of these.
  constexpr std::array<Scalar, 12> short_names{{{"char", signed_integer, 8},
                                                {"uchar", unsigned_integer, 8},
                                                {"short", signed_integer, 16},
                                                {"ushort", unsigned_integer, 16},
                                                {"int", signed_integer, 32},
                                                {"uint", unsigned_integer, 32},
                                                {"long", signed_integer, 64},
                                                {"ulong", unsigned_integer, 64},
                                                {"half", floating, 16},
                                                {"__half", floating, 16},
                                                {"float", floating, 32},
                                                {"double", floating, 64}}};
  constexpr std::array<Scalar, 16> long_names{{{"signed char", signed_integer, 8},
                                               {"unsigned char", unsigned_integer, 8},
                                               {"unsigned short", unsigned_integer, 16},
                                               {"unsigned", unsigned_integer, 32},
                                               {"unsigned int", unsigned_integer, 32},
                                               {"unsigned long", unsigned_integer, 64},
                                               {"long long", signed_integer, 64},
                                               {"unsigned long long", unsigned_integer, 64},
                                               {"int8_t", signed_integer, 8},
                                               {"uint8_t", unsigned_integer, 8},
                                               {"int16_t", signed_integer, 16},
                                               {"uint16_t", unsigned_integer, 16},
                                               {"int32_t", signed_integer, 32},
                                               {"uint32_t", unsigned_integer, 32},
                                               {"int64_t", signed_integer, 64},
                                               {"uint64_t", unsigned_integer, 64}}};
  for (const Scalar& scalar : long_names) {
    if (name == scalar.name) return Format{scalar.number, scalar.bits};
  }
  std::uint64_t channels = 1;
  if (!name.empty() && name.back() >= '1' && name.back() <= '4') {
    channels = name.back() - '0';
    name.remove_suffix(1);
  }
  for (const Scalar& scalar : short_names) {
    if (name == scalar.name) return Format{scalar.number, scalar.bits, channels};
  }
  return std::nullopt;
}

}  // namespace copy3d
