#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <span>
#include <string_view>

namespace pitchlight::io {

// The number whose bytes begin at `offset`. Bytes past the end read as zero.
template <class Number>
Number number_at(std::string_view bytes, std::size_t offset, std::endian order = std::endian::little) {
  std::array<char, sizeof(Number)> copy{};
  if (offset < bytes.size()) bytes.copy(copy.data(), copy.size(), offset);
  if (order != std::endian::native) std::ranges::reverse(copy);
  return std::bit_cast<Number>(copy);
}

inline void swap_bytes(std::span<std::byte> values, std::size_t width) {
  for (std::size_t at = 0; at < values.size(); at += width) std::ranges::reverse(values.subspan(at, width));
}

}  // namespace pitchlight::io
