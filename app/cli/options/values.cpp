#include "app/cli/options/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "io/base/text.hpp"
#include "io/volume/raw/raw_name.hpp"
#include "render/base/errors.hpp"
#include "render/base/quantities.hpp"
#include "render/looks/colour_maps.hpp"
#include "render/scene/selection.hpp"

namespace pitchlight::cli {
namespace {

// 1,048,576 as 1048576. Anything else stays as it is.
std::string without_grouping(std::string_view number) {
  const std::string digits(io::trimmed(number));
  std::string plain = digits;
  std::erase(plain, ',');
  const std::optional<std::uint64_t> count = io::to_count(plain);
  return count && grouped(*count) == digits ? plain : digits;
}

// Empty unless `word` is one finite number.
template <class Number>
std::optional<Number> to_value(std::string_view word) {
  if constexpr (std::is_integral_v<Number>) {
    return io::to_count(without_grouping(word));
  } else {
    if (io::may_group_thousands(word)) {
      throw UsageError(
          fmt::format("the comma of \"{}\" may be a decimal comma or may set off thousands. Write a "
                      "point instead, or leave it out.",
                      io::trimmed(word)));
    }
    const std::optional<double> number = io::to_decimal(word);
    return number && std::isfinite(*number) ? number : std::nullopt;
  }
}

// Empty pieces count.
std::vector<std::string> pieces_between(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    pieces.emplace_back(io::trimmed(text.substr(start, end - start)));
    start = end + 1;
  }
  return pieces;
}

// Commas part the numbers unless an x does, and are then decimal commas or set off thousands.
std::vector<std::string> list_items(std::string_view text, std::size_t count) {
  std::string list = io::lower_case(count > 1 ? io::trimmed(text, " ()[]") : text);
  constexpr std::string_view times = "×";
  for (std::size_t at = 0; (at = list.find(times, at)) != std::string::npos;)
    list.replace(at, times.size(), "x");
  return pieces_between(list, count == 1 || list.find('x') != std::string::npos ? 'x' : ',');
}

template <class Number, std::size_t Count>
std::array<Number, Count> parse_list(std::string_view text, std::string_view wanted) {
  const std::vector<std::string> items = list_items(text, Count);
  if (items.size() > Count && std::is_floating_point_v<Number> && text.find(',') != std::string_view::npos) {
    throw UsageError(fmt::format(
        "expected {}, but got \"{}\". If it has decimal commas, write points instead.", wanted, text));
  }
  if (items.size() != Count) refuse_value(text, wanted);
  std::array<Number, Count> numbers{};
  for (std::size_t i = 0; i < Count; ++i) {
    const std::optional<Number> number = to_value<Number>(items[i]);
    if (!number) refuse_value(text, wanted);
    numbers[i] = *number;
  }
  return numbers;
}

// Takes the unit off the end of a length, and returns it in millimetres.
std::optional<double> take_unit(std::string& length) {
  constexpr std::array<std::pair<std::string_view, double>, 9> units{{{"nm", 1e-6},
                                                                      {"um", 1e-3},
                                                                      {"µm", 1e-3},
                                                                      {"μm", 1e-3},
                                                                      {"microns", 1e-3},
                                                                      {"micron", 1e-3},
                                                                      {"mm", 1},
                                                                      {"cm", 10},
                                                                      {"m", 1000}}};
  const auto* unit =
      std::ranges::find_if(units, [&](const auto& own) { return length.ends_with(own.first); });
  if (unit == units.end()) return std::nullopt;
  length.resize(length.size() - unit->first.size());
  return unit->second;
}

}  // namespace

Lengths parse_lengths(std::string_view text, std::size_t count) {
  const std::string wanted =
      count == 1 ? "a length such as 2.5 or 40um"
                 : fmt::format("{} numbers between commas, perhaps with a unit such as mm or um", count);
  std::vector<std::string> items = list_items(text, count);
  if (items.size() > count && text.find(',') != std::string_view::npos)
    throw UsageError(fmt::format(
        "expected {}, but got \"{}\". If it has decimal commas, write points instead.", wanted, text));
  if (items.size() != count) refuse_value(text, wanted);
  Lengths lengths{std::vector<double>(count)};
  std::optional<double> last_unit;
  for (std::size_t i = count; i-- > 0;) {
    const std::optional<double> unit = take_unit(items[i]), number = to_value<double>(items[i]);
    if (!number) refuse_value(text, wanted);
    if (i + 1 == count) last_unit = unit;
    lengths.values[i] = *number * unit.value_or(last_unit.value_or(1));
    lengths.name_a_unit = lengths.name_a_unit || unit;
  }
  return lengths;
}

