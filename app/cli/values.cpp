#include "app/cli/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <string>

#include "io/text.hpp"
#include "render/colour_maps.hpp"
#include "render/errors.hpp"

namespace pitchlight::cli {
namespace {

[[noreturn]] void refuse(std::string_view text, std::string_view wanted) {
  throw UsageError(fmt::format("expected {}, but got \"{}\".", wanted, text));
}

bool consume(std::string_view& rest, std::string_view prefix) {
  if (!rest.starts_with(prefix)) return false;
  rest.remove_prefix(prefix.size());
  return true;
}

// Takes one finite number, and the blanks around it, off the front of `rest`.
template <class Number>
bool consume_number(std::string_view& rest, Number& number) {
  while (consume(rest, " ")) {
  }
  consume(rest, "+");
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
  rest.remove_prefix(end - rest.data());
  while (consume(rest, " ")) {
  }
  return error == std::errc() && std::isfinite(number);
}

template <class Number, std::size_t Count>
std::array<Number, Count> parse_list(std::string_view text, std::string_view wanted) {
  std::array<Number, Count> numbers{};
  std::string_view rest = text;
  for (std::size_t i = 0; i < Count; ++i) {
    const bool separated =
        i == 0 || consume(rest, ",") || consume(rest, "x") || consume(rest, "X") || consume(rest, "×");
    if (!separated || !consume_number(rest, numbers[i])) refuse(text, wanted);
  }
  if (!rest.empty()) refuse(text, wanted);
  return numbers;
}

}  // namespace

std::uint64_t parse_count(std::string_view text) {
  return parse_list<std::uint64_t, 1>(text, "a whole number such as 512")[0];
}

std::uint64_t parse_byte_size(std::string_view text) {
  constexpr std::string_view wanted = "a size such as 512MiB or 2GiB";
  std::string_view rest = text;
  double bytes = 0;
  if (!consume_number(rest, bytes)) refuse(text, wanted);
  const std::string unit = io::lower_case(rest);
  if (!unit.empty() && unit != "b") {
    const std::size_t power = std::string_view("kmgt").find(unit.front());
    const std::string tail = unit.substr(1);
    if (power == std::string_view::npos || !(tail.empty() || tail == "b" || tail == "ib"))
      refuse(text, wanted);
    bytes *= std::pow(tail == "b" ? 1000.0 : 1024.0, static_cast<double>(power + 1));
  }
  if (bytes < 0 || bytes >= 0x1p63) refuse(text, wanted);
  return static_cast<std::uint64_t>(bytes);
}

double parse_number(std::string_view text) {
  return parse_list<double, 1>(text, "a number such as 0.5")[0];
}

Size3 parse_size(std::string_view text) {
  const auto [x, y, z] = parse_list<std::uint64_t, 3>(text, "three whole numbers such as 256x256x128");
  return {x, y, z};
}

glm::dvec3 parse_vector(std::string_view text) {
  const auto [x, y, z] = parse_list<double, 3>(text, "three numbers such as 1,0,2.5");
  return {x, y, z};
}

ImageSize parse_image_size(std::string_view text) {
  constexpr std::string_view wanted = "a width and a height such as 1920x1080";
  const auto [width, height] = parse_list<int, 2>(text, wanted);
  if (width < 1 || height < 1) refuse(text, wanted);
  return {width, height};
}

VoxelType parse_voxel_type(std::string_view text) {
  const auto type = voxel_type_named(io::lower_case(text));
  if (!type) refuse(text, "uint8, int8, uint16, int16, uint32, int32, float32 or float64");
  return *type;
}

glm::dvec2 parse_pair(std::string_view text) {
  const auto [x, y] = parse_list<double, 2>(text, "two numbers such as -40,35");
  return {x, y};
}

glm::dvec3 parse_colour(std::string_view text) {
  constexpr std::string_view wanted = "a colour such as green, '#33ff4d' or 0.2,1,0.3 (from 0 to 1)";
  if (const auto colour = colour_from_text(io::lower_case(io::trimmed(text)))) return *colour;
  const auto [r, g, b] = parse_list<double, 3>(text, wanted);
  if (std::min({r, g, b}) < 0 || std::max({r, g, b}) > 1) refuse(text, wanted);
  return {r, g, b};
}

double parse_number_in(std::string_view text, double least, double most) {
  const std::string wanted = fmt::format("a number from {} to {}", least, most);
  const double number = parse_list<double, 1>(text, wanted)[0];
  if (number < least || number > most) refuse(text, wanted);
  return number;
}

std::uint64_t parse_count_in(std::string_view text, std::uint64_t least, std::uint64_t most) {
  const std::string wanted = fmt::format("a whole number from {} to {}", least, most);
  const std::uint64_t count = parse_list<std::uint64_t, 1>(text, wanted)[0];
  if (count < least || count > most) refuse(text, wanted);
  return count;
}

std::vector<std::string> parse_items(std::string_view text) {
  std::vector<std::string> items;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    items.emplace_back(io::trimmed(text.substr(start, end - start)));
    start = end + 1;
  }
  return items;
}

}  // namespace pitchlight::cli
