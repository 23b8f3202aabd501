// NumPy's .npy, which no packaged C++ library reads without loading the whole array.
#include <fmt/core.h>

#include <algorithm>

#include "io/base/text.hpp"
#include "io/volume/data/byte_order.hpp"
#include "io/volume/formats/formats.hpp"

namespace pitchlight::io {
namespace {

constexpr std::string_view signature = "\x93NUMPY";

// What follows a key in the header, which is a Python dictionary. Keys within its values, such as the names
// of a record's fields, do not count.
std::string_view after_key(std::string_view dictionary, std::string_view key,
                           const std::filesystem::path& path) {
  int depth = 0;
  for (std::size_t at = 0; at < dictionary.size(); ++at) {
    const char letter = dictionary[at];
    if (letter == '{' || letter == '[' || letter == '(') ++depth;
    if (letter == '}' || letter == ']' || letter == ')') --depth;
    if (letter != '\'' && letter != '"') continue;
    const std::size_t end = dictionary.find(letter, at + 1);
    if (end == std::string_view::npos) break;
    if (depth == 1 && dictionary.substr(at + 1, end - at - 1) == key) {
      const std::string_view rest = trimmed(dictionary.substr(end + 1));
      if (rest.starts_with(':')) return trimmed(rest.substr(1));
    }
    at = end;
  }
  refuse(path, fmt::format("The NumPy header has no {}.", key));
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

ArrayAxes name_indices(const std::vector<std::uint64_t>& shape, bool complex,
                       const std::filesystem::path& path) {
  if (shape.size() < 2 || shape.size() > (complex ? 4 : 5)) {
    refuse(path, fmt::format("The array has {} dimension(s), which make no volume.", shape.size()));
  }
  // The two parts of a complex number are the channels.
  const std::string letters = complex ? std::string("tzyx").substr(4 - shape.size()) : usual_axes(shape);
  ArrayAxes axes;
  for (std::size_t i = 0; i < shape.size(); ++i) axes.push_back({letters[i], shape[i]});
  return axes;
}

}  // namespace

Header describe_npy(std::string_view head, const std::filesystem::path& path) {
  if (!head.starts_with(signature)) refuse(path, "An array does not begin as NumPy's do.");
  const bool short_length = number_at<std::uint8_t>(head, 6) == 1;
  const std::uint64_t start = short_length ? 10 : 12;
  const std::uint64_t length =
      short_length ? number_at<std::uint16_t>(head, 8) : number_at<std::uint32_t>(head, 8);
  if (start + length > head.size()) refuse(path, "The file is cut short within its NumPy header.");
  const std::string_view dictionary = head.substr(start, length);

  Header header{.volume = {.info = {.format = "npy"}}, .data = {.byte_skip = start + length}};
  const std::uint64_t parts = read_type(after_key(dictionary, "descr", path), path, header.volume);
  const bool complex = parts == 2;
  const std::string_view tuple = after_key(dictionary, "shape", path);
  std::vector<std::uint64_t> shape;
  for (const double extent : to_numbers(tuple.substr(0, tuple.find(')')), "(, L")) {
    shape.push_back(as_count(extent, path));
  }

  StoredVolume& volume = header.volume;
  volume.array = name_indices(shape, complex, path);
  // In Fortran order the first index runs fastest. An array looks the same in either order.
  const bool fortran = after_key(dictionary, "fortran_order", path).starts_with("True");
  if (fortran) std::ranges::reverse(volume.array);
  pack_axes(volume.array, volume.type.bytes * parts);
  if (fortran) std::ranges::reverse(volume.array);
  if (complex) volume.array.push_back({'c', parts, volume.type.bytes});
  lay_out_array(volume);
  header.axes = packing_order(volume);
  if (volume.info.frames > 1 || volume.info.channels > parts)
    volume.doubt_on_axes = "A NumPy file does not say what its axes are.";
  return header;
}

std::optional<Header> read_npy(const Input& input) {
  if (!input.head.starts_with(signature)) return std::nullopt;
  Header header = describe_npy(input.head, input.path);
  header.data = input.data_after(header.data.byte_skip);
  return header;
}

}  // namespace pitchlight::io