ValueRange parse_range(std::string_view text) {
  constexpr std::string_view wanted = "values such as 200:4000, or 200: for all from 200 up";
  const std::vector<std::string> ends = pieces_between(text, ':');
  if (ends.size() != 2) refuse_value(text, wanted);
  const auto limit = [&](const std::string& end, double open) {
    const std::optional<double> number =
        end.empty() || io::is_one_of(io::lower_case(end), "inf -inf +inf") ? open : to_value<double>(end);
    if (!number) refuse_value(text, wanted);
    return std::clamp(*number, every_value.low, every_value.high);
  };
  const ValueRange range{limit(ends[0], every_value.low), limit(ends[1], every_value.high)};
  if (range.high < range.low) throw UsageError("the first value must not be above the second.");
  return range;
}

void refuse_value(std::string_view text, std::string_view wanted) {
  throw UsageError(fmt::format("expected {}, but got \"{}\".", wanted, text));
}

std::uint64_t parse_count(std::string_view text) {
  return parse_list<std::uint64_t, 1>(text, "a whole number such as 512")[0];
}

std::uint64_t parse_byte_size(std::string_view text) {
  constexpr std::string_view wanted = "a size such as 512MiB or 2GiB";
  const std::size_t digits_end = text.find_last_of("0123456789.") + 1;  // 0 where there is none.
  const std::string unit = io::lower_case(io::trimmed(text.substr(digits_end)));
  const bool in_bytes =
      unit.empty() || unit == "b";  // They have no fractions, so a comma sets off thousands.
  const std::string_view digits = text.substr(0, digits_end);
  const std::optional<double> number =
      to_value<double>(in_bytes ? without_grouping(digits) : std::string(digits));
  if (!number) refuse_value(text, wanted);
  double bytes = *number;
  if (!in_bytes) {
    const std::size_t power = std::string_view("kmgt").find(unit.front());
    const std::string tail = unit.substr(1);
    if (power == std::string_view::npos || !(tail.empty() || tail == "b" || tail == "ib"))
      refuse_value(text, wanted);
    bytes *= std::pow(tail == "b" ? 1000.0 : 1024.0, static_cast<double>(power + 1));
  } else if (bytes != std::floor(bytes)) {
    refuse_value(text, wanted);
  }
  if (bytes < 0 || bytes >= 0x1p63) refuse_value(text, wanted);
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
  const auto [width, height] = parse_list<std::uint64_t, 2>(text, wanted);
  if (std::min(width, height) < 1 || !std::in_range<int>(std::max(width, height))) refuse_value(text, wanted);
  return {static_cast<int>(width), static_cast<int>(height)};
}

VoxelType parse_voxel_type(std::string_view text) {
  std::string word = io::lower_case(text);
  std::erase_if(word, [](char letter) { return letter == ' ' || letter == '-'; });
  // C's longer names, such as "unsigned short int", become its short ones.
  if (word.starts_with("unsigned_") || word.starts_with("signed_")) std::erase(word, '_');
  if (word.starts_with("unsigned")) word.replace(0, std::string_view("unsigned").size(), "u");
  if (word.starts_with("signed")) word.erase(0, std::string_view("signed").size());
  if (word.ends_with("shortint")) word.resize(word.size() - std::string_view("int").size());
  const auto type = io::type_spelled(word);
  if (!type)
    refuse_value(text, "uint8, int8, uint16, int16, uint32, int32, uint64, int64, float32 or float64");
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
  if (std::min({r, g, b}) < 0 || std::max({r, g, b}) > 1) refuse_value(text, wanted);
  return {r, g, b};
}

ValueRange parse_closed_range(std::string_view text) {
  const std::vector<double> ends = io::to_numbers(text, ":");
  if (ends.size() != 2 || !(ends[0] < ends[1]) || ends[0] < -1e100 || ends[1] > 1e100)
    refuse_value(io::printable(text), "rising values such as 200:4000");
  return {ends[0], ends[1]};
}

double parse_number_in(std::string_view text, double least, double most) {
  const std::string wanted = fmt::format("a number from {} to {}", least, most);
  const double number = parse_list<double, 1>(text, wanted)[0];
  if (number < least || number > most) refuse_value(text, wanted);
  return number;
}

std::uint64_t parse_count_in(std::string_view text, std::uint64_t least, std::uint64_t most) {
  const std::string wanted = fmt::format("a whole number from {} to {}", least, most);
  const std::uint64_t count = parse_list<std::uint64_t, 1>(text, wanted)[0];
  if (count < least || count > most) refuse_value(text, wanted);
  return count;
}

std::vector<std::string> parse_items(std::string_view text) {
  return pieces_between(text, ',');
}

}  // namespace pitchlight::cli
