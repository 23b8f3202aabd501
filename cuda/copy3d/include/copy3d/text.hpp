#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "copy3d/units.hpp"

// Messages are put together here because GCC 12 has no <format> and the library has no dependencies.
namespace copy3d::detail {

inline void append(std::string& out, std::string_view words) {
  out += words;
}
inline void append(std::string& out, std::uint64_t number) {
  out += std::to_string(number);
}
inline void append(std::string& out, Bytes size) {
  out += std::to_string(size.value()) + (size.value() == 1 ? " byte" : " bytes");
}
inline void append(std::string& out, Elements count) {
  out += std::to_string(count.value()) + (count.value() == 1 ? " element" : " elements");
}
inline void append(std::string& out, Extent size) {
  out += std::to_string(size.width.value()) + 'x' + std::to_string(size.height) + 'x' +
         std::to_string(size.depth);
}
inline void append(std::string& out, Position at) {
  out += '(' + std::to_string(at.x.value()) + ", " + std::to_string(at.y) + ", " + std::to_string(at.z) + ')';
}

template <class... Parts>
std::string text(const Parts&... parts) {
  std::string out;
  (append(out, parts), ...);
  return out;
}

}  // namespace copy3d::detail
