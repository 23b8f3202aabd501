// NumPy's .npy, which no packaged C++ library reads without loading the whole array.
#include <fmt/core.h>

#include <algorithm>

#include "io/data/byte_order.hpp"
#include "io/formats/formats.hpp"
#include "io/text.hpp"

namespace pitchlight::io {
namespace {

// What follows a key in the header, which is a Python dictionary.
std::string_view after_key(std::string_view dictionary, std::string_view key,
                           const std::filesystem::path& path) {
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  if (colon == std::string_view::npos) refuse(path, fmt::format("The NumPy header has no {}.", key));
  return trimmed(dictionary.substr(colon + 1));
}

// Returns the numbers in each element: 2 for a complex type.
std::uint64_t read_type(std::string_view text, const std::filesystem::path& path, StoredVolume& volume) {
  const std::string_view descr = trimmed(text.substr(0, text.find(',')), " '\"}");
  const std::string_view code = trimmed(descr, "<>|=");
  if (!is_one_of(code, "b1 u1 u2 u4 u8 i1 i2 i4 i8 f2 f4 f8 c8 c16")) {
    refuse(path, fmt::format("The NumPy type {} is not a number that can be drawn.", descr.substr(0, 40)));
  }
  const std::uint64_t parts = code[0] == 'c' ? 2 : 1;
  const NumberKind whole = code[0] == 'i' ? NumberKind::signed_integer : NumberKind::unsigned_integer;
  volume.type = {code[0] == 'f' || code[0] == 'c' ? NumberKind::floating : whole,
                 *to_count(code.substr(1)) / parts};
  volume.order = descr.starts_with('>') ? std::endian::big : std::endian::little;
  return parts;
}

// What each index of the array is taken to mean. A short last one is channels, as for pictures.
std::string name_indices(const std::vector<std::uint64_t>& shape, bool complex,
                         const std::filesystem::path& path) {
  const bool channels_last = !complex && shape.size() > 3 && shape.back() <= 4;
  const std::string_view all = channels_last ? "tzyxc" : (shape.size() == 5 && !complex ? "tczyx" : "tzyx");
  if (shape.size() < 2 || shape.size() > all.size()) {
    refuse(path, fmt::format("The array has {} dimension(s), which make no volume.", shape.size()));
  }
  return std::string(all.substr(all.size() - shape.size()));
}

}  // namespace

std::optional<Header> read_npy(const Input& input) {
  const std::string_view head = input.head;
  if (!head.starts_with("\x93NUMPY")) return std::nullopt;
  const bool short_length = number_at<std::uint8_t>(head, 6) == 1;
  const std::uint64_t start = short_length ? 10 : 12;
  const std::uint64_t length =
      short_length ? number_at<std::uint16_t>(head, 8) : number_at<std::uint32_t>(head, 8);
  if (start + length > head.size()) refuse(input.path, "The file is cut short within its NumPy header.");
  const std::string_view dictionary = head.substr(start, length);

  Header header{.volume = {.info = {.format = "npy"}}, .data = input.data_after(start + length)};
  VolumeInfo& info = header.volume.info;
  info.channels = read_type(after_key(dictionary, "descr", input.path), input.path, header.volume);
  const bool complex = info.channels == 2;
  const std::string_view tuple = after_key(dictionary, "shape", input.path);
  std::vector<std::uint64_t> shape;
  for (const double extent : to_numbers(tuple.substr(0, tuple.find(')')), "(, L")) {
    shape.push_back(as_count(extent, input.path));
  }

  std::string& axes = header.axes = name_indices(shape, complex, input.path);
  if (after_key(dictionary, "fortran_order", input.path).starts_with("True")) {
    // The first index runs fastest, so it is the stored x. The matrix turns it back, and an array looks the
    // same in either order.
    const std::size_t x = axes.find('x'), slowest = std::min(axes.find('z'), axes.find('y'));
    std::swap(info.index_to_world[0], info.index_to_world[static_cast<int>(x - slowest)]);
    std::swap(axes[x], axes[slowest]);
  } else {
    std::ranges::reverse(axes);
    std::ranges::reverse(shape);
  }
  info.size.z = 1;
  const std::array extents{&info.size.x, &info.size.y, &info.size.z, &info.channels, &info.frames};
  for (std::size_t i = 0; i < shape.size(); ++i)
    *extents.at(std::string_view("xyzct").find(axes[i])) = shape[i];
  if (complex) axes.insert(0, "c");
  return header;
}

}  // namespace pitchlight::io
